#pragma once

#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <expected>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <system_error>

namespace halyard::io {

struct Close {
  void operator()(std::FILE* file) const { (void)std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Close>;

inline std::error_code last_error() { return {errno, std::generic_category()}; }

/// Opens a regular file for reading, and gives its size.
inline std::error_code open_regular_file(const std::filesystem::path& path, File& file,
                                         std::uint64_t& size) {
  // This refuses a folder, a device, which may have no end, and a pipe, which opening waits for.
  std::error_code error;
  if (std::filesystem::file_size(path, error) == UINTMAX_MAX) return error;

  // The size is the open file's, as another process may since have put a new one at the path.
  file.reset(std::fopen(path.string().c_str(), "rb"));
  const long end = file && std::fseek(file.get(), 0, SEEK_END) == 0 ? std::ftell(file.get()) : -1;
  if (end < 0 || std::fseek(file.get(), 0, SEEK_SET) != 0) return last_error();
  size = end;
  return {};
}

/// All of a regular file of at most `max_size` bytes, as a string or a vector of bytes.
template <class Contents>
std::expected<Contents, std::error_code> read_whole_file(const std::filesystem::path& path,
                                                         std::uint64_t max_size = UINT64_MAX) {
  File file;
  std::uint64_t size = 0;
  if (const auto error = open_regular_file(path, file, size)) return std::unexpected(error);
  if (size > max_size) return std::unexpected(std::make_error_code(std::errc::file_too_large));
  Contents contents(size, typename Contents::value_type{});
  if (size > 0 && std::fread(contents.data(), size, 1, file.get()) != 1) {
    return std::unexpected(std::make_error_code(std::errc::io_error));
  }
  return contents;
}

/// An error from opening or reading, in words.
inline std::string reason_for(std::error_code error) {
  return error == std::errc::not_supported ? "Is a pipe or device, not a file" : error.message();
}

/// `mode` is as for `fopen`.
inline std::error_code write_whole_file(const std::filesystem::path& path, const char* mode,
                                        std::initializer_list<std::span<const std::byte>> parts) {
  File file(std::fopen(path.string().c_str(), mode));
  if (!file) return last_error();
  for (const std::span<const std::byte> part : parts) {
    if (!part.empty() && std::fwrite(part.data(), part.size(), 1, file.get()) != 1) {
      return last_error();
    }
  }
  return std::fclose(file.release()) == 0 ? std::error_code() : last_error();
}

}  // namespace halyard::io
