#include "commands/replay_cache.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cstring>

namespace halyard::webgpu {
namespace {

std::size_t bytes_in(Words words, std::span<const Name> names, std::string_view labels) {
  return words.size_bytes() + names.size_bytes() + labels.size();
}

}  // namespace

std::uint64_t ReplayCache::hash_of(const Stream& stream) const {
  std::uint64_t hash = 0;
  for (const Bytes part :
       {bytes_of(stream.words()), bytes_of(stream.names()), bytes_of(labels_of(stream))}) {
    hash = XXH3_64bits_withSeed(part.data(), part.size(), hash);
  }
  return hash;
}

bool ReplayCache::equals(const Stream& stream, const Repeat& repeat) const {
  const auto same = [](Bytes a, Bytes b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size()) == 0);
  };
  return stream.words().size() == repeat.words.size() && labels_of(stream) == repeat.labels &&
         same(bytes_of(stream.names()), bytes_of(repeat.names)) &&
         same(bytes_of(stream.words()), bytes_of(repeat.words));
}

Match ReplayCache::match(const Stream& stream) {
  if (policy_ == Replay::never) return {};
  // Hashing costs as much as comparing, and a long stream is most often the last one again.
  std::unique_lock lock(mutex_);
  std::shared_ptr<Repeat> last = entries_.empty() ? nullptr : entries_.front();
  lock.unlock();
  if (last && equals(stream, *last)) return {last->hash, std::move(last)};
  const std::uint64_t hash = hash_of(stream);
  return {hash, find(stream, hash)};
}

std::shared_ptr<Repeat> ReplayCache::find(const Stream& stream, std::uint64_t hash) {
  std::unique_lock lock(mutex_);
  const auto found = index_.find(hash);
  if (found == index_.end()) return nullptr;
  entries_.splice(entries_.begin(), entries_, found->second);
  std::shared_ptr<Repeat> repeat = entries_.front();
  lock.unlock();
  return equals(stream, *repeat) ? repeat : nullptr;
}

std::uint32_t ReplayCache::note_sighting(std::uint64_t hash) {
  auto& bucket = sightings_[hash % sightings_.size()];
  auto* found = std::ranges::find(bucket, hash, &Sighting::hash);
  if (found == bucket.end()) *--found = {hash};
  std::rotate(bucket.begin(), found, found + 1);
  return ++bucket.front().count;
}

std::shared_ptr<Repeat> ReplayCache::admit(const Stream& stream, std::uint64_t hash) {
  const auto refuse = [](std::uint64_t& reason) {
    ++reason;
    return nullptr;
  };
  Entries removed;
  const std::scoped_lock lock(mutex_);
  if (policy_ == Replay::never) return refuse(counters_.turned_off);
  const std::size_t bytes = bytes_in(stream.words(), stream.names(), labels_of(stream));
  if (bytes > kMostBytes / 2) return refuse(counters_.too_large);
  if (policy_ == Replay::automatic) {
    const std::uint32_t sightings = note_sighting(hash);
    if (sightings == 1) return refuse(counters_.first_seen);
    if (credit_ < kCostOfCompiling && sightings < kSightingsWithoutCredit)
      return refuse(counters_.backed_off);
    credit_ = std::max(credit_ - kCostOfCompiling, 0);
    // If it is evicted before it is seen again, as in a cycle that is too long, it starts over.
    sightings_[hash % sightings_.size()].front().count = 1;
  }
  auto repeat = std::make_shared<Repeat>();
  repeat->hash = hash;
  repeat->words.assign(stream.words().begin(), stream.words().end());
  repeat->names.assign(stream.names().begin(), stream.names().end());
  repeat->labels = labels_of(stream);
  if (const auto same_hash = index_.find(hash); same_hash != index_.end())
    remove(same_hash->second, removed);
  while (entries_.size() == kMostPrograms || counters_.cached_bytes + bytes > kMostBytes) {
    remove(std::prev(entries_.end()), removed);
  }
  entries_.push_front(repeat);
  index_.emplace(hash, entries_.begin());
  counters_.cached_bytes += bytes;
  return repeat;
}

void ReplayCache::remove(Entries::iterator entry, Entries& removed) {
  const Repeat& it = **entry;
  counters_.cached_bytes -= bytes_in(it.words, it.names, it.labels);
  index_.erase(it.hash);
  removed.splice(removed.end(), entries_, entry);
}

void ReplayCache::count(Repeat::State state) {
  const std::scoped_lock lock(mutex_);
  if (state == Repeat::State::compiling) ++counters_.compiling;
  if (state == Repeat::State::failed) ++counters_.failed;
  if (state != Repeat::State::ready) return;
  ++counters_.replayed;
  credit_ = std::min(credit_ + 1, kMostCredit);
}

void ReplayCache::count_submission() {
  const std::scoped_lock lock(mutex_);
  ++counters_.submissions;
}

HalyardWebGpuCounters ReplayCache::counters() const {
  const std::scoped_lock lock(mutex_);
  HalyardWebGpuCounters now = counters_;
  now.programs = entries_.size();
  return now;
}

void ReplayCache::clear() {
  Entries removed;
  const std::scoped_lock lock(mutex_);
  while (!entries_.empty()) remove(entries_.begin(), removed);
}

}  // namespace halyard::webgpu
