#include "lanes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <tuple>
#include <utility>

#include "failure.hpp"
#include "time_order.hpp"
#include "zones.hpp"

namespace halyard::profile {
namespace {

/// The lanes of one track and layer. A tree of minima finds the first free one without visiting
/// those before it.
class LaneGroup {
 public:
  std::uint32_t size() const { return static_cast<std::uint32_t>(lanes_.size()); }
  std::uint32_t lane(std::uint32_t row) const { return lanes_[row]; }

  /// A row, or `size()` if none is free.
  std::uint32_t first_free(std::int64_t time) const {
    if (tree_[1] > time) return size();
    std::size_t node = 1;
    while (node < leaves()) node = 2 * node + (tree_[2 * node] > time);
    return static_cast<std::uint32_t>(node - leaves());
  }

  void add(std::size_t lane) {
    if (lanes_.size() == leaves()) {
      std::vector<std::int64_t> old(2 * tree_.size(), kNever);
      old.swap(tree_);
      for (std::uint32_t row = 0; row < size(); ++row) set_free_from(row, old[size() + row]);
    }
    lanes_.push_back(static_cast<std::uint32_t>(lane));
  }

  void set_free_from(std::uint32_t row, std::int64_t time) {
    std::size_t node = leaves() + row;
    tree_[node] = time;
    while ((node /= 2) > 0) tree_[node] = std::min(tree_[2 * node], tree_[2 * node + 1]);
  }

 private:
  static constexpr std::int64_t kNever = std::numeric_limits<std::int64_t>::max();

  std::size_t leaves() const { return tree_.size() / 2; }

  std::vector<std::uint32_t> lanes_;
  std::vector<std::int64_t> tree_{kNever, kNever};
};

Layer layer_of(ZoneKind kind) {
  if (kind == ZoneKind::scope) return Layer::scopes;
  return kind == ZoneKind::level ? Layer::levels : Layer::work;
}

LaneLayout lay_out(std::span<const Zone> zones, std::span<const Lane> earlier) {
  LaneLayout layout{.lanes = {earlier.begin(), earlier.end()}};
  std::map<std::tuple<Track, std::uint32_t, Layer>, LaneGroup> groups;
  for (std::size_t index = 0; index < earlier.size(); ++index) {
    const Lane& lane = earlier[index];
    LaneGroup& group = groups[{lane.track, lane.track_index, lane.layer}];
    group.add(index);
    group.set_free_from(group.size() - 1, lane.free_from);
  }

  // Of two that start together the longer comes first, which puts a scope above those inside it.
  std::vector<Moment> order(zones.size());
  for (std::uint32_t index = 0; index < zones.size(); ++index) {
    order[index] = {-zones[index].duration(), index};
  }
  sort_by_time(order);
  for (Moment& moment : order) moment.time = zones[moment.zone].start;
  sort_by_time(order);

  layout.places.reserve(zones.size());
  for (const auto& [start, index] : order) {
    const Zone& zone = zones[index];
    const Layer layer = layer_of(zone.kind);
    LaneGroup& group = groups[{zone.track, zone.track_index, layer}];
    const std::uint32_t row = group.first_free(start);
    if (row == group.size()) {
      group.add(layout.lanes.size());
      layout.lanes.push_back({zone.track, zone.track_index, layer, row});
    }
    // A viewer would nest a zone of no length in another that starts with it.
    const std::int64_t free_from = std::max(zone.end, start + 1);
    group.set_free_from(row, free_from);
    layout.lanes[group.lane(row)].free_from = free_from;
    layout.places.push_back({index, group.lane(row)});
  }
  return layout;
}

}  // namespace

std::vector<std::uint32_t> ranks_of(std::span<const Lane> lanes) {
  std::vector<std::uint32_t> order(lanes.size()), ranks(lanes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t index) {
    const Lane& lane = lanes[index];
    return std::tie(lane.track, lane.track_index, lane.layer, lane.row);
  });
  for (std::uint32_t rank = 0; rank < order.size(); ++rank) ranks[order[rank]] = rank;
  return ranks;
}

}  // namespace halyard::profile

std::string halyard::name_of(const Lane& lane) {
  using profile::append;
  std::string name;
  if (lane.track >= Track::worker) {
    append(name, lane.track == Track::worker ? "worker " : "thread ", lane.track_index);
  } else {
    name = lane.track == Track::main_queue ? "main queue" : "transfer queue";
  }
  if (lane.layer != Layer::work) name += lane.layer == Layer::scopes ? " scopes" : " levels";
  if (lane.row > 0) append(name, " #", std::uint64_t{lane.row} + 1);
  return name;
}

halyard::Result<halyard::LaneLayout> halyard::assign_lanes(const Profile& profile,
                                                           std::span<const Lane> earlier) {
  return profile::with_checked(
      profile, [&] { return Result<LaneLayout>(profile::lay_out(profile.zones, earlier)); });
}
