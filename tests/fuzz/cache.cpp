// Loads the input as a compiled source's cache file: as it is, and under a header that suits it.
#include <algorithm>
#include <filesystem>
#include <string>
#include <tuple>

#include "compiler/glsl.hpp"
#include "compiler/source_cache.hpp"
#include "target.hpp"

// The compiler matters here only as a part of the key.
std::string halyard::compiler::glslang_version() { return {}; }

namespace halyard::fuzz {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kHeaderSize = 24;
constexpr const char* kFolder = "cache";

void load(std::string_view file, std::string_view body) {
  static const auto entry = [] {
    fs::remove_all(kFolder);
    return compiler::SourceCacheEntry::find({"a.spv"}, "", {.cache_directory = kFolder}).value();
  }();
  compiler::Findings findings;
  require(entry.store_.save(entry.key_, bytes_of(body)).has_value(), "it cannot be saved");
  if (const auto code = entry.load(findings)) {
    require(body.ends_with(as_text(code->data(), code->size())), "the code is not what was saved");
  }

  const fs::path path = fs::directory_iterator(kFolder)->path();
  write_file(path.c_str(), file);
  if (const auto loaded = entry.store_.load(entry.key_)) {
    require(as_text(loaded->data(), loaded->size()) == body, "the contents are not the file's");
  }
  fs::remove(path);
}

}  // namespace
}  // namespace halyard::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halyard::fuzz;
  const std::string_view file = as_text(data, size);
  const std::string_view body = file.substr(std::min(size, kHeaderSize));
  // An entry starts with the paths of includes, which are read. They stay in the current folder.
  if (body.substr(0, body.find(std::string_view("\0\0", 2))).contains('/')) return -1;
  load(file, body);
  return 0;
}
