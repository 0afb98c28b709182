#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

/// What std::filesystem cannot do with files.
namespace halyard::os {

/// The device and inode of a file, which are the same by every path to it.
using FileId = std::pair<std::uint64_t, std::uint64_t>;
/// Nothing unless the path leads to a regular file.
std::optional<FileId> id_of(const std::filesystem::path& path);

/// Standard output or error if it goes to that file, as it does for `/dev/stdout`. Otherwise null.
std::FILE* standard_stream_to(const std::filesystem::path& destination);

/// Creates an empty file, and fails if the path exists. Only its owner can read a private one.
std::error_code create_file(const std::filesystem::path& path, bool is_private);

/// Gives a file the mode and the access control list of one that it is about to replace, and its
/// group and owner as far as this process may. It does nothing if there is no such file.
std::error_code copy_permissions(const std::filesystem::path& from,
                                 const std::filesystem::path& to);

/// Appends to an existing file in one atomic write, and returns the offset at which the bytes end.
/// It follows no link, and does not wait for a pipe.
std::optional<std::uint64_t> append_to_file(const std::filesystem::path& path,
                                            std::string_view bytes);

}  // namespace halyard::os
