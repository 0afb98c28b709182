#include "palette.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "zones.hpp"

namespace halyard::profile {
namespace {

/// Light enough for dark text.
constexpr auto kColours =
    std::to_array<std::string_view>({"#6fa8ec", "#f5a55a", "#68c690", "#ee8a8a", "#ad97ee",
                                     "#5cc6d4", "#e6c84e", "#e896cd", "#a9c95c", "#c9a183"});
constexpr std::string_view kOthers = "#b4bdca";
constexpr std::string_view kSpanning = "#d9dfe8";
constexpr std::string_view kHostCall = "#94a3b8";

std::string_view stem_of(std::string_view label) {
  const std::size_t last = label.find_last_not_of("0123456789");
  return last == std::string_view::npos ? label : label.substr(0, last + 1);
}

}  // namespace

Palette::Palette(const Profile& profile, const ProfileSummary& summary) {
  const auto is_coloured = [](const LabelSummary& row) {
    return row.share > 0 && row.kind != ZoneKind::level;
  };
  const bool by_stem = std::ranges::count_if(summary.labels, is_coloured) > std::ssize(kColours);
  const auto key_of = [&](std::string_view label) { return by_stem ? stem_of(label) : label; };

  std::map<std::string_view, Entry> groups;
  for (const LabelSummary& row : summary.labels) {
    if (!is_coloured(row)) continue;
    const std::string_view key = key_of(row.label);
    const std::string_view name = row.label.empty() ? to_string(row.kind) : row.label;
    Entry& group = groups.try_emplace(key, Entry{std::string(name)}).first->second;
    if (group.name != name) group.name = std::string(key) + '*';
    group.share += row.share;
  }

  std::vector<Entry*> ranked;
  ranked.reserve(groups.size());
  for (auto& [key, group] : groups) ranked.push_back(&group);
  std::ranges::stable_sort(ranked, std::greater{}, &Entry::share);
  Entry others{"others", 0, kOthers};
  for (std::size_t rank = 0; rank < ranked.size(); ++rank) {
    ranked[rank]->colour = rank < kColours.size() ? "" : kOthers;
    if (rank >= kColours.size()) others.share += ranked[rank]->share;
  }
  // By name, so that two runs of the same work have the same colours.
  for (auto& [key, group] : groups) {
    if (!group.colour.empty()) continue;
    group.colour = kColours[legend_.size()];
    legend_.push_back(group);
  }
  if (others.share > 0) legend_.push_back(others);

  for (const std::string& label : profile.labels) {
    const auto found = groups.find(key_of(label));
    by_label_.push_back(found == groups.end() ? kOthers : found->second.colour);
  }
}

std::string_view Palette::colour_of(const Zone& zone) const {
  if (is_command(zone) || zone.kind == ZoneKind::work) return by_label_[zone.label];
  if (zone.kind == ZoneKind::level) return kOthers;
  return zone.kind == ZoneKind::scope || zone.kind == ZoneKind::wait ? kSpanning : kHostCall;
}

}  // namespace halyard::profile
