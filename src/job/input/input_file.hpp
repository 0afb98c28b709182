#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "halyard/bytes.hpp"
#include "io/whole_file.hpp"

namespace halyard::jobs {

/// A regular file that is read from its start. Every failure is bad input, and names the file.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);
  /// One that is in memory, which it borrows.
  InputFile(std::filesystem::path path, Bytes contents);

  const std::filesystem::path& path() const { return path_; }
  /// How many bytes have not been read yet.
  std::uint64_t left() const { return left_; }

  /// Fills all of `bytes`.
  void read(std::span<std::byte> bytes);
  /// The next `count` bytes, or all that are left.
  std::string read_up_to(std::uint64_t count);
  /// All that are left, which have to be at most `max_size`.
  std::string read_rest(std::uint64_t max_size);

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  std::filesystem::path path_;
  io::File file_;  ///< Null for one in memory.
  Bytes memory_;
  std::uint64_t left_ = 0;
};

}  // namespace halyard::jobs
