#include "halyard/cache_folders.hpp"

#include "os/folders.hpp"

namespace halyard {

CacheFolders cache_folders(const std::filesystem::path& root) {
  if (!root.empty()) return {.pipelines = root / "pipelines", .sources = root / "sources"};
  const std::filesystem::path user = os::user_cache_folder();
  return user.empty() ? CacheFolders{} : cache_folders(user / "halyard");
}

}  // namespace halyard
