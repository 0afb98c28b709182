#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace halyard::cli {

/// A file that is read from its start. Every failure is bad input, and names the file.
class InputFile {
 public:
  explicit InputFile(std::filesystem::path path);

  /// Fills `bytes`, and returns how many there were: fewer only at the end of the file.
  std::size_t read(std::span<std::byte> bytes);
  /// The next `count` bytes, or all that are left. Allocates only for bytes that exist.
  std::string read_string(std::size_t count = std::string::npos);

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, Close> file_;
};

/// A text file as UTF-8 without a byte order mark. It may be stored as UTF-8 or UTF-16.
std::string read_text(const std::filesystem::path& path);

}  // namespace halyard::cli
