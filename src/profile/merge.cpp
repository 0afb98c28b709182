#include <algorithm>
#include <bit>
#include <iterator>
#include <unordered_map>

#include "failure.hpp"
#include "zones.hpp"

namespace halyard {
namespace {

/// Grows as push_back would, so that merging many small profiles stays linear.
template <class T>
void make_room(std::vector<T>& items, std::size_t more) {
  if (items.size() + more <= items.capacity()) return;
  items.reserve(std::max(items.size() + more, 2 * items.size()));
}

/// The bucket that has the label, or else the empty one where it belongs.
std::uint32_t& bucket_of(Profile& profile, std::string_view label) {
  std::vector<std::uint32_t>& buckets = profile.label_index.buckets;
  for (std::size_t at = std::hash<std::string_view>()(label);; ++at) {
    std::uint32_t& bucket = buckets[at & (buckets.size() - 1)];
    if (bucket == kNoIndex || profile.labels[bucket] == label) return bucket;
  }
}

/// Adds the labels that have been appended since the last call.
void update_index(Profile& profile) {
  auto& [buckets, count] = profile.label_index;
  const std::size_t labels = profile.labels.size();
  if (count > labels || buckets.size() <= 2 * labels) {
    buckets.assign(std::bit_ceil((4 * labels) + 1), kNoIndex);
    count = 0;
  }
  for (; count < labels; ++count) bucket_of(profile, profile.labels[count]) = count;
}

void merge_checked(Profile& into, const Profile& more) {
  update_index(into);
  std::unordered_map<std::string_view, std::uint32_t> added;
  std::vector<std::string> labels, notes;
  std::vector<std::uint32_t> renamed;
  for (const std::string& label : more.labels) {
    std::uint32_t index = bucket_of(into, label);
    if (index == kNoIndex) {
      const auto [found, is_new] = added.emplace(label, into.labels.size() + labels.size());
      if (is_new) labels.push_back(label);
      index = found->second;
    }
    renamed.push_back(index);
  }
  for (const std::string& note : more.notes) {
    if (std::ranges::count(into.notes, note) == 0) notes.push_back(note);
  }
  make_room(into.labels, labels.size());
  make_room(into.notes, notes.size());
  make_room(into.zones, more.zones.size());
  make_room(into.statistics, more.statistics.size());
  make_room(into.submissions, more.submissions.size());

  // Nothing can fail from here on.
  if (into.zones.empty()) into.mode = more.mode;
  std::ranges::move(labels, std::back_inserter(into.labels));
  std::ranges::move(notes, std::back_inserter(into.notes));
  for (Zone zone : more.zones) {
    zone.label = renamed[zone.label];
    if (zone.scope != kNoIndex) zone.scope = renamed[zone.scope];
    into.zones.push_back(zone);
  }
  for (PipelineStatistics counts : more.statistics) {
    counts.label = renamed[counts.label];
    into.statistics.push_back(counts);
  }
  std::ranges::copy(more.submissions, std::back_inserter(into.submissions));
  into.dropped += more.dropped;
}

}  // namespace

Result<> merge(Profile& into, const Profile& more) {
  return profile::guarded([&]() -> Result<> {
    if (&into == &more) return profile::invalid("a profile cannot be merged into itself");
    Result<> checked = profile::check(more);
    if (checked) merge_checked(into, more);
    return checked;
  });
}

}  // namespace halyard
