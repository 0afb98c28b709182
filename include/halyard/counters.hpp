#pragma once

#include <cstdint>

namespace halyard {

/// What was asked of the driver, counted by the backend where it makes the calls.
///
/// For a Program the first block describes one submission and the second its whole life. For a
/// Device both are totals since it was opened, its own uploads and clears included, and commands
/// count when they are recorded, not each time they are replayed.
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
  /// Calls that set a piece of dynamic state: of a pipeline's, or a viewport, scissor, stencil
  /// reference or blend constant.
  std::uint64_t state_updates = 0;
  std::uint64_t transitions = 0;  ///< Changes of an image's layout.

  std::uint64_t submissions = 0;
  std::uint64_t recordings = 0;
  std::uint64_t rebinds = 0;  ///< Recordings pointed at other slot buffers, not recorded again.
  std::uint64_t pipeline_layouts = 0;
  std::uint64_t native_pipelines = 0;
  std::uint64_t descriptor_sets = 0;  ///< Sets written.
  std::uint64_t descriptor_writes = 0;
  /// Buffers, textures, command pools and descriptor pools created. Flat in a steady state.
  std::uint64_t allocations = 0;
  std::uint64_t transient_bytes = 0;  ///< Memory allocated for transients, textures included.
  /// Host time spent scheduling, placing transients and planning bindings.
  std::uint64_t planning_nanoseconds = 0;
  /// Host time that the backend spent recording and rebinding, and writing descriptor sets.
  std::uint64_t recording_nanoseconds = 0;

  // For a Device only.
  std::uint64_t shader_modules = 0;
  std::uint64_t cache_bytes_loaded = 0;  ///< Given to the driver from the persistent cache.
};

/// What one of the threads of a device that runs on the host has done since it was opened.
struct WorkerStatistics {
  std::uint64_t busy_nanoseconds = 0;
  std::uint64_t idle_nanoseconds = 0;  ///< Looking for work, or asleep.
  std::uint64_t groups = 0;            ///< Workgroups run.
  std::uint64_t steals = 0;            ///< Times that it took work from another.
  std::uint64_t wake_ups = 0;          ///< Times that it was woken from sleep.
};

}  // namespace halyard
