#pragma once

#include <filesystem>

#include "commands.hpp"
#include "halyard/compiler.hpp"

namespace halyard::cli {

/// Both are empty if nothing is to be cached.
struct CacheFolders {
  std::filesystem::path pipelines;
  std::filesystem::path sources;
};

/// Inside `--cache`, or else inside the user's cache folder if there is one.
CacheFolders cache_folders(const CacheOptions& options);

/// Warns if the cache could not be written, the first time only.
void warn_of_cache_error(const compiler::Packed& packed);

}  // namespace halyard::cli
