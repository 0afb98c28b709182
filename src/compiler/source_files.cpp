#include "compiler/source_files.hpp"

#include <algorithm>
#include <fstream>
#include <iterator>
#include <system_error>

#include "compiler/failure.hpp"

namespace halyard::compiler {

namespace fs = std::filesystem;

Result<std::string> read_file(const fs::path& path) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(path, error);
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
  return contents;
}

std::string ending_of(const fs::path& path) {
  std::string ending = path.extension().string();
  for (char& c : ending) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return ending;
}

std::string base_name(const fs::path& path) {
  const std::string file = path.filename().string();
  return file.substr(0, file.find('.'));
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.starts_with(kMark) ? text.substr(kMark.size()) : text;
}

Result<std::string> SourceFiles::read(const fs::path& path) {
  lookups_.push_back({path, read_file(path)});
  return lookups_.back().contents;
}

Result<std::string> SourceFiles::contents_of(const Source& source) {
  return source.contents ? *source.contents : read(source.path);
}

void SourceFiles::append(SourceFiles other) {
  std::ranges::move(other.lookups_, std::back_inserter(lookups_));
}

std::vector<fs::path> SourceFiles::paths() const {
  std::vector<fs::path> paths;
  for (const Lookup& lookup : lookups_) {
    const auto is_this_file = [&](const fs::path& known) {
      std::error_code ignored;
      return fs::equivalent(known, lookup.path, ignored);
    };
    if (lookup.contents && std::ranges::none_of(paths, is_this_file)) paths.push_back(lookup.path);
  }
  return paths;
}

}  // namespace halyard::compiler
