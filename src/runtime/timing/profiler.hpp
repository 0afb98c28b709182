#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "halyard/profiler.hpp"
#include "runtime/device/host_log.hpp"
#include "runtime/timing/clock_buffer.hpp"
#include "runtime/timing/kernel_names.hpp"
#include "runtime/timing/timed_zones.hpp"

namespace halyard::detail {

/// What the submissions of one timed plan have in common. It is empty if the plan is not timed.
struct Timing {
  std::shared_ptr<ProfilerState> profiler;
  std::shared_ptr<const plan::Timetable> timetable;
  std::shared_ptr<ClockBuffer> clock_buffer;  ///< If its dispatches are timed variants.
  bool replayed = false;                      ///< A Program keeps its timetable in any case.
};

struct ProfilerState {
  /// Makes a device buffer of the given size that the main queue will find zeroed.
  using MakeBuffer = std::function<Result<std::shared_ptr<BufferState>>(std::uint64_t)>;

  ProfilerState(std::shared_ptr<DeviceState> owner, const ProfilerDesc& asked,
                MakeBuffer make_buffer);
  ProfilerState(const ProfilerState&) = delete;
  ProfilerState& operator=(const ProfilerState&) = delete;
  ~ProfilerState();

  /// Settles the mode. It calls `calibrate_shader_clock` only if the mode needs that clock.
  Result<> start(const std::function<Result<ShaderClock>()>& calibrate_shader_clock);
  /// At least this large. Plans share one until a larger is needed.
  Result<std::shared_ptr<ClockBuffer>> clock_buffer_of(std::uint64_t size);

  /// As Queues::submit, with a Timing for each recording. The recordings must then not be submitted
  /// or changed until they have finished and `harvest` has been called.
  Result<HalyardPoint> submit(std::uint32_t queue,
                              std::span<const std::shared_ptr<HalyardRecording>> recordings,
                              std::span<const Timing> timings, const Footprints& footprints);
  /// Reads the times of every submission that is known to have finished.
  Result<> harvest();
  Result<Profile> collect();
  /// That of the main queue, as it was last calibrated.
  TickClock clock();
  const ShaderClock& shader_clock() const { return shader_clock_; }

  const std::shared_ptr<DeviceState> device;
  const ProfilerDesc desc;
  const bool by_spans;  ///< HALYARD_TIMING_SPANS
  ProfileMode mode;
  HostLog host_log;
  KernelNames kernel_names;

 private:
  struct Pending {
    HalyardPoint point{};
    std::uint64_t submission = 0;
    std::int64_t submitted_at = 0;
    std::optional<HalyardClocks> clocks;  ///< From just before, if the device can be calibrated.
    std::shared_ptr<HalyardRecording> recording;
    std::shared_ptr<const plan::Timetable> timetable;
    std::shared_ptr<ClockBuffer> clock_buffer;
    ClockBuffer::Collectors collector;
    bool replayed = false;
  };
  struct Finished {
    std::shared_ptr<const plan::Timetable> timetable;
    std::vector<Zone> zones;
    std::vector<PipelineStatistics> statistics;
    SubmissionTime submitted;
    std::uint64_t weight = 0;  ///< As in zones: what it keeps in memory.
  };

  // These need `mutex_`.
  Result<> read(const Pending& pending);
  Result<> calibrate();
  HalyardClocks clocks_for(const Pending& pending, const HalyardTimes& times);
  void keep(Finished finished, bool replayed);
  TickClock clock_of(std::uint32_t queue, const HalyardClocks& clocks) const;

  const MakeBuffer make_buffer_;
  ShaderClock shader_clock_;
  std::string fallback_;  ///< Why `mode` is not what was asked.

  /// Keeps `pending_` in order. It may be held while waiting for the device, as `mutex_` never is.
  std::timed_mutex submitting_;
  std::mutex mutex_;
  std::shared_ptr<ClockBuffer> clock_buffer_;
  std::uint64_t submissions_ = 0;
  std::array<std::list<Pending>, HALYARD_QUEUE_COUNT> pending_;
  std::array<std::int64_t, HALYARD_QUEUE_COUNT> busy_until_{};
  std::optional<HalyardClocks> clocks_;
  bool calibrated_ = true;
  std::deque<Finished> finished_;
  std::uint64_t weight_ = 0;  ///< Of `finished_`.
  std::uint64_t dropped_ = 0;
  bool misfit_ = false;  ///< As TimedZones::misfit, since the last `collect`.
};

/// The state of a profiler that is empty, or this device's.
Result<std::shared_ptr<ProfilerState>> profiler_for(const Profiler& profiler,
                                                    const DeviceState& device);

}  // namespace halyard::detail
