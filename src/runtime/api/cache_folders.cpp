#include "halyard/cache_folders.hpp"

#include <cstdlib>

namespace halyard::os {
namespace {
std::filesystem::path user_cache_folder() {
  for (const auto& [name, below] : {std::pair{"XDG_CACHE_HOME", ""}, {"HOME", ".cache"}}) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
    if (value && *value == '/') return std::filesystem::path(value) / below;
  }
  return {};
}
}  // namespace
}  // namespace halyard::os

namespace halyard {

CacheFolders cache_folders(const std::filesystem::path& root) {
  if (!root.empty()) return {.pipelines = root / "pipelines", .sources = root / "sources"};
  const std::filesystem::path user = os::user_cache_folder();
  return user.empty() ? CacheFolders{} : cache_folders(user / "halyard");
}

}  // namespace halyard
