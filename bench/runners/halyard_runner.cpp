#include "runners/halyard_runner.hpp"

#include <utility>

#include "halyard/capability.hpp"
#include "halyard/cpu.hpp"
#include "must.hpp"

namespace halyard::bench {
namespace {

std::vector<Binding> bindings_of(const Step& step, const std::vector<Range>& ranges) {
  std::vector<Binding> bindings;
  bindings.reserve(step.bind.size());
  for (const BufferId buffer : step.bind) bindings.emplace_back(ranges[buffer]);
  return bindings;
}

class HalyardJob : public Job {
 public:
  HalyardJob(Device device, const Workload& workload)
      : device_(std::move(device)), resources_(device_, workload) {}

  bool poll() override { return must(done_.poll()); }
  void wait() override { must(done_.wait()); }
  void read(BufferId buffer, std::span<std::uint32_t> words) override {
    must(device_.read(resources_.ranges()[buffer], std::as_writable_bytes(words)));
  }

 protected:
  Device device_;
  Resources resources_;
  Fence done_;
};

class ReplayJob final : public HalyardJob {
 public:
  ReplayJob(const Device& device, const Workload& workload) : HalyardJob(device, workload) {
    Graph graph;
    const std::vector<Slot> slots = resources_.record(graph);
    program_ = must(device_.compile(graph, {.label = workload.name}));
    for (const std::vector<BufferId>& buffers : workload.slot_sets) {
      std::vector<SlotBinding>& bindings = slot_sets_.emplace_back();
      for (std::size_t i = 0; i < slots.size(); ++i) {
        bindings.emplace_back(slots[i], resources_.ranges()[buffers[i]]);
      }
    }
  }

  void submit(std::size_t slot_set) override {
    done_ = must(device_.submit(program_, slot_sets_[slot_set]));
  }

 private:
  Program program_;
  std::vector<std::vector<SlotBinding>> slot_sets_;
};

class OneShotJob final : public HalyardJob {
 public:
  OneShotJob(const Device& device, const Workload& workload)
      : HalyardJob(device, workload), steps_(workload.steps) {
    if (workload.reuse == Reuse::nothing) return;
    for (const Step& step : steps_) {
      const std::vector<Binding> bindings = bindings_of(step, resources_.ranges());
      groups_.push_back(
          must(device_.create_bind_group({.kernel = resources_.kernel(step), .bind = bindings})));
    }
  }

  void submit(std::size_t /*slot_set*/) override {
    graph_.clear();
    for (std::size_t i = 0; i < steps_.size(); ++i) {
      const Step& step = steps_[i];
      if (groups_.empty()) {
        bindings_.clear();
        for (const BufferId buffer : step.bind) bindings_.emplace_back(resources_.ranges()[buffer]);
        graph_.dispatch(resources_.kernel(step), {.groups = {step.groups}, .bind = bindings_});
      } else {
        graph_.dispatch(resources_.kernel(step),
                        {.groups = {step.groups}, .bind_group = groups_[i]});
      }
    }
    done_ = must(device_.submit(graph_));
  }

 private:
  std::span<const Step> steps_;
  std::vector<BindGroup> groups_;
  std::vector<Binding> bindings_;
  Graph graph_;
};

class HalyardRunner final : public Runner {
 public:
  explicit HalyardRunner(Device device) : device_(std::move(device)) {}

  std::string_view name() const override { return "Halyard"; }
  std::unique_ptr<Job> load(const Workload& workload) override {
    if (workload.reuse >= Reuse::bindings) return std::make_unique<OneShotJob>(device_, workload);
    return std::make_unique<ReplayJob>(device_, workload);
  }

 private:
  Device device_;
};

}  // namespace

Kernel create_kernel(const Device& device, const KernelSpec& spec) {
  KernelDesc desc{.bundle = spec.shader.bundle};
  if (spec.native != nullptr && device.info().has(capability::host_code)) {
    EntryPoint entry = spec.shader.entry_point();
    entry.variants = {cpu::variant_of(spec.native)};
    desc = {.raw = std::move(entry)};
  }
  for (const auto& [name, value] : spec.constants) desc.constants.push_back({name, value});
  return must(device.create_kernel(desc));
}

Resources::Resources(const Device& device, const Workload& workload) : workload_(workload) {
  for (const KernelSpec& spec : workload.kernels) kernels_.push_back(create_kernel(device, spec));

  const std::uint64_t alignment = device.info().limits.storage_alignment;
  const auto room_in_arena = [&](const BufferSpec& spec) -> std::uint64_t {
    if (spec.placement != Placement::arena) return 0;
    return (spec.size + alignment - 1) / alignment * alignment;
  };
  std::uint64_t arena_size = 0;
  for (const BufferSpec& spec : workload.buffers) arena_size += room_in_arena(spec);
  Range arena;
  if (arena_size != 0) arena = must(device.create_buffer({.label = "arena", .size = arena_size}));

  std::uint64_t offset = 0;
  for (const BufferSpec& spec : workload.buffers) {
    Range& range = ranges_.emplace_back();
    if (spec.placement == Placement::own_buffer) {
      range = must(device.create_buffer({.size = spec.size, .data = bytes_of(spec.contents)}));
    } else if (spec.placement == Placement::arena) {
      range = arena.slice(std::exchange(offset, offset + room_in_arena(spec)), spec.size);
    }
  }
  must(device.wait_idle());
}

std::vector<Slot> Resources::record(Graph& graph) const {
  std::vector<Range> ranges = ranges_;
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    if (!ranges[i]) ranges[i] = graph.transient("transient", workload_.buffers[i].size);
  }
  std::vector<Slot> slots;
  for (const BufferId buffer : workload_.slot_sets.front()) {
    ranges[buffer] = slots.emplace_back(graph.slot("slot", workload_.buffers[buffer].size));
  }
  for (const Step& step : workload_.steps) {
    const std::vector<Binding> bindings = bindings_of(step, ranges);
    graph.dispatch(kernel(step), {.groups = {step.groups}, .bind = bindings});
  }
  return slots;
}

std::unique_ptr<Runner> open_halyard_runner(Device device) {
  return std::make_unique<HalyardRunner>(std::move(device));
}

}  // namespace halyard::bench
