#pragma once

#include <filesystem>

#include "cli/commands/commands.hpp"

namespace halyard::cli {

/// Both are empty if nothing is to be cached.
struct CacheFolders {
  std::filesystem::path pipelines;
  std::filesystem::path sources;
};

/// Inside `--cache`, or else inside the user's cache folder if there is one.
CacheFolders cache_folders(const CacheOptions& options);

}  // namespace halyard::cli
