#include "cli/session/cache_folders.hpp"

#include <cstdlib>

namespace halyard::cli {
namespace {

namespace fs = std::filesystem;

/// The XDG specification has a relative path ignored.
fs::path folder_in(const char* variable) {
  const char* value = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return value && fs::path(value).is_absolute() ? value : "";
}

fs::path root_of(const CacheOptions& options) {
  if (options.disabled) return {};
  if (!options.directory.empty()) return options.directory;
  if (const fs::path cache = folder_in("XDG_CACHE_HOME"); !cache.empty()) return cache / "halyard";
  if (const fs::path home = folder_in("HOME"); !home.empty()) return home / ".cache" / "halyard";
  return {};
}

}  // namespace

CacheFolders cache_folders(const CacheOptions& options) {
  const fs::path root = root_of(options);
  if (root.empty()) return {};
  return {.pipelines = root / "pipelines", .sources = root / "sources"};
}

}  // namespace halyard::cli
