// Timing work, reporting on it, and tuning by it.
#include <algorithm>
#include <halyard/profile_report.hpp>
#include <halyard/tuning.hpp>
#include <sstream>

#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

void use_a_profiler(const Device& device) {
  const Profiler profiler = must(device.create_profiler(ProfilerDesc{
      .mode = ProfileMode::isolated, .max_zones = 100, .host_zones = false, .statistics = false}));
  check(profiler.mode() == ProfileMode::isolated);
  Graph graph;
  graph.fill(holding(device, {}), 1, {.label = "ones"});
  {
    const HostScope scope = profiler.scope("frame");
    must(must(device.submit(graph, {}, {.profiler = profiler})).wait());
  }
  const Profile profile = must(profiler.collect());
  check(profile.zones.size() == 2 && profile.dropped == 0);
  check(profile.zones[0].kind == ZoneKind::fill && profile.zones[0].duration() >= 0);
  check(profile.labels[profile.zones[0].label] == "ones" &&
        profile.zones[1].track == Track::thread);
}

/// Two dispatches of 100 ns, which overlap by half.
Profile two_dispatches() {
  const auto from = [](std::int64_t start) {
    return Zone{.start = start,
                .end = start + 100,
                .submission = 1,
                .label = 0,
                .scope = kNoIndex,
                .command = 0,
                .track_index = 0,
                .track = Track::main_queue,
                .kind = ZoneKind::dispatch,
                .mode = ProfileMode::overlap};
  };
  const PipelineStatistics counted{.submission = 1,
                                   .label = 0,
                                   .command = 0,
                                   .vertices = 0,
                                   .primitives = 0,
                                   .vertex_invocations = 0,
                                   .fragment_invocations = 0,
                                   .compute_invocations = 64};
  Profile profile{.mode = ProfileMode::overlap,
                  .notes = {"Made up."},
                  .labels = {"blur"},
                  .zones = {from(0)},
                  .statistics = {counted},
                  .dropped = 0};
  must(merge(profile, {.labels = {"blur"}, .zones = {from(50)}}));
  return profile;
}

void use_reports() {
  const Profile profile = two_dispatches();
  const ProfileSummary summary = must(summarize(profile));
  check(summary.span == 150 && summary.busy == 150 && summary.concurrency == 2);
  const LabelSummary& row = summary.labels.at(0);
  check(row.label == "blur" && row.kind == ZoneKind::dispatch && !row.on_host && row.count == 2);
  check(row.total == 200 && row.median == 100 && row.p95 == 100 && row.share > 0.99);

  const LaneLayout layout = must(assign_lanes(profile));
  const LaneLayout::Place& place = layout.places.at(1);
  const Lane& lane = layout.lanes.at(place.lane);
  check(place.zone == 1 && lane.layer == Layer::work && lane.row == 1 && lane.free_from == 150);
  check(name_of(lane).starts_with("main queue") && printable("a\n") == "a\\x0a");
  check(to_string(ProfileMode::levels) == "levels" && to_string(ZoneKind::pass) == "pass");

  std::ostringstream table;
  std::ostringstream trace;
  std::ostringstream picture;
  must(write_table(table, profile, TableDesc{.max_rows = 4}));
  must(write_trace(trace, profile, TraceDesc{.device = "abacus", .workers = {}}));
  must(write_timeline(picture, profile, TimelineDesc{.title = "Blurring"}));
  check(table.str().contains("Made up.") && trace.str().contains("abacus"));
  check(picture.str().contains("<svg") && picture.str().contains("Blurring"));
}

void use_tuning(const Setting& setting) {
  const Device& device = setting.device;
  const Buffer source = holding(device, kInput);
  const Buffer target = holding(device, {});
  const auto read_outputs = [&]() -> Result<std::vector<TrialOutput>> {
    TrialOutput output{
        .name = "y", .type = ScalarType::uint32, .bytes = std::vector<std::byte>(16)};
    must(device.read(target, output.bytes));
    return std::vector{output};
  };
  const auto prepare = [&](const std::vector<Constant>& constants) -> Result<Trial> {
    const auto kernel = device.create_kernel({.bundle = setting.shaders, .constants = constants});
    if (!kernel) return std::unexpected(kernel.error());
    Graph graph;
    const Slot y = graph.slot("y", 16);
    graph.dispatch(*kernel, {.bind = {source, y}, .push = bytes_of(1U)});
    return Trial{.program = must(device.compile(graph)),
                 .slot_bindings = {{y, target}},
                 .read_outputs = read_outputs};
  };
  const TuningDesc desc{.constants = {TunedConstant{.key = "offset", .values = {1, 0, -1}}},
                        .prepare = prepare,
                        .profiler = {},
                        .turns = 1,
                        .warm_up_turns = 0,
                        .tolerance = 0,
                        .before_run = [] { return Result<>(); }};
  static_assert(kMaxCandidates >= 4096);
  const Tuning tuning = must(tune(device, desc));
  check(tuning.best == 1 && tuning.baseline.verdict == Verdict::measured);
  check(tuning.candidates.at(0).verdict == Verdict::differs);
  check(tuning.candidates.at(2).verdict == Verdict::refused &&
        !tuning.candidates[2].reason.empty());
  const Candidate& best = tuning.candidates[1];
  check(best.choices.at(0) == 1 && best.constants.size() == 1);
  check(best.least <= best.median && best.median <= best.p95);
}

}  // namespace

void use_profiles(const Setting& setting) {
  use_a_profiler(setting.device);
  use_reports();
  use_tuning(setting);
}

}  // namespace compatibility
