#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "failure.hpp"
#include "time_order.hpp"
#include "zones.hpp"

namespace halyard::profile {
namespace {

using SubmissionTimes = std::unordered_map<std::uint64_t, std::int64_t>;

/// Accounts for the gap between the end of one zone and the start of the next.
void add_gap(const Zone& before, const Zone& after, const SubmissionTimes& submitted,
             IdleTime& idle) {
  if (after.submission == before.submission) {
    idle.within_submissions += after.start - before.end;
    return;
  }
  const auto found = submitted.find(after.submission);
  const std::int64_t ready =
      found == submitted.end() ? before.end : std::clamp(found->second, before.end, after.start);
  idle.waiting_for_host += ready - before.end;
  idle.between_submissions += after.start - ready;
}

/// Fills in all of the summary but its labels, and returns each zone's part of the busy time.
std::vector<double> sweep(const Profile& profile, ProfileSummary& summary) {
  const std::vector<Zone>& zones = profile.zones;
  SubmissionTimes submitted;
  for (const SubmissionTime& it : profile.submissions) submitted.emplace(it.submission, it.time);
  std::vector<Moment> edges;
  // Ends come first, so that zones that only touch never run at once.
  for (const auto edge : {&Zone::end, &Zone::start}) {
    for (std::uint32_t index = 0; index < zones.size(); ++index) {
      const Zone& zone = zones[index];
      if (is_command(zone) || zone.kind == ZoneKind::level) edges.push_back({zone.*edge, index});
    }
  }
  sort_by_time(edges);

  struct Running {
    std::uint32_t count = 0;
    double earned = 0;  ///< By one that had run from the very start.
  } commands, levels;
  std::vector<double> parts(zones.size());
  if (edges.empty()) return parts;
  std::int64_t now = edges.front().time;
  const Zone* previous = nullptr;
  summary.span = edges.back().time - now;
  for (const auto& [time, index] : edges) {
    if (Running& owners = commands.count > 0 ? commands : levels; owners.count > 0) {
      owners.earned += static_cast<double>(time - now) / owners.count;
      summary.busy += time - now;
    } else if (previous != nullptr && time > now) {
      add_gap(*previous, zones[index], submitted, summary.idle);
    }
    now = time;
    const Zone& zone = zones[index];
    previous = &zone;
    if (zone.duration() == 0) continue;
    Running& running = is_command(zone) ? commands : levels;
    if (time == zone.start) {
      ++running.count;
      parts[index] -= running.earned;
    } else {
      --running.count;
      parts[index] += running.earned;
    }
    summary.concurrency = std::max(summary.concurrency, commands.count);
  }
  return parts;
}

ProfileSummary summary_of(const Profile& profile) {
  ProfileSummary summary;
  const std::vector<double> parts = sweep(profile, summary);

  std::unordered_map<std::uint64_t, std::size_t> rows;
  std::vector<std::vector<std::int64_t>> durations;
  for (std::size_t index = 0; index < profile.zones.size(); ++index) {
    const Zone& zone = profile.zones[index];
    if (zone.kind == ZoneKind::work) continue;
    const std::uint64_t key = std::uint64_t{zone.label} << 16 |
                              std::uint64_t{std::to_underlying(zone.kind)} << 8 | is_on_host(zone);
    const auto [found, is_new] = rows.try_emplace(key, rows.size());
    if (is_new) {
      summary.labels.push_back({profile.labels[zone.label], zone.kind, is_on_host(zone)});
      durations.emplace_back();
    }
    LabelSummary& row = summary.labels[found->second];
    row.total += std::min(zone.duration(), std::numeric_limits<std::int64_t>::max() - row.total);
    row.share += parts[index];
    row.groups += zone.groups;
    row.bytes += zone.bytes;
    durations[found->second].push_back(zone.duration());
  }
  for (std::size_t index = 0; index < durations.size(); ++index) {
    LabelSummary& row = summary.labels[index];
    row.count = durations[index].size();
    row.median = percentile(durations[index], 50);
    row.p95 = percentile(durations[index], 95);
    if (summary.busy > 0) row.share /= static_cast<double>(summary.busy);
  }
  std::ranges::stable_sort(summary.labels, [](const LabelSummary& a, const LabelSummary& b) {
    return std::tie(a.share, a.total) > std::tie(b.share, b.total);
  });
  return summary;
}

}  // namespace
}  // namespace halyard::profile

halyard::Result<halyard::ProfileSummary> halyard::summarize(const Profile& profile) {
  return profile::with_checked(
      profile, [&] { return Result<ProfileSummary>(profile::summary_of(profile)); });
}
