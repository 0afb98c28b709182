#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "halyard/capability.hpp"
#include "plan/layout.hpp"
#include "plan/planner.hpp"
#include "runtime/device/counters.hpp"
#include "runtime/device/destruction.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/device/queues.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/loader/backend.hpp"

namespace halyard::detail {

/// The core of an open device, which every layer above uses: its backend, its queues and its
/// counters. The parts that those layers add are in DeviceImpl. Nothing in either holds a public
/// handle, as handles keep the device alive.
struct DeviceState {
  DeviceState(BackendDevice opened, DeviceInfo described, const DeviceDesc& desc);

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
        (release_idle_memory() || more_will_be_freed)) {
      HALYARD_TRY(queues.wait_idle());
      result = attempt();
    }
    if (result) count({.allocations = 1});
    return result;
  }

  // Those with a `counted` add to it, and to the device's totals.
  Result<Allocation> allocate(const char* label, std::uint64_t size, Intent intent,
                              bool is_staging = false);
  /// Made on first use, and kept for the device's life.
  Result<HalyardLayout*> layout(const plan::Layout& wanted);
  Result<Owned<HalyardGroup>> create_group(HalyardLayout* layout, std::uint32_t set,
                                           std::span<const HalyardDescriptor> descriptors,
                                           std::span<const HalyardResource> resources,
                                           std::span<const HalyardImage> images, Counters& counted);
  Result<> update_group(const HalyardGroupUpdateDesc& desc);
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

  /// The address of the memory that shaders print to, which is made on first use.
  Result<std::uint64_t> print_address();

  void count(const Counters& more);
  Counters totals();

  // In this order, so that each goes before what it needs.
  std::optional<OpenDriverDevice> counted_as_open;
  const BackendDevice backend;
  const DeviceInfo info;
  const plan::Options planning;
  // Those that every draw may ask about, as DeviceInfo::has searches.
  const bool has_first_instance = info.has(capability::first_instance);
  const bool has_texture_views = info.has(capability::texture_views);
  const std::uint64_t staging_size;
  const HalyardProfilingInfo profiling = backend.instance().profiling_of(info.index);
  HostLogs host_logs;
  MemoryLedger ledger;
  PrintLog prints;
  Queues queues;
  Destruction destruction;
  /// Frees memory that is kept only for reuse, and says whether there was any.
  std::function<bool()> release_idle_memory;

 private:
  /// Makes a call that takes HalyardCounters. If it succeeds, they count, with its time and `more`.
  template <class Call>
  auto counting(Counters& counted, Counters more, Call make);

  const bool has_transfer_queue_;
  std::mutex totals_mutex_;
  Counters totals_;
  std::mutex layouts_mutex_;
  std::vector<std::pair<plan::Layout, Owned<HalyardLayout>>> layouts_;
  std::mutex on_demand_mutex_;  ///< For the next two.
  Placeholder placeholder_;
  Allocation print_memory_;
};

}  // namespace halyard::detail
