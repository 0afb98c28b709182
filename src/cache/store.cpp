#include "cache/store.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <string>
#include <thread>

#include "io/whole_file.hpp"
#include "os/files.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"

namespace halyard::cache {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".hyc";
constexpr std::string_view kPartialSuffix = ".hyc-partial";
constexpr std::string_view kTallySuffix = ".hyc-tally";
/// A partial file as old as this was left by a process that died while writing it.
constexpr std::chrono::hours kAbandoned{1};

/// In the host's byte order: a cache is of no use to another kind of machine.
struct Header {
  std::array<char, 4> magic{'H', 'Y', 'C', '\0'};
  std::uint32_t version = 1;
  std::uint64_t size = 0;
  std::uint64_t checksum = 0;

  bool operator==(const Header&) const = default;
};

/// Seeding the checksum with the key is what refuses a file copied from under another key.
Header header_for(std::string_view key, Bytes contents) {
  return {.size = contents.size(),
          .checksum = XXH64(contents.data(), contents.size(), XXH64(key.data(), key.size(), 1))};
}

std::string hex(std::uint64_t value) {
  std::string text(16, '0');
  for (char& digit : text) {
    digit = "0123456789abcdef"[value >> 60];
    value <<= 4;
  }
  return text;
}

std::string stem_for(std::string_view key) { return hex(XXH64(key.data(), key.size(), 0)); }

/// Looking at every file on each save would make filling a folder quadratic. So a folder with more
/// than kFewFiles is trimmed to leave some room free, and a tally counts how much of that has since
/// been used. The count is the length of a file, which processes add to without a lock.
class Tally {
 public:
  static constexpr std::size_t kFewFiles = 128;

  explicit Tally(const Store& store)
      : path_(store.directory / hex(store.max_size).append(kTallySuffix)),
        room_(store.max_size / 8) {}

  std::uint64_t room() const { return room_; }
  void start() const { (void)io::write_whole_file(path_, "wbx", {}); }

  /// False if there is no tally, or if the room has run out.
  bool add(std::uint64_t size) const {
    if (size > room_) return false;
    const std::uint64_t bytes_per_mark = (room_ / kMarks) + 1;
    const auto count = os::append_to_file(path_, std::string((size / bytes_per_mark) + 1, '\0'));
    return count && *count * bytes_per_mark <= room_;
  }

 private:
  static constexpr std::uint64_t kMarks = 8192;  ///< In a tally that is full.

  fs::path path_;
  std::uint64_t room_;
};

/// Errors are passed over: another process may be removing the same files.
void trim(const Store& store, const fs::path& newest) {
  struct Entry {
    fs::file_time_type used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::uint64_t total = 0;
  std::error_code error;
  for (fs::directory_iterator it(store.directory, error); it != fs::directory_iterator();
       it.increment(error)) {
    const fs::file_time_type used = it->last_write_time(error);
    if (error) continue;
    const std::uint64_t size = it->file_size(error);
    if (error) continue;
    if (it->path().extension() == kSuffix) {
      total += size;
      if (it->path() != newest) entries.push_back({used, size, it->path()});
    } else if (it->path().extension() == kTallySuffix ||
               (it->path().extension() == kPartialSuffix &&
                used < fs::file_time_type::clock::now() - kAbandoned)) {
      fs::remove(it->path(), error);
    }
  }
  std::ranges::sort(entries, {}, &Entry::used);
  const Tally tally(store);
  const bool has_many = entries.size() > Tally::kFewFiles;
  const std::uint64_t most = store.max_size - (has_many ? tally.room() : 0);
  for (const Entry& entry : entries) {
    if (total <= most) break;
    fs::remove(entry.path, error);
    total -= entry.size;
  }
  if (has_many && total <= most) tally.start();
}

}  // namespace

std::optional<std::vector<std::byte>> Store::load(std::string_view key) const {
  const fs::path path = directory / stem_for(key).append(kSuffix);
  auto contents = io::read_whole_file<std::vector<std::byte>>(path, max_size);
  Header header;
  if (!contents || contents->size() < sizeof(header)) return std::nullopt;
  std::memcpy(&header, contents->data(), sizeof(header));
  contents->erase(contents->begin(), contents->begin() + sizeof(header));
  if (header != header_for(key, *contents)) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return *std::move(contents);
}

Result<> Store::save(std::string_view key, Bytes contents) const {
  const fs::path path = directory / stem_for(key).append(kSuffix);
  std::error_code error;
  if (sizeof(Header) + contents.size() > max_size) {
    fs::remove(path, error);
    return {};
  }

  // A forked child's thread has the same id as its parent's.
  const std::uint64_t unique = std::chrono::system_clock::now().time_since_epoch().count() ^
                               (std::hash<std::thread::id>()(std::this_thread::get_id()) << 20) ^
                               (os::process_id() << 40);
  const fs::path partial = directory / hex(unique).append(kPartialSuffix);
  const os::HeldSignals held;
  fs::create_directories(directory, error);
  // No fsync: after a crash, the checksum refuses whatever did not reach the disk.
  const Header header = header_for(key, contents);
  if (!error)
    error = io::write_whole_file(partial, "wbx", {std::as_bytes(std::span(&header, 1)), contents});
  if (!error) fs::rename(partial, path, error);
  if (error) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    return std::unexpected(Error{ErrorCode::io, "the cache in " + directory.string() +
                                                    " cannot be written: " + error.message()});
  }
  if (!Tally(*this).add(sizeof(Header) + contents.size())) trim(*this, path);
  return {};
}

}  // namespace halyard::cache
