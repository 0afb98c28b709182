#include "output_files.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <system_error>

#include "failure.hpp"
#include "io/held_signals.hpp"
#include "io/whole_file.hpp"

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

/// Standard output or error, if it goes to that file, as it does for `/dev/stdout`.
std::FILE* standard_stream_to(const fs::path& destination) {
  struct stat named{};
  if (stat(destination.c_str(), &named) != 0) return nullptr;
  for (std::FILE* stream : {stdout, stderr}) {
    struct stat open{};
    const bool known = fstat(fileno(stream), &open) == 0;
    if (known && open.st_dev == named.st_dev && open.st_ino == named.st_ino) return stream;
  }
  return nullptr;
}

/// Opening a standard stream's file again would empty it, and lose what else has gone there.
std::error_code write_stream(const fs::path& destination, const std::string& contents) {
  std::FILE* stream = standard_stream_to(destination);
  if (stream == nullptr) return io::write_whole_file(destination, "wb", {bytes_of(contents)});
  const bool whole = std::fwrite(contents.data(), 1, contents.size(), stream) == contents.size();
  if (whole && std::fflush(stream) == 0) return {};
  return {errno, std::generic_category()};
}

}  // namespace

void OutputFiles::reserve(const fs::path& path) {
  const fs::path destination = destination_of(path);
  const auto refuse = [&](const std::string& cause) { throw bad_input(cause).at(path.string()); };

  std::error_code error;
  const fs::file_status status = fs::status(destination, error);
  if (error && error != std::errc::no_such_file_or_directory) {
    refuse("cannot be written: " + error.message());
  }
  if (fs::is_directory(status) || !path.has_filename()) refuse("is a folder, not a file");

  const bool is_stream = fs::is_other(status) || standard_stream_to(destination) != nullptr;
  const auto [added, is_new] =
      entries_.try_emplace(destination, Entry{.name = path, .is_stream = is_stream});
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

  entry.temporary = std::make_unique<TemporaryFile>(destination.parent_path());
  check(path, io::write_whole_file(entry.temporary->path(), "wbx", parts));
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
  std::ofstream file(entry.temporary->path(), std::ios::binary);
  produce(file);
  file.close();
  if (!file) check(path, {errno != 0 ? errno : EIO, std::generic_category()});
}

void OutputFiles::commit() {
  // All that is likely to fail comes before the first rename.
  for (const auto& [destination, entry] : entries_) {
    if (entry.is_stream) {
      check(entry.name, write_stream(destination, entry.held));
    } else if (std::error_code error; fs::is_directory(destination, error)) {
      check(entry.name, std::make_error_code(std::errc::is_a_directory));
    } else if (error != std::errc::no_such_file_or_directory) {
      check(entry.name, error);
    }
  }
  const io::HeldSignals held;
  for (const auto& [destination, entry] : entries_) {
    if (entry.is_stream) continue;
    std::error_code error;
    fs::rename(entry.temporary->path(), destination, error);
    check(entry.name, error);
  }
}

}  // namespace halyard::cli
