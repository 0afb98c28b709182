#include "output_files.hpp"

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <random>
#include <sstream>
#include <system_error>

#include "failure.hpp"

namespace halyard::cli {
namespace {

namespace fs = std::filesystem;

void check(const fs::path& name, std::error_code error) {
  if (!error) return;
  throw Failure(ExitCode::failure, "cannot be written: " + error.message()).at(name.string());
}

/// Links are followed, so that renaming replaces the file and leaves the link.
fs::path destination_of(const fs::path& path) {
  const fs::path absolute = fs::absolute(path);
  std::error_code error;
  const fs::path resolved = fs::weakly_canonical(absolute, error);
  return error ? absolute : resolved;
}

std::error_code write_file(const fs::path& path, const char* mode,
                           std::initializer_list<Bytes> parts) {
  std::FILE* file = std::fopen(path.string().c_str(), mode);
  if (!file) return {errno, std::generic_category()};
  int error = 0;
  for (const Bytes part : parts) {
    if (std::fwrite(part.data(), 1, part.size(), file) != part.size()) error = errno;
  }
  if (std::fclose(file) != 0) error = errno;
  return {error, std::generic_category()};
}

}  // namespace

OutputFiles::~OutputFiles() {
  for (const auto& [destination, entry] : entries_) {
    std::error_code ignored;
    if (!entry.temporary.empty()) fs::remove(entry.temporary, ignored);
  }
}

void OutputFiles::reserve(const fs::path& path) {
  const fs::path destination = destination_of(path);
  const auto refuse = [&](const std::string& cause) { throw bad_input(cause).at(path.string()); };

  std::error_code error;
  const fs::file_status status = fs::status(destination, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    refuse("cannot be written: " + error.message());
  }
  if (fs::is_directory(status) || !path.has_filename()) refuse("is a folder, not a file");

  const auto [added, is_new] =
      entries_.try_emplace(destination, Entry{.name = path, .is_stream = fs::is_other(status)});
  if (!is_new) refuse("would be written twice");
}

void OutputFiles::write(const fs::path& path, std::initializer_list<Bytes> parts) {
  const fs::path destination = destination_of(path);
  Entry& entry = entries_.at(destination);
  if (entry.is_stream) {
    for (const Bytes part : parts) {
      entry.held.append(reinterpret_cast<const char*>(part.data()), part.size());
    }
    return;
  }
  std::error_code error;
  fs::create_directories(destination.parent_path(), error);
  check(path, error);

  std::random_device random;
  entry.temporary = destination.parent_path() /
                    (".halyard-" + std::to_string(random()) + std::to_string(random()) + ".tmp");
  check(path, write_file(entry.temporary, "wbx", parts));
}

void OutputFiles::write(const fs::path& path, const std::function<void(std::ostream&)>& produce) {
  const Entry& entry = entries_.at(destination_of(path));
  if (entry.is_stream) {
    std::ostringstream held;
    produce(held);
    if (!held) throw std::bad_alloc();
    return write(path, {bytes_of(held.view())});
  }
  write(path, {Bytes{}});
  errno = 0;
  std::ofstream file(entry.temporary, std::ios::binary);
  produce(file);
  file.close();
  if (!file) check(path, {errno != 0 ? errno : EIO, std::generic_category()});
}

void OutputFiles::commit() {
  // All that is likely to fail comes before the first rename.
  for (const auto& [destination, entry] : entries_) {
    if (entry.is_stream) {
      check(entry.name, write_file(destination, "wb", {bytes_of(entry.held)}));
    } else if (std::error_code error; fs::is_directory(destination, error)) {
      check(entry.name, std::make_error_code(std::errc::is_a_directory));
    } else if (error != std::errc::no_such_file_or_directory) {
      check(entry.name, error);
    }
  }
  for (auto& [destination, entry] : entries_) {
    if (entry.is_stream) continue;
    std::error_code error;
    fs::rename(entry.temporary, destination, error);
    check(entry.name, error);
    entry.temporary.clear();
  }
}

}  // namespace halyard::cli
