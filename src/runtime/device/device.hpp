#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "halyard/capability.hpp"
#include "plan/layout.hpp"
#include "plan/planner.hpp"
#include "runtime/device/counters.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/device/queues.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/loader/backend.hpp"
#include "runtime/pipelines/compile_threads.hpp"
#include "runtime/pipelines/pipeline_cache.hpp"
#include "runtime/pipelines/pipeline_table.hpp"
#include "runtime/pipelines/shader_set.hpp"
#include "runtime/submit/workspace.hpp"

namespace halyard::detail {

/// An open device, and the counted, owned forms of its backend's calls. Nothing in it refers to a
/// public handle, as those keep it alive.
struct DeviceState {
  DeviceState(BackendDevice opened, DeviceInfo described,
              std::unique_ptr<PipelineCache> pipeline_cache, const DeviceDesc& desc);
  ~DeviceState();

  /// Does all that closing does but destroy things, and leaves the device lost.
  void shut_down();

  /// The backend's queue that runs work submitted to `queue`.
  Result<std::uint32_t> backend_queue(Queue queue) const;
  plan::Options planning_with(Layouts layouts, std::uint32_t recordings) const;
  /// For a buffer or a texture. No two devices give the same, as a graph knows them by it alone.
  static std::uint64_t next_memory_id();
  Result<> check_graphics() const;

  /// As BackendDevice::call, but it notices a lost device.
  template <class Entry, class... Arguments>
  Result<> call(Entry entry, Arguments... arguments) {
    return queues.watch(backend.call(entry, arguments...));
  }
  template <class Object, class Entry, class Desc, class... More>
  Result<Owned<Object>> create(Entry entry, Desc desc, More... more) {
    Object* object = nullptr;
    HALYARD_TRY(call(entry, desc, &object, more...));
    return Owned<Object>(object, Retire(queues));
  }
  /// Counts an allocation. If memory runs out, it frees what it can and tries again.
  template <class Attempt>
  Result<> finding_memory(Attempt attempt) {
    const bool more_will_be_freed = queues.collect();
    Result<> result = attempt();
    if (!result && result.error().code == ErrorCode::out_of_memory &&
        (workspaces.release_idle_transients() || more_will_be_freed)) {
      HALYARD_TRY(queues.wait_idle());
      result = attempt();
    }
    if (result) count({.allocations = 1});
    return result;
  }

  // Those with a `counted` add to it, and to the device's totals.
  Result<Allocation> allocate(const char* label, std::uint64_t size, Intent intent);
  /// Made on first use, and kept for the device's life.
  Result<HalyardLayout*> layout(const plan::Layout& wanted);
  Result<Owned<HalyardModule>> create_module(const HalyardModuleDesc& desc);
  Result<Owned<HalyardKernel>> create_pipeline(const HalyardKernelDesc& desc);
  Result<Owned<HalyardKernel>> create_pipeline(const HalyardRenderPipelineDesc& desc);
  Result<Owned<HalyardGroup>> create_group(HalyardLayout* layout, std::uint32_t set,
                                           std::span<const HalyardDescriptor> descriptors,
                                           const BackendObjects& tables, Counters& counted);
  Result<Owned<HalyardRecording>> create_recording(std::uint32_t queue);
  Result<> record(HalyardRecording* recording, const HalyardPlan& plan, Counters& counted);
  Result<> rebind(HalyardRecording* recording, const HalyardRebindDesc& desc, Counters& counted);
  void make_plan(const plan::Work& work, const plan::Options& options, plan::Scratch& scratch,
                 plan::Plan& plan, Counters& counted);

  /// What shaders are given in place of a range of no bytes. It takes part in no hazard.
  struct Placeholder {
    std::uint64_t id = next_memory_id();
    /// Zero where the backend can bind that. Otherwise one byte, which is too few for an element.
    std::uint64_t bound_size = 0;
    Allocation memory;
  };
  /// Made on first use, and kept for the device's life.
  Result<const Placeholder*> placeholder();

  void count(const Counters& more);
  Counters totals();

  // In this order, so that each goes before what it needs.
  std::optional<OpenDriverDevice> counted_as_open;
  const BackendDevice backend;
  const DeviceInfo info;
  const plan::Options planning;
  const plan::StateSharing sharing;
  // Those that every draw may ask about, as DeviceInfo::has searches.
  const bool has_first_instance = info.has(capability::first_instance);
  const bool has_texture_views = info.has(capability::texture_views);
  const std::uint64_t staging_size;
  const std::unique_ptr<PipelineCache> cache;
  const HalyardProfilingInfo profiling = backend.instance().profiling_of(info.index);
  HostLogs host_logs;
  MemoryLedger ledger;
  Queues queues;
  std::mutex handing_over;  ///< For each TextureState::absence. It is taken before any other lock.

 private:
  /// Stops the build threads, and saves the pipeline cache.
  void finish_building();
  Result<Owned<HalyardKernel>> count_pipeline(Result<Owned<HalyardKernel>> made);
  /// Makes a call that takes HalyardCounters. If it succeeds, they count, with its time and `more`.
  template <class Call>
  auto counting(Counters& counted, Counters more, Call make);

  const bool has_transfer_queue_;
  std::mutex totals_mutex_;
  Counters totals_;
  std::mutex layouts_mutex_;
  std::vector<std::pair<plan::Layout, Owned<HalyardLayout>>> layouts_;
  std::mutex placeholder_mutex_;
  Placeholder placeholder_;

 public:
  WorkspacePool workspaces;
  PipelineTable pipelines;
  WeakTable<const ShaderSet> shader_sets;
  WeakTable<HalyardSampler> samplers;
  WeakTable<BufferState> addressed_buffers;
  CompileThreads builder;
};

/// Runs the body of a Device's method, if the handle has a device and it is not lost.
template <class Call>
auto with_device(const std::shared_ptr<DeviceState>& device, Call call) {
  return guarded([&]() -> decltype(call()) {
    if (!device) return empty_handle("Device");
    HALYARD_TRY(device->queues.check_alive());
    return call();
  });
}

}  // namespace halyard::detail
