#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "halyard/bytes.hpp"
#include "halyard/error.hpp"

namespace halyard::cache {

/// A folder of cached files, which any number of threads and processes may use at once.
///
/// Each file carries a checksum over its key and contents, and appears whole or not at all. The
/// store touches only files of its own, so the folder may hold others.
struct Store {
  std::filesystem::path directory;
  /// What its files may take together. Past that, the least recently used are removed: from a
  /// folder of many files, enough to leave an eighth of this free.
  std::uint64_t max_size = 0;

  /// What was last saved under the key, or nothing if the file is missing or in any way not that.
  std::optional<std::vector<std::byte>> load(std::string_view key) const;
  /// Makes the folder if need be. Contents too large for the store remove what the key had.
  Result<> save(std::string_view key, Bytes contents) const;
};

}  // namespace halyard::cache
