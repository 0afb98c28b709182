#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "halyard/compiler.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler {

inline constexpr std::uint64_t kMaxTextSize = 64 << 20;
inline constexpr std::uint64_t kMaxBinarySize = 1 << 30;

/// The error is `not_found` if there is no such file, `limit_exceeded` if it is too large, and `io`
/// if it cannot be read.
Result<std::string> read_file(const std::filesystem::path& path,
                              std::uint64_t max_size = kMaxBinarySize);

/// Reads files, and remembers what it found.
class SourceFiles {
 public:
  struct Lookup {
    std::filesystem::path path;
    Result<std::string> contents;
  };

  /// As read_file.
  Result<std::string> read(const std::filesystem::path& path,
                           std::uint64_t max_size = kMaxBinarySize);
  /// The contents that the source holds, or else its file's.
  Result<std::string> contents_of(const Source& source, std::uint64_t max_size = kMaxBinarySize);
  /// Those contents as io::decode_text gives them.
  Result<std::string> text_of(const Source& source);
  void append(SourceFiles other);

  /// Every read in order, the failed ones too.
  const std::vector<Lookup>& lookups() const { return lookups_; }
  /// Each file that was read, once, in the order of first reading.
  std::vector<std::filesystem::path> paths() const;

 private:
  std::vector<Lookup> lookups_;
};

/// Where includes are looked for, as canonical paths.
std::vector<std::filesystem::path> search_folders(const std::filesystem::path& source,
                                                  const PackDesc& desc);

}  // namespace halyard::compiler
