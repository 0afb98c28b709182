#include "support/catalogue.hpp"

#include <map>
#include <mutex>
#include <string>

#include "halyard/compiler.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

struct File {
  const char* name;
  const char* contents;
};

constexpr File kFiles[] = {
#include "kernel_files.inc"
};

Bundle pack_named(std::string_view name) {
  compiler::PackDesc desc;
  for (const File& file : kFiles) {
    const std::filesystem::path path = file.name;
    if (path.stem() == name) desc.sources.push_back({.path = path, .contents = file.contents});
  }
  return must(Bundle::from_bytes(must(compiler::pack(desc)).bytes));
}

}  // namespace

Bundle bundle_named(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string, Bundle> packed;
  const std::scoped_lock lock(mutex);
  Bundle& bundle = packed[std::string(name)];
  if (!bundle) bundle = pack_named(name);
  return bundle;
}

}  // namespace halyard::test
