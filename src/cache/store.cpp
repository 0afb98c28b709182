#include "cache/store.hpp"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <string>
#include <thread>

#include "io/held_signals.hpp"
#include "io/whole_file.hpp"

namespace halyard::cache {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kSuffix = ".hyc";
constexpr std::string_view kPartialSuffix = ".hyc-partial";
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
    } else if (it->path().extension() == kPartialSuffix &&
               used < fs::file_time_type::clock::now() - kAbandoned) {
      fs::remove(it->path(), error);
    }
  }
  std::ranges::sort(entries, {}, &Entry::used);
  for (const Entry& entry : entries) {
    if (total <= store.max_size) break;
    fs::remove(entry.path, error);
    total -= entry.size;
  }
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

  const std::uint64_t unique = std::chrono::system_clock::now().time_since_epoch().count() ^
                               (std::hash<std::thread::id>()(std::this_thread::get_id()) << 20);
  const fs::path partial = directory / hex(unique).append(kPartialSuffix);
  const io::HeldSignals held;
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
  trim(*this, path);
  return {};
}

}  // namespace halyard::cache
