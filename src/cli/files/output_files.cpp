#include "cli/files/output_files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <fstream>
#include <sstream>
#include <system_error>

#include "cli/console/failure.hpp"
#include "io/whole_file.hpp"
#include "os/signals.hpp"

namespace halyard::cli {
namespace {

namespace fs = std::filesystem;

void check(const fs::path& name, std::error_code error) {
  if (!error) return;
  throw breakdown("cannot be written: " + error.message()).at(name.string());
}

/// Links are followed, so that renaming replaces the file and leaves the link. That includes those
/// that lead to no file yet, which std::filesystem::weakly_canonical leaves as they are.
fs::path destination_of(const fs::path& path) {
  constexpr int kMostLinks = 40;  // As in Linux. Past that, the caller's stat reports a loop.
  int links = 0;
  const auto follow = [&](const auto& again, fs::path resolved, const fs::path& rest) -> fs::path {
    for (const fs::path& part : rest) {
      resolved = part == ".." ? resolved.parent_path() : resolved / (part == "." ? "" : part);
      if (!resolved.has_filename()) resolved = resolved.parent_path();
      std::error_code is_no_link;
      const fs::path target = fs::read_symlink(resolved, is_no_link);
      if (is_no_link || ++links > kMostLinks) continue;
      resolved = again(again, resolved.parent_path(), target);
    }
    return resolved;
  };
  // The links in /proc that stand for pipes can be opened, though they name no path.
  std::error_code ignored;
  if (fs::is_other(path, ignored)) return fs::absolute(path);
  return follow(follow, {}, fs::absolute(path));
}

[[noreturn]] void refuse_to_replace(const fs::path& output, const fs::path& input) {
  const std::string alias =
      output == input ? "" : " (it is the same file as " + input.string() + ')';
  throw bad_input("is an input, and would be overwritten" + alias).at(output.string());
}

/// Opening a standard stream's file again would empty it, and lose what else has gone there.
std::error_code write_stream(const fs::path& destination, const std::string& contents) {
  std::FILE* stream = os::standard_stream_to(destination);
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

  const bool is_stream = fs::is_other(status) || os::standard_stream_to(destination) != nullptr;
  const std::optional<os::FileId> id = os::id_of(destination);
  if (id && inputs_.contains(*id)) refuse_to_replace(path, inputs_[*id]);
  if (entries_.contains(destination) || (id && !replaced_.emplace(*id, path).second)) {
    refuse("would be written twice");
  }
  if (collides(destination)) refuse("would be both a file and the folder of another output");
  entries_.emplace(destination, Entry{.name = path, .is_stream = is_stream});
}

void OutputFiles::protect(const fs::path& input) {
  const std::optional<os::FileId> id = os::id_of(input);
  if (!id) return;
  if (replaced_.contains(*id)) refuse_to_replace(replaced_[*id], input);
  inputs_.emplace(*id, input);
}

bool OutputFiles::collides(const fs::path& destination) const {
  const auto holds = [](const fs::path& folder, const fs::path& file) {
    return std::ranges::mismatch(folder, file).in1 == folder.end();
  };
  // Paths sort part by part, so what a folder holds comes straight after it.
  const auto next = entries_.upper_bound(destination);
  return (next != entries_.end() && holds(destination, next->first)) ||
         (next != entries_.begin() && holds(std::prev(next)->first, destination));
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

  entry.temporary = std::make_unique<os::TemporaryFile>(destination.parent_path());
  // What replaces a file is private until it is given that file's permissions.
  check(path, os::create_file(entry.temporary->path(), os::id_of(destination).has_value()));
  check(path, io::write_whole_file(entry.temporary->path(), "wb", parts));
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
      check(entry.name, os::copy_permissions(destination, entry.temporary->path()));
    }
  }
  const os::HeldSignals held;
  for (const auto& [destination, entry] : entries_) {
    if (entry.is_stream) continue;
    std::error_code error;
    fs::rename(entry.temporary->path(), destination, error);
    check(entry.name, error);
  }
}

}  // namespace halyard::cli
