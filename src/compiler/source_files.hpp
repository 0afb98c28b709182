#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/compiler.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler {

/// The error is `not_found` if there is no such file, and `io` if it cannot be read.
Result<std::string> read_file(const std::filesystem::path& path);

/// Such as ".comp", in lower case however it is written.
std::string ending_of(const std::filesystem::path& path);

/// The name that a file gives to its `main`: its own, up to the first dot.
std::string base_name(const std::filesystem::path& path);

std::string_view without_byte_order_mark(std::string_view text);

/// Reads files, and remembers what it found.
class SourceFiles {
 public:
  struct Lookup {
    std::filesystem::path path;
    Result<std::string> contents;
  };

  /// As read_file.
  Result<std::string> read(const std::filesystem::path& path);
  /// The contents that the source holds, or else its file's.
  Result<std::string> contents_of(const Source& source);
  void append(SourceFiles other);

  /// Every read in order, the failed ones too.
  const std::vector<Lookup>& lookups() const { return lookups_; }
  /// Each file that was read, once, in the order of first reading.
  std::vector<std::filesystem::path> paths() const;

 private:
  std::vector<Lookup> lookups_;
};

}  // namespace halyard::compiler
