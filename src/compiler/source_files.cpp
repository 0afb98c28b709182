#include "compiler/source_files.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <set>
#include <system_error>

#include "compiler/failure.hpp"
#include "io/whole_file.hpp"

namespace halyard::compiler {

namespace fs = std::filesystem;

Result<std::string> read_file(const fs::path& path) {
  auto contents = io::read_whole_file<std::string>(path);
  if (contents) return *std::move(contents);
  const std::error_code error = contents.error();
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
    return failure(ErrorCode::not_found, "{}: no such file", path.string());
  }
  return failure(ErrorCode::io, "{}: cannot be read: {}", path.string(), error.message());
}

std::string ending_of(const fs::path& path) {
  std::string ending = path.extension().string();
  for (char& c : ending) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return ending;
}

Language language_of(const fs::path& path) {
  using enum Language;
  constexpr auto kEndings =
      std::to_array<std::pair<std::string_view, Language>>({{".comp", glsl},
                                                            {".vert", glsl},
                                                            {".frag", glsl},
                                                            {".task", glsl},
                                                            {".mesh", glsl},
                                                            {".wgsl", wgsl},
                                                            {".spv", spirv},
                                                            {".hyb", bundle},
                                                            {".cpp", cpp},
                                                            {".cc", cpp},
                                                            {".cxx", cpp},
                                                            {".so", shared_object},
                                                            {".cu", cuda},
                                                            {".ptx", ptx},
                                                            {".cubin", cubin}});
  const std::string ending = ending_of(path);
  for (const auto& [known, language] : kEndings) {
    if (ending == known) return language;
  }
  return unknown;
}

std::string base_name(const fs::path& path) {
  const std::string file = path.filename().string();
  return file.substr(0, file.find('.'));
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

Result<std::string> SourceFiles::read(const fs::path& path) {
  lookups_.push_back({path, read_file(path)});
  return lookups_.back().contents;
}

Result<std::string> SourceFiles::contents_of(const Source& source) {
  return source.contents ? *source.contents : read(source.path);
}

void SourceFiles::append(SourceFiles other) {
  std::ranges::move(other.lookups_, std::back_inserter(lookups_));
}

std::vector<fs::path> SourceFiles::paths() const {
  std::vector<fs::path> paths;
  std::set<fs::path> known;
  for (const Lookup& lookup : lookups_) {
    if (!lookup.contents) continue;
    std::error_code error;
    const fs::path real = fs::canonical(lookup.path, error);
    if (known.insert(error ? lookup.path : real).second) paths.push_back(lookup.path);
  }
  return paths;
}

}  // namespace halyard::compiler
