#pragma once

#include <filesystem>

#include "halyard/export.h"

/// The default locations of the persistent caches.
namespace halyard {

/// The two folders of a persistent cache. An empty path turns that part of the cache off.
struct CacheFolders {
  std::filesystem::path pipelines{};  ///< For DeviceDesc::cache_directory.
  std::filesystem::path sources{};    ///< For compiler::PackDesc::cache_directory.
};

/// Returns the cache folders under `root`, without creating them. The default is the cache that the
/// command and Python use: `$XDG_CACHE_HOME/halyard`, or else `$HOME/.cache/halyard`. Both folders
/// are empty if neither variable holds an absolute path.
HALYARD_API CacheFolders cache_folders(const std::filesystem::path& root = {});

}  // namespace halyard
