#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <expected>
#include <filesystem>
#include <memory>
#include <system_error>

namespace halyard::io {

struct Close {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

inline std::error_code last_error() { return {errno, std::generic_category()}; }

/// All of a regular file of at most `max_size` bytes, as a string or a vector of bytes.
template <class Contents>
std::expected<Contents, std::error_code> read_whole_file(const std::filesystem::path& path,
                                                         std::uint64_t max_size = UINT64_MAX) {
  // This refuses a folder, and a pipe, which opening would wait for.
  std::error_code error;
  if (std::filesystem::file_size(path, error) == UINTMAX_MAX) return std::unexpected(error);

  // The size is the open file's, as another process may since have put a new one at the path.
  const File file(std::fopen(path.string().c_str(), "rb"));
  const long size = file && std::fseek(file.get(), 0, SEEK_END) == 0 ? std::ftell(file.get()) : -1;
  if (size < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0) return std::unexpected(last_error());
  if (static_cast<std::uint64_t>(size) > max_size) {
    return std::unexpected(std::make_error_code(std::errc::file_too_large));
  }
  Contents contents(size, typename Contents::value_type{});
  if (size > 0 && std::fread(contents.data(), size, 1, file.get()) != 1) {
    return std::unexpected(std::make_error_code(std::errc::io_error));
  }
  return contents;
}

}  // namespace halyard::io
