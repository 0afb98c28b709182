#pragma once

#include <cstdint>

/// Counts of the work that Halyard asks of the driver.
namespace halyard {

/// Counts of driver calls, made by the backend as it issues them.
///
/// For a Program, the first block of fields describes one submission, and the second its lifetime.
/// For a Device, all fields are totals since it was opened, including internal uploads and clears.
/// A Device counts commands when they are recorded, not each time they are replayed.
struct Counters {
  std::uint64_t dispatches = 0;
  std::uint64_t draws = 0;
  std::uint64_t passes = 0;
  std::uint64_t copies = 0;
  std::uint64_t fills = 0;
  std::uint64_t barriers = 0;  ///< Between commands; each submission ends with one more.
  std::uint64_t pipeline_binds = 0;
  std::uint64_t set_binds = 0;
  std::uint64_t push_updates = 0;
  /// Calls that set dynamic state: pipeline state, or a viewport, scissor, stencil reference or
  /// blend constant.
  std::uint64_t state_updates = 0;
  std::uint64_t transitions = 0;  ///< Image layout transitions.

  std::uint64_t submissions = 0;
  std::uint64_t recordings = 0;  ///< Command buffers recorded.
  std::uint64_t rebinds = 0;     ///< Command buffers given new slot buffers without re-recording.
  std::uint64_t pipeline_layouts = 0;
  std::uint64_t native_pipelines = 0;
  std::uint64_t descriptor_sets = 0;  ///< Sets written.
  std::uint64_t descriptor_writes = 0;
  /// Buffers, textures, command pools and descriptor pools created. Constant in a steady state.
  std::uint64_t allocations = 0;
  std::uint64_t transient_bytes = 0;  ///< Memory allocated for transients, textures included.
  /// Host time spent scheduling, placing transients and planning bindings.
  std::uint64_t planning_nanoseconds = 0;
  /// Host time that the backend spent recording and rebinding, and writing descriptor sets.
  std::uint64_t recording_nanoseconds = 0;

  // For a Device only.
  std::uint64_t shader_modules = 0;
  std::uint64_t cache_bytes_loaded = 0;  ///< Passed to the driver from the on-disk pipeline cache.
};

/// The activity of one worker thread of a CPU device, since the device was opened.
struct WorkerStatistics {
  std::uint64_t busy_nanoseconds = 0;
  std::uint64_t idle_nanoseconds = 0;  ///< Looking for work, or asleep.
  std::uint64_t groups = 0;            ///< Workgroups run.
  std::uint64_t steals = 0;            ///< Times that it stole work from another worker.
  std::uint64_t wake_ups = 0;          ///< Times that it was woken from sleep.
};

}  // namespace halyard
