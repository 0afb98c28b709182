#include "runtime/device.hpp"

#include <algorithm>
#include <array>
#include <chrono>

#include "runtime/limit_rules.hpp"

namespace halyard {
namespace detail {
namespace {

struct CounterRow {
  std::uint64_t Counters::* counter;
  std::uint64_t HalyardCounters::* from_backend = nullptr;
};

constexpr std::array<CounterRow, 24> kCounters{{
    {&Counters::draws, &HalyardCounters::draws},
    {&Counters::passes, &HalyardCounters::passes},
    {&Counters::state_updates, &HalyardCounters::state_updates},
    {&Counters::transitions, &HalyardCounters::transitions},
    {&Counters::dispatches, &HalyardCounters::dispatches},
    {&Counters::copies, &HalyardCounters::copies},
    {&Counters::fills, &HalyardCounters::fills},
    {&Counters::barriers, &HalyardCounters::barriers},
    {&Counters::pipeline_binds, &HalyardCounters::pipeline_binds},
    {&Counters::set_binds, &HalyardCounters::set_binds},
    {&Counters::push_updates, &HalyardCounters::push_updates},
    {&Counters::submissions},
    {&Counters::recordings},
    {&Counters::rebinds},
    {&Counters::pipeline_layouts},
    {&Counters::native_pipelines},
    {&Counters::descriptor_sets, &HalyardCounters::descriptor_sets},
    {&Counters::descriptor_writes, &HalyardCounters::descriptor_writes},
    {&Counters::allocations, &HalyardCounters::allocations},
    {&Counters::transient_bytes},
    {&Counters::planning_nanoseconds},
    {&Counters::recording_nanoseconds},
    {&Counters::shader_modules},
    {&Counters::cache_bytes_loaded},
}};
static_assert(sizeof(Counters) == kCounters.size() * sizeof(std::uint64_t));

Counters counters_of(const HalyardCounters& made) {
  Counters counters;
  for (const auto& [counter, from_backend] : kCounters) {
    if (from_backend != nullptr) counters.*counter = made.*from_backend;
  }
  return counters;
}

using Clock = std::chrono::steady_clock;

std::uint64_t nanoseconds_since(Clock::time_point start) {
  return static_cast<std::uint64_t>(std::chrono::nanoseconds(Clock::now() - start).count());
}

plan::Options planning_for(const Limits& limits, const HalyardDeviceInfo& device,
                           const DeviceDesc& desc) {
  const auto enabled = [&](const char* name) {
    return std::ranges::count(desc.disable, name) == 0;
  };
  // Indirect counts need 4, and the largest texels 16.
  const std::uint64_t alignment = std::max(
      {limits.storage_alignment, limits.uniform_alignment, limits.max_texture_size > 0 ? 16U : 4U});
  const std::uint64_t largest = std::min(limits.max_buffer_size, plan::HeapLimits::kLargest);
  return {.reorder = enabled("reorder"),
          .sets = (device.plan_parts & HALYARD_PLAN_SETS) != 0,
          .dependencies = (device.plan_parts & HALYARD_PLAN_DEPENDENCIES) != 0,
          .rebinds = enabled("update-after-bind") ? device.rebinds : 0,
          .layouts = enabled("planner") ? Layouts::planned : Layouts::canonical,
          .limits = {.shape = {limits.max_storage_bindings, limits.max_uniform_bindings,
                               limits.max_push_size, limits.max_sampled_textures,
                               limits.max_samplers, limits.max_storage_textures},
                     .sets = limits.max_sets,
                     .dynamic_storage = limits.max_dynamic_storage_bindings,
                     .dynamic_uniform = limits.max_dynamic_uniform_bindings},
          .heaps = {.alignment = alignment, .max_size = largest - (largest % alignment)}};
}

}  // namespace

Counters& operator+=(Counters& total, const Counters& more) {
  for (const CounterRow& row : kCounters) total.*row.counter += more.*row.counter;
  return total;
}

DeviceState::DeviceState(BackendDevice opened, DeviceInfo described,
                         std::unique_ptr<PipelineCache> pipeline_cache, const DeviceDesc& desc)
    : backend(std::move(opened)),
      info(std::move(described)),
      planning(planning_for(info.limits, backend.instance().devices()[info.index], desc)),
      sharing(info),
      staging_size(std::min(desc.staging_size, info.limits.max_buffer_size)),
      cache(std::move(pipeline_cache)),
      timeline(backend, host_logs),
      has_transfer_queue_(info.has(capability::transfer_queue)),
      workspaces(*this),
      pipelines(*this),
      builder(desc.build_threads, cache->is_warm()) {}

DeviceState::~DeviceState() {
  builder.stop();
  const Result<> saved = guarded(
      [&]() -> Result<> { return timeline.check_alive() ? cache->save(backend) : Result<>(); });
  if (!saved) backend.instance().tell(Severity::warning, saved.error().message);
}

Result<std::uint32_t> DeviceState::backend_queue(Queue queue) const {
  switch (queue) {
    case Queue::main: return HALYARD_QUEUE_MAIN;
    case Queue::transfer: return has_transfer_queue_ ? HALYARD_QUEUE_TRANSFER : HALYARD_QUEUE_MAIN;
  }
  return fail(ErrorCode::invalid_argument, {"there is no queue ", std::to_underlying(queue)});
}

Result<> DeviceState::check_graphics() const {
  return info.formats.empty() ? check_has(info, capability::graphics, "it") : Result<>();
}

Result<Allocation> DeviceState::allocate(const char* label, std::uint64_t size, Intent intent) {
  const HalyardBufferDesc desc{.struct_size = sizeof(HalyardBufferDesc),
                               .intent = std::to_underlying(intent),
                               .label = label,
                               .size = size};
  HalyardBufferInfo made{.struct_size = sizeof(HalyardBufferInfo)};
  const Result<> result =
      finding_memory([&] { return call(&HalyardBackend::create_buffer, &desc, &made); });
  if (!result) {
    return fail({"allocating ", size, " bytes for ", Name{"buffer", label}}, result.error());
  }
  Allocation allocation{Owned<HalyardBuffer>(made.buffer, Retire(timeline)), size,
                        static_cast<std::byte*>(made.mapped), made.address};
  allocation.entry = ledger.add(made.heap, label, size);
  if (intent == Intent::device || made.mapped != nullptr) return allocation;
  return fail(ErrorCode::driver_failure,
              {"the backend ", info.backend, " did not map ", Name{"buffer", label}});
}

template <class Call>
auto DeviceState::counting(Counters& counted, Counters more, Call make) {
  HalyardCounters made{.struct_size = sizeof(HalyardCounters)};
  const Clock::time_point start = Clock::now();
  auto result = make(&made);
  if (!result) return result;
  more.recording_nanoseconds = nanoseconds_since(start);
  more += counters_of(made);
  counted += more;
  count(more);
  return result;
}

Result<HalyardLayout*> DeviceState::layout(const plan::Layout& wanted) {
  if (!planning.sets) return nullptr;
  const std::scoped_lock lock(layouts_mutex_);
  for (const auto& [known, layout] : layouts_) {
    if (plan::same_layout(known, wanted)) return layout.get();
  }
  const HalyardLayoutDesc desc{.struct_size = sizeof(HalyardLayoutDesc),
                               .push_size = wanted.push_size,
                               .places = abi::array_of(wanted.places),
                               .stages = wanted.stages};
  auto layout = create<HalyardLayout>(&HalyardBackend::create_layout, &desc);
  HALYARD_TRY(layout);
  count({.pipeline_layouts = 1});
  return layouts_.emplace_back(wanted, std::move(*layout)).second.get();
}

Result<Owned<HalyardModule>> DeviceState::create_module(const HalyardModuleDesc& desc) {
  auto module = create<HalyardModule>(&HalyardBackend::create_module, &desc);
  if (module && desc.native == nullptr) count({.shader_modules = 1});
  return module;
}

Result<Owned<HalyardKernel>> DeviceState::create_pipeline(const HalyardKernelDesc& desc) {
  return count_pipeline(create<HalyardKernel>(&HalyardBackend::create_kernel, &desc));
}

Result<Owned<HalyardKernel>> DeviceState::create_pipeline(const HalyardRenderPipelineDesc& desc) {
  return count_pipeline(create<HalyardKernel>(&HalyardGraphics::create_render_pipeline, &desc));
}

Result<Owned<HalyardKernel>> DeviceState::count_pipeline(Result<Owned<HalyardKernel>> made) {
  HALYARD_TRY(made);
  count({.native_pipelines = 1});
  cache->note_new_pipeline();
  return made;
}

Result<Owned<HalyardGroup>> DeviceState::create_group(
    HalyardLayout* layout, std::uint32_t set, std::span<const HalyardDescriptor> descriptors,
    const Tables& tables, Counters& counted) {
  const HalyardGroupDesc desc{.struct_size = sizeof(HalyardGroupDesc),
                              .set = set,
                              .layout = layout,
                              .descriptors = abi::array_of(descriptors),
                              .resources = abi::array_of(tables.resources),
                              .images = abi::array_of(tables.images)};
  return counting(counted, {}, [&](HalyardCounters* made) {
    return create<HalyardGroup>(&HalyardBackend::create_group, &desc, made);
  });
}

Result<Owned<HalyardRecording>> DeviceState::create_recording(std::uint32_t queue) {
  auto recording = create<HalyardRecording>(&HalyardBackend::create_recording, queue);
  if (recording) count({.allocations = 1});
  return recording;
}

Result<> DeviceState::record(HalyardRecording* recording, const HalyardPlan& plan,
                             Counters& counted) {
  return counting(counted, {.recordings = 1}, [&](HalyardCounters* made) {
    return call(&HalyardBackend::record, recording, &plan, made);
  });
}

Result<> DeviceState::rebind(HalyardRecording* recording, const HalyardRebindDesc& desc,
                             Counters& counted) {
  return counting(counted, {.rebinds = 1}, [&](HalyardCounters* made) {
    return call(&HalyardBackend::rebind, recording, &desc, made);
  });
}

plan::Options DeviceState::planning_with(Layouts layouts) const {
  plan::Options options = planning;
  if (layouts != Layouts::planned) options.layouts = layouts;
  return options;
}

void DeviceState::make_plan(const plan::Work& work, Layouts layouts, plan::Scratch& scratch,
                            plan::Plan& plan, Counters& counted) {
  const Clock::time_point start = Clock::now();
  plan::make_plan(work, planning_with(layouts), scratch, plan);
  const Counters more{.planning_nanoseconds = nanoseconds_since(start)};
  counted += more;
  count(more);
}

void DeviceState::count(const Counters& more) {
  const std::scoped_lock lock(totals_mutex_);
  totals_ += more;
}

Counters DeviceState::totals() {
  const std::scoped_lock lock(totals_mutex_);
  Counters totals = totals_;
  for (std::uint32_t queue = 0; queue < HALYARD_QUEUE_COUNT; ++queue) {
    totals.submissions += timeline.last_submitted(queue).value;
  }
  return totals;
}

}  // namespace detail

const DeviceInfo& Device::info() const {
  static const DeviceInfo kNothing;
  return state_ ? state_->info : kNothing;
}

Counters Device::counters() const { return state_ ? state_->totals() : Counters{}; }

Result<std::vector<MemoryHeap>> Device::memory() const {
  return with_device(state_, [&]() -> Result<std::vector<MemoryHeap>> {
    state_->timeline.collect();
    const detail::BackendDevice& backend = state_->backend;
    std::vector<MemoryHeap> heaps;
    for (std::uint32_t index = 0;; ++index) {
      HalyardHeap heap{.struct_size = sizeof(HalyardHeap)};
      if (backend.table().query_heap(backend.handle(), index, &heap) == 0) return heaps;
      heaps.push_back(
          {heap.device_local != 0, heap.size, heap.budget, heap.usage, heap.buffer_bytes});
    }
  });
}

Result<std::vector<MemoryUse>> Device::memory_by_label() const {
  return with_device(state_,
                     [&]() -> Result<std::vector<MemoryUse>> { return state_->ledger.totals(); });
}

Result<std::vector<WorkerStatistics>> Device::workers() const {
  return with_device(state_, [&]() -> Result<std::vector<WorkerStatistics>> {
    const auto query = state_->backend.table().query_worker;
    std::vector<WorkerStatistics> workers;
    for (std::uint32_t index = 0;; ++index) {
      HalyardWorker it{.struct_size = sizeof(HalyardWorker)};
      if (query == nullptr || query(state_->backend.handle(), index, &it) == 0) return workers;
      workers.push_back({it.busy_ns, it.idle_ns, it.groups, it.steals, it.wake_ups});
    }
  });
}

Result<> Device::wait_idle() const {
  return with_device(state_, [&] { return state_->timeline.wait_idle(); });
}

Result<> Device::save_cache() const {
  return with_device(state_,
                     [&] { return state_->timeline.watch(state_->cache->save(state_->backend)); });
}

Result<void*> Device::native(std::string_view name) const {
  return with_device(state_, [&]() -> Result<void*> {
    const auto find = state_->backend.table().native;
    void* object =
        find != nullptr ? find(state_->backend.handle(), std::string(name).c_str()) : nullptr;
    if (object != nullptr) return object;
    return detail::fail(ErrorCode::not_found, {"the backend ", state_->info.backend, " has no ",
                                               detail::Name{"native object", name}});
  });
}

Result<bool> Fence::poll() const {
  if (!device_) return true;
  return detail::guarded([&] { return device_->timeline.poll({queue_, value_}); });
}

Result<> Fence::wait(std::chrono::nanoseconds timeout) const {
  if (!device_) return {};
  return detail::guarded([&] { return device_->timeline.wait({queue_, value_}, timeout); });
}

}  // namespace halyard
