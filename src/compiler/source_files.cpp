#include "compiler/source_files.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <system_error>

#include "compiler/failure.hpp"
#include "io/text.hpp"
#include "io/whole_file.hpp"

namespace halyard::compiler {
namespace {

namespace fs = std::filesystem;

std::unexpected<Error> too_large(const fs::path& path, std::uint64_t max_size) {
  return failure(ErrorCode::limit_exceeded, "{}: is over the limit of {} MiB", path.string(),
                 max_size >> 20);
}

}  // namespace

Result<std::string> read_file(const fs::path& path, std::uint64_t max_size) {
  auto contents = io::read_whole_file<std::string>(path, max_size);
  if (contents) return *std::move(contents);
  const std::error_code error = contents.error();
  if (error == std::errc::no_such_file_or_directory || error == std::errc::not_a_directory) {
    return failure(ErrorCode::not_found, "{}: no such file", path.string());
  }
  if (error == std::errc::file_too_large) return too_large(path, max_size);
  return failure(ErrorCode::io, "{}: cannot be read: {}", path.string(), io::reason_for(error));
}

Result<std::string> SourceFiles::read(const fs::path& path, std::uint64_t max_size) {
  lookups_.push_back({path, read_file(path, max_size)});
  return lookups_.back().contents;
}

Result<std::string> SourceFiles::contents_of(const Source& source, std::uint64_t max_size) {
  if (!source.contents) return read(source.path, max_size);
  if (source.contents->size() > max_size) return too_large(source.path, max_size);
  return *source.contents;
}

Result<std::string> SourceFiles::text_of(const Source& source) {
  auto contents = contents_of(source, kMaxTextSize);
  if (!contents) return contents;
  auto text = io::decode_text(*std::move(contents));
  if (text) return *std::move(text);
  return failure(ErrorCode::invalid_shader, "{}: {}", source.path.string(), text.error());
}

void SourceFiles::append(SourceFiles other) {
  std::ranges::move(other.lookups_, std::back_inserter(lookups_));
}

std::vector<fs::path> SourceFiles::paths() const {
  std::vector<fs::path> paths;
  std::set<fs::path> known;
  for (const Lookup& lookup : lookups_) {
    if (!lookup.contents) continue;
    std::error_code error;
    const fs::path real = fs::canonical(lookup.path, error);
    if (known.insert(error ? lookup.path : real).second) paths.push_back(lookup.path);
  }
  return paths;
}

std::vector<fs::path> search_folders(const fs::path& source, const PackDesc& desc) {
  std::vector<fs::path> folders = desc.include_directories;
  folders.insert(folders.begin(), source.parent_path());
  std::error_code ignored;
  for (fs::path& folder : folders) {
    folder = fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder), ignored);
  }
  return folders;
}

}  // namespace halyard::compiler
