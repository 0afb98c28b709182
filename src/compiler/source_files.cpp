#include "compiler/source_files.hpp"

#include <algorithm>
#include <fstream>
#include <system_error>

#include "compiler/failure.hpp"

namespace halyard::compiler {

Result<std::string> SourceFiles::read(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
    return failure(ErrorCode::not_found, "{}: no such file", path.string());
  }
  if (error)
    return failure(ErrorCode::io, "{}: cannot be read: {}", path.string(), error.message());

  std::string contents(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(contents.data(), std::ssize(contents))) {
    return failure(ErrorCode::io, "{}: cannot be read", path.string());
  }
  const auto is_this_file = [&](const std::filesystem::path& known) {
    return std::filesystem::equivalent(known, path, error);
  };
  if (std::ranges::none_of(paths_, is_this_file)) paths_.push_back(path);
  return contents;
}

}  // namespace halyard::compiler
