#include "zones.hpp"

#include <array>
#include <utility>

#include "failure.hpp"
#include "halyard/names.hpp"

namespace halyard {
namespace {

constexpr auto kKindNames =
    std::to_array<std::string_view>({"dispatch", "copy", "fill", "pass", "level", "scope", "work",
                                     "compile", "build", "submit", "wait"});
static_assert(kKindNames.size() == std::to_underlying(ZoneKind::wait) + 1);

}  // namespace

std::string_view to_string(ZoneKind kind) {
  return kind <= ZoneKind::wait ? kKindNames[std::to_underlying(kind)] : "unknown";
}

Result<> profile::check(const Profile& profile) {
  constexpr std::int64_t kFarthest = (std::int64_t{1} << 62) - 1;
  const std::size_t labels = profile.labels.size();
  if (profile.zones.size() >= kNoIndex) return invalid("a profile has too many zones");
  for (std::size_t index = 0; index < profile.zones.size(); ++index) {
    const Zone& zone = profile.zones[index];
    if (zone.label >= labels || (zone.scope != kNoIndex && zone.scope >= labels)) {
      return invalid("zone ", index, " names label ",
                     zone.label >= labels ? zone.label : zone.scope, ", but the profile has ",
                     counted(labels, "label"));
    }
    if (zone.end < zone.start || zone.start < -kFarthest || zone.end > kFarthest) {
      return invalid("zone ", index, " cannot last from ", zone.start, " to ", zone.end);
    }
    if (zone.kind > ZoneKind::wait || zone.track > Track::thread ||
        zone.mode > ProfileMode::isolated) {
      return invalid("zone ", index, " has an unknown kind, track or mode");
    }
  }
  for (const PipelineStatistics& counts : profile.statistics) {
    if (counts.label < labels) continue;
    return invalid("statistics name label ", counts.label, ", but the profile has ",
                   counted(labels, "label"));
  }
  return {};
}

std::string profile::headline_of(const Profile& profile, const ProfileSummary& summary) {
  std::array<std::uint64_t, kNamesOf<ProfileMode>.size()> zones{};
  for (const Zone& zone : profile.zones) zones[std::to_underlying(zone.mode)] += !is_on_host(zone);
  std::string text = concat(to_string(profile.mode), " mode");
  for (std::size_t mode = 0; mode < zones.size(); ++mode) {
    if (zones[mode] == 0 || mode == std::to_underlying(profile.mode)) continue;
    append(text, ", ", counted(zones[mode], "zone"), " in ", kNamesOf<ProfileMode>[mode], " mode");
  }
  append(text, ": busy for ", time_text(summary.busy), " of ", time_text(summary.span));
  if (summary.concurrency > 1)
    append(text, ", with up to ", summary.concurrency, " commands at once");
  return text;
}

}  // namespace halyard
