#include <algorithm>

#include "failure.hpp"
#include "lanes.hpp"
#include "names.hpp"
#include "zones.hpp"

namespace halyard::profile {
namespace {

constexpr int kDevicePid = 1;
constexpr int kHostPid = 2;
/// Perfetto takes a thread with its process's number for the main one.
constexpr std::uint64_t kFirstTid = 3;

/// Exactly, with three decimals.
std::string microseconds(std::int64_t nanoseconds) {
  return concat(nanoseconds / 1000, '.', concat(1000 + nanoseconds % 1000).substr(1));
}

/// Returns each lane's "pid" and "tid" members.
std::vector<std::string> write_lanes(Writer& write, std::span<const Lane> lanes,
                                     std::string_view device) {
  const auto name_process = [&](int pid, std::string_view name) {
    write(R"({"ph":"M","name":"process_name","pid":)", pid, R"(,"args":{"name":)",
          json_string(name), "}}");
  };
  name_process(kDevicePid, device);
  write(",\n");
  name_process(kHostPid, "host");

  const std::vector<std::uint32_t> ranks = ranks_of(lanes);
  std::vector<std::string> ids;
  for (std::size_t index = 0; index < lanes.size(); ++index) {
    const Lane& lane = lanes[index];
    ids.push_back(concat(R"("pid":)", lane.track == Track::thread ? kHostPid : kDevicePid,
                         R"(,"tid":)", kFirstTid + ranks[index]));
    write(",\n", R"({"ph":"M","name":"thread_name",)", ids.back(), R"(,"args":{"name":)",
          json_string(name_of(lane)), "}}");
    write(",\n", R"({"ph":"M","name":"thread_sort_index",)", ids.back(),
          R"(,"args":{"sort_index":)", ranks[index], "}}");
  }
  return ids;
}

void write_other_data(Writer& write, const Profile& profile, std::int64_t origin) {
  write(R"("otherData":{"mode":")", to_string(profile.mode), R"(","origin_nanoseconds":")", origin,
        R"(","dropped":)", profile.dropped, R"(,"notes":[)");
  for (std::size_t index = 0; index < profile.notes.size(); ++index) {
    write(index == 0 ? "" : ",", json_string(profile.notes[index]));
  }
  write("]}");
}

/// The first of the layout's lanes are the workers'.
Result<> write_events(std::ostream& out, const Profile& profile, const LaneLayout& layout,
                      const TraceDesc& desc) {
  std::vector<std::string> labels;
  labels.reserve(profile.labels.size());
  for (const std::string& label : profile.labels) labels.push_back(json_string(label));
  // Counted from the machine's start, a double would soon lose the nanoseconds.
  const std::int64_t origin =
      layout.places.empty() ? 0 : profile.zones[layout.places[0].zone].start;
  std::int64_t end = origin;

  Writer write(out);
  write(R"({"displayTimeUnit":"ns",)");
  write_other_data(write, profile, origin);
  write(R"(,"traceEvents":[)", '\n');
  const std::vector<std::string> ids = write_lanes(write, layout.lanes, desc.device);
  for (const auto& [index, lane] : layout.places) {
    const Zone& zone = profile.zones[index];
    end = std::max(end, layout.lanes[lane].free_from);
    const std::string_view kind = to_string(zone.kind);
    write(",\n", R"({"ph":"X","cat":")", kind, R"(","name":)");
    if (profile.labels[zone.label].empty()) {
      write('"', kind, '"');
    } else {
      write(labels[zone.label]);
    }
    write(',', ids[lane], R"(,"ts":)", microseconds(zone.start - origin), R"(,"dur":)",
          microseconds(zone.duration()));
    if (!is_on_host(zone)) {
      write(R"(,"args":{"mode":")", to_string(zone.mode), R"(","submission":)", zone.submission);
      if (zone.command != kNoIndex) write(R"(,"command":)", zone.command);
      if (zone.groups != 0) write(R"(,"groups":)", zone.groups);
      if (zone.bytes != 0) write(R"(,"bytes":)", zone.bytes);
      if (zone.scope != kNoIndex) write(R"(,"scope":)", labels[zone.scope]);
      write('}');
    }
    write('}');
  }
  for (std::size_t index = 0; index < desc.workers.size(); ++index) {
    const WorkerStatistics& worker = desc.workers[index];
    write(",\n", R"({"ph":"i","s":"t","cat":"pool","name":"statistics",)", ids[index], R"(,"ts":)",
          microseconds(end - origin), R"(,"args":{"busy_nanoseconds":)", worker.busy_nanoseconds,
          R"(,"idle_nanoseconds":)", worker.idle_nanoseconds, R"(,"groups":)", worker.groups,
          R"(,"steals":)", worker.steals, R"(,"wake_ups":)", worker.wake_ups, "}}");
  }
  write("\n]}\n");
  return write.finish();
}

}  // namespace
}  // namespace halyard::profile

halyard::Result<> halyard::write_trace(std::ostream& out, const Profile& profile,
                                       const TraceDesc& desc) {
  return profile::guarded([&]() -> Result<> {
    std::vector<Lane> workers(desc.workers.size());
    for (std::uint32_t index = 0; index < workers.size(); ++index) {
      workers[index] = {Track::worker, index};
    }
    const auto layout = assign_lanes(profile, workers);
    if (!layout) return std::unexpected(layout.error());
    return profile::write_events(out, profile, *layout, desc);
  });
}
