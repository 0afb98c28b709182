#include "support/catalogue.hpp"

#include <map>
#include <mutex>
#include <stdexcept>
#include <string>

#include "bundle/write.hpp"
#include "halyard/compiler.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

struct File {
  const char* name;
  const char* contents;
};

[[maybe_unused]] constexpr File kFiles[] = {
#include "kernel_files.inc"
};

Bundle& given_kernels() {
  static Bundle all;
  return all;
}

Bundle pack_named(std::string_view name) {
  if (const Bundle& all = given_kernels()) {
    return must(Bundle::from_bytes(bundle::write({must(all.find(name)), 1})));
  }
#ifdef HALYARD_HAS_COMPILER
  compiler::PackDesc desc;
  for (const File& file : kFiles) {
    const std::filesystem::path path = file.name;
    if (path.stem() == name) desc.sources.push_back({.path = path, .contents = file.contents});
  }
  return must(Bundle::from_bytes(must(compiler::pack(desc)).bytes));
#else
  throw std::logic_error("a build without the compiler has only the kernels that it is given");
#endif
}

}  // namespace

void take_kernels_from(Bundle all) { given_kernels() = std::move(all); }

Bundle bundle_named(std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string, Bundle> packed;
  const std::scoped_lock lock(mutex);
  Bundle& bundle = packed[std::string(name)];
  if (!bundle) bundle = pack_named(name);
  return bundle;
}

}  // namespace halyard::test
