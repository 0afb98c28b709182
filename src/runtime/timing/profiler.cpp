#include "runtime/timing/profiler.hpp"

#include <algorithm>
#include <unordered_map>

#include "plan/label_table.hpp"
#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard {
namespace detail {
namespace {

/// Two clocks that differ by 50 parts in a million drift by 5 us in this time.
constexpr std::int64_t kCalibrationLifeNs = 100'000'000;

void add_note(const std::string& note, Profile& profile) {
  if (!note.empty() && std::ranges::count(profile.notes, note) == 0) profile.notes.push_back(note);
}

}  // namespace

struct HostScopeState {
  HostScopeState(std::shared_ptr<ProfilerState> owner, std::string_view its_label)
      : profiler(std::move(owner)), label(its_label) {}
  HostScopeState(const HostScopeState&) = delete;
  HostScopeState& operator=(const HostScopeState&) = delete;
  ~HostScopeState() { profiler->host_log.add(ZoneKind::scope, label, start, thread); }

  std::shared_ptr<ProfilerState> profiler;
  std::string label;
  std::int64_t start = os::now_ns();
  std::uint32_t thread = thread_number();
};

ProfilerState::ProfilerState(std::shared_ptr<DeviceState> owner, const ProfilerDesc& asked,
                             MakeBuffer make_buffer)
    : device(std::move(owner)),
      desc(asked),
      by_spans(device->profiling.timing == HALYARD_TIMING_SPANS),
      mode(asked.mode),
      host_log(asked.max_zones),
      make_buffer_(std::move(make_buffer)) {}

ProfilerState::~ProfilerState() { device->host_logs.detach(host_log); }

Result<> ProfilerState::start(const std::function<Result<ShaderClock>()>& calibrate_shader_clock) {
  HALYARD_TRY(check_has(device->info, capability::profiling, "a profiler"));
  HALYARD_TRY(check_known("a profiler's mode", mode, ProfileMode::isolated));
  if (desc.max_zones == 0)
    return fail(ErrorCode::invalid_argument, {"a profiler's max_zones is 0"});
  if (desc.statistics) {
    HALYARD_TRY(
        check_has(device->info, capability::pipeline_statistics, "a profiler's statistics"));
  }
  if (mode == ProfileMode::overlap && !by_spans) {
    const auto calibrated = calibrate_shader_clock();
    if (calibrated) {
      shader_clock_ = *calibrated;
    } else {
      if (calibrated.error().code != ErrorCode::unsupported) HALYARD_TRY(calibrated);
      mode = ProfileMode::isolated;
      fallback_ =
          "Commands are timed in isolation, as overlap cannot be: " + calibrated.error().message +
          ".";
    }
  }
  if (desc.host_zones) device->host_logs.attach(host_log);
  return {};
}

Result<std::shared_ptr<ClockBuffer>> ProfilerState::clock_buffer_of(std::uint64_t size) {
  {
    // Each submission copies all of it, so a small plan does not share one that is far larger.
    const std::scoped_lock lock(mutex_);
    if (clock_buffer_ && clock_buffer_->size() >= size &&
        clock_buffer_->size() <= std::max<std::uint64_t>(4 * size, 64 << 10)) {
      return clock_buffer_;
    }
  }
  auto buffer = make_buffer_(size);
  HALYARD_TRY(buffer);
  auto made = std::make_shared<ClockBuffer>(std::move(*buffer));
  const std::scoped_lock lock(mutex_);
  return clock_buffer_ = std::move(made);
}

Result<HalyardPoint> ProfilerState::submit(
    std::uint32_t queue, std::span<const std::shared_ptr<HalyardRecording>> recordings,
    std::span<const Timing> timings, const Footprints& footprints) {
  HALYARD_TRY(device->queues.wait_for_room(queue));
  HALYARD_TRY(harvest());
  std::list<Pending> fresh;
  std::vector<HalyardRecording*> with_collectors;
  for (std::size_t index = 0; index < recordings.size(); ++index) {
    const Timing& timing = timings[index];
    Pending& pending = fresh.emplace_back(Pending{.recording = recordings[index],
                                                  .timetable = timing.timetable,
                                                  .clock_buffer = timing.clock_buffer,
                                                  .replayed = timing.replayed});
    with_collectors.push_back(pending.recording.get());
    if (!timing.clock_buffer) continue;
    auto collector = timing.clock_buffer->take();
    HALYARD_TRY(collector);
    pending.collector = std::move(*collector);
    with_collectors.push_back(pending.collector.front().recording.get());
  }

  const auto in_order = device->queues.lock_patiently(submitting_);
  HALYARD_TRY(in_order);
  std::optional<HalyardClocks> clocks;
  {
    const std::scoped_lock lock(mutex_);
    HALYARD_TRY(calibrate());
    if (calibrated_) clocks = clocks_;
  }
  const std::int64_t submitted_at = os::now_ns();
  auto point = device->queues.submit(queue, with_collectors, footprints);
  HALYARD_TRY(point);
  const std::scoped_lock lock(mutex_);
  for (Pending& pending : fresh) {
    pending.point = *point;
    pending.submission = ++submissions_;
    pending.submitted_at = submitted_at;
    pending.clocks = clocks;
  }
  pending_[queue].splice(pending_[queue].end(), fresh);
  return point;
}

Result<> ProfilerState::harvest() {
  const std::scoped_lock lock(mutex_);
  for (std::list<Pending>& queue : pending_) {
    while (!queue.empty() && device->queues.known_finished(queue.front().point)) {
      Pending& pending = queue.front();
      Result<> done = guarded([&] { return read(pending); });
      if (!done) dropped_ += pending.timetable->entries.size();
      if (pending.clock_buffer) pending.clock_buffer->give_back(pending.collector);
      queue.pop_front();
      HALYARD_TRY(done);
    }
  }
  return {};
}

Result<> ProfilerState::read(const Pending& pending) {
  const std::uint32_t queue = pending.point.queue;
  Readings readings{
      .times = {.struct_size = sizeof(HalyardTimes)},
      .shader_clock = shader_clock_,
      .earliest = std::max(pending.submitted_at, busy_until_[queue]),
      .latest = os::now_ns(),
      .track = queue == HALYARD_QUEUE_MAIN ? Track::main_queue : Track::transfer_queue,
      .submission = pending.submission};
  HALYARD_TRY(
      device->call(&HalyardProfiling::read_times, pending.recording.get(), &readings.times));
  readings.clock = clock_of(queue, clocks_for(pending, readings.times)).at(readings.earliest);
  if (pending.clock_buffer) readings.stripes = pending.collector.front().stripes();

  TimedZones timed = zones_from(*pending.timetable, readings);
  busy_until_[queue] = timed.end;
  dropped_ += timed.lost;
  misfit_ |= timed.misfit;
  keep({pending.timetable,
        std::move(timed.zones),
        std::move(timed.statistics),
        {pending.submission, pending.submitted_at}},
       pending.replayed);
  return {};
}

Result<> ProfilerState::calibrate() {
  if (!calibrated_ || (clocks_ && os::now_ns() - clocks_->host_ns < kCalibrationLifeNs)) return {};
  if (device->backend.profiling().read_clocks != nullptr) {
    HalyardClocks clocks{.struct_size = sizeof(HalyardClocks)};
    Result<> read = device->call(&HalyardProfiling::read_clocks, &clocks);
    if (read) clocks_ = clocks;
    if (read || read.error().code != ErrorCode::unsupported) return read;
  }
  calibrated_ = false;
  return {};
}

/// With no way to read both clocks at once, the first work is taken to have started as it was
/// submitted.
HalyardClocks ProfilerState::clocks_for(const Pending& pending, const HalyardTimes& times) {
  if (pending.clocks) return *pending.clocks;
  if (clocks_) return *clocks_;
  HalyardClocks guess{.host_ns = pending.submitted_at};
  if (times.stamps.count > 0) guess.ticks = abi::Items<std::uint64_t>(times.stamps)[0];
  if (times.spans.count > 0) guess.ticks = abi::Items<HalyardTimeSpan>(times.spans)[0].start;
  if (times.stamps.count + times.spans.count > 0) clocks_ = guess;
  return guess;
}

void ProfilerState::keep(Finished finished, bool replayed) {
  std::vector<Zone>& zones = finished.zones;
  if (zones.empty()) return;
  if (zones.size() > desc.max_zones) {
    dropped_ += zones.size() - desc.max_zones;
    zones = {zones.end() - static_cast<std::ptrdiff_t>(desc.max_zones), zones.end()};
  }
  // One zone may stand for a level of many commands. A Program's labels are kept only once.
  finished.weight = std::max(
      {zones.size(), finished.statistics.size(), replayed ? 0 : finished.timetable->labels.size()});
  weight_ += finished_.emplace_back(std::move(finished)).weight;
  while (weight_ > desc.max_zones && finished_.size() > 1) {
    dropped_ += finished_.front().zones.size();
    weight_ -= finished_.front().weight;
    finished_.pop_front();
  }
}

TickClock ProfilerState::clock_of(std::uint32_t queue, const HalyardClocks& clocks) const {
  const HalyardProfilingInfo& info = device->profiling;
  return {info.tick_ns, info.tick_bits[queue], clocks.ticks, clocks.host_ns};
}

TickClock ProfilerState::clock() {
  const std::scoped_lock lock(mutex_);
  return clock_of(HALYARD_QUEUE_MAIN, clocks_.value_or(HalyardClocks{}));
}

Result<Profile> ProfilerState::collect() {
  for (std::uint32_t queue = 0; queue < HALYARD_QUEUE_COUNT; ++queue) {
    HALYARD_TRY(device->queues.poll(device->queues.last_submitted(queue)));
  }
  HALYARD_TRY(harvest());
  Profile profile{.mode = mode};
  add_note(fallback_, profile);
  std::deque<Finished> finished;
  {
    const std::scoped_lock lock(mutex_);
    if (!calibrated_) {
      add_note(
          "The device's clock cannot be read beside the host's, so its zones are placed by when "
          "they were submitted.",
          profile);
    }
    if (std::exchange(misfit_, false)) {
      add_note(
          "Some dispatches are dropped, as the shader clock drifted or may have wrapped unseen. "
          "The other modes do not use it.",
          profile);
    }
    std::size_t zones = 0;
    for (const Finished& each : finished_) zones += each.zones.size();
    profile.zones.reserve(zones);
    finished.swap(finished_);
    weight_ = 0;
    profile.dropped = std::exchange(dropped_, 0);
  }

  plan::LabelTable labels(profile.labels);
  std::unordered_map<const plan::Timetable*, std::vector<std::uint32_t>> renumbered;
  for (Finished& each : finished) {
    const auto [place, fresh] = renumbered.try_emplace(each.timetable.get());
    std::vector<std::uint32_t>& numbers = place->second;
    if (fresh) {
      for (const std::string& label : each.timetable->labels)
        numbers.push_back(labels.intern(label));
      add_note(each.timetable->note, profile);
    }
    profile.submissions.push_back(each.submitted);
    for (Zone zone : std::exchange(each.zones, {})) {
      zone.label = numbers[zone.label];
      if (zone.scope != kNoIndex) zone.scope = numbers[zone.scope];
      profile.zones.push_back(zone);
    }
    for (const PipelineStatistics& counts : each.statistics) {
      profile.statistics.emplace_back(counts).label = numbers[counts.label];
    }
  }
  for (const auto& [zone, label] : host_log.take(profile.dropped)) {
    profile.zones.emplace_back(zone).label = labels.intern(label);
  }
  return profile;
}

Result<std::shared_ptr<ProfilerState>> profiler_for(const Profiler& profiler,
                                                    const DeviceState& device) {
  const auto& state = Internals::state(profiler);
  if (state && state->device.get() != &device) return other_device({"the profiler"});
  return state;
}

}  // namespace detail

using namespace detail;

ProfileMode Profiler::mode() const { return state_ ? state_->mode : ProfileMode{}; }

Result<Profile> Profiler::collect() const {
  return guarded([&]() -> Result<Profile> {
    if (!state_) return empty_handle("Profiler");
    return state_->collect();
  });
}

HostScope Profiler::scope(std::string_view label) const {
  if (!state_ || state_->device->queues.is_inherited()) return {};
  try {
    return Internals::wrap<HostScope>(make_process_bound<HostScopeState>(state_, label));
  } catch (const std::bad_alloc&) {
    return {};
  }
}

}  // namespace halyard
