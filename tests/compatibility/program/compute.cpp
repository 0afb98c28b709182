// Buffers, kernels, graphs and Programs.
#include <algorithm>
#include <chrono>
#include <type_traits>

#include "checks.hpp"

namespace compatibility {
namespace {

using namespace halyard;

void use_buffers(const Device& device) {
  const Buffer buffer = must(device.create_buffer(
      {.label = "host", .size = 32, .data = {}, .intent = Intent::upload, .uninitialized = false}));
  check(buffer.label() == "host" && buffer.size() == 32 && buffer.intent() == Intent::upload);
  const Range half = Range(buffer).slice(16, kRest);
  check(half.offset() == 16 && half.size() == 16 && words_in(device, half) == Words{});
  {
    const MapDesc desc{.offset = 16, .size = 16, .access = Access::write, .timeout = kForever};
    const Mapping mapping = must(buffer.map(desc));
    std::ranges::copy(bytes_of(kInput), mapping.bytes().begin());
    check(fails(device.upload(half, bytes_of(0U)), ErrorCode::in_use));
  }
  const SubmitDesc beside{.queue = Queue::transfer, .profiler = {}};
  const Fence fence = must(device.upload(buffer.slice(16), bytes_of(9U), beside));
  must(fence.wait(std::chrono::minutes(1)));
  check(must(fence.poll()) && words_in(device, half) == Words{9, 2, 3, 4});
  check(buffer.address().has_value() == device.info().has(capability::buffer_address));
}

Kernel use_a_kernel(const Setting& setting) {
  const Constant width{.key = Constant::Key(0), .value = 2};
  const KernelDesc desc{.label = "scaling",
                        .bundle = setting.shaders,
                        .entry = "scale",
                        .constants = {width, {"offset", 1}},
                        .subgroup_size = 0,
                        .build = Build::background,
                        .raw = {}};
  Kernel kernel = must(setting.device.create_kernel(desc));
  must(kernel.wait());
  check(must(kernel.poll()) && kernel.label() == "scaling" && kernel.group_size()[0] == 2);
  check(kernel.entry_point().name == "scale" && kernel.variant().format == "spirv");
  const VariantChoice& choice = kernel.choice();
  check(choice.passed_over.empty() && !choice.reason.empty());
  if (!setting.device.info().has(capability::code_statistics)) {
    check(fails(kernel.statistics(), ErrorCode::unsupported));
    return kernel;
  }
  for (const CodeStatistic& it : must(kernel.statistics())) {
    check(!it.part.empty() && !(it.name + it.description).empty() && it.value >= 0);
  }
  return kernel;
}

/// Where the planner has a choice, any will do.
void check_explanation(const Explanation& plan) {
  check(plan.levels.size() == 3 && !plan.dependencies.empty());
  const Explanation::Level& second = plan.levels[1];
  const Explanation::Dependency why = second.barrier.value_or(Explanation::Dependency{});
  check(second.commands == std::vector{1U} && why.earlier == 0 && why.later == 1);
  check(why.hazard == Explanation::Hazard::read_after_write && why.memory.contains("between"));
  check(why.offset == 0 && why.size == 16);
  const Explanation::Slot& slot = plan.used_slots.at(1);
  check(slot.label == "y");
  const Explanation::Place& place = plan.places.at(0);
  check(place.kernel == "scaling" && place.index == 0 && place.name == "source");
  check(place.kind == BindingKind::storage_buffer && place.variation == Variation::buffer);
  check(place.dispatches == 2 && place.layout == 0 && place.set < 4 && place.binding < 1000);
  static_assert(std::is_same_v<decltype(slot.rebindable), decltype(place.dynamic)>);
  check(plan.layouts == Layouts::canonical);
  check(plan.as_written.barriers == 2 && plan.canonical.barriers == 2 && plan.chosen.barriers == 2);
}

void check_counts(const Counters& it) {
  check(it.dispatches == 2 && it.copies == 1 && it.fills == 0 && it.draws + it.passes == 0);
  check(it.barriers == 2 && it.pipeline_binds > 0 && it.set_binds > 0 && it.push_updates > 0);
  check(it.state_updates + it.transitions == 0 && it.submissions == 2);
  check(it.recordings + it.rebinds > 0 && it.pipeline_layouts == 1 && it.native_pipelines == 1);
  check(it.descriptor_sets > 0 && it.descriptor_writes > 0 && it.allocations > 0);
  check(it.transient_bytes >= 16 && it.planning_nanoseconds + it.recording_nanoseconds > 0);
}

void use_a_program(const Device& device, const Kernel& kernel) {
  Graph graph;
  const Slot x = graph.slot("x", 16);
  const Slot y = graph.slot("y", 16);
  const Range between = graph.transient("between", 16);
  graph.begin_scope("twice");
  graph.dispatch(kernel, {.groups = Groups{2, 1, 1}, .bind = {x, between}, .push = bytes_of(2U)});
  graph.dispatch(kernel, {.groups = {.x = 2, .y = 1, .z = 1},
                          .bind = {between, Binding(y, 0, 16)},
                          .push = bytes_of(10U)});
  graph.end_scope();
  graph.copy(graph.data(bytes_of(7U)), y.slice(12), TransferDesc{.label = "last word"});
  must(graph.validate());

  const ProgramDesc desc{
      .label = "twice", .max_recordings = 2, .layouts = Layouts::canonical, .profiler = {}};
  check_explanation(must(device.explain(graph, desc)));
  const Program program = must(device.compile(graph, desc));
  graph.clear();
  const Buffer result = holding(device, {});
  must(device.submit(program, {SlotBinding(x, holding(device, {})), {y, result}}));
  must(device.submit(program, {{x, holding(device, kInput)}, {y, result}}));
  check(words_in(device, result) == Words{31, 51, 71, 7} && program.label() == "twice");
  check_counts(program.counters());
  check(fails(device.submit(program), ErrorCode::binding_mismatch));
}

void use_a_graph_once(const Device& device, const Kernel& kernel) {
  const Buffer source = holding(device, {});
  const Buffer target = holding(device, {});
  const BindGroupDesc bound{
      .label = "both", .kernel = kernel, .pipeline = {}, .bind = {source, target}};
  const BindGroup group = must(device.create_bind_group(bound));
  Graph first;
  first.fill(source, 5, {.label = "fives"});
  first.dispatch(kernel, DispatchDesc{.label = "half",
                                      .groups = {},
                                      .indirect = holding(device, {1, 1, 1}),
                                      .bind = {},
                                      .bind_group = group,
                                      .push = bytes_of(2U),
                                      .touches = {Touch{.range = source, .access = Access::read}}});
  Graph second = std::move(first);
  first = std::move(second);
  must(device.submit(first));
  must(device.wait_idle());
  check(words_in(device, target) == Words{11, 11, 0, 0});

  first.copy(source, source);
  check(fails(first.validate(), ErrorCode::overlap));
}

}  // namespace

void use_compute(const Setting& setting) {
  use_buffers(setting.device);
  const Kernel kernel = use_a_kernel(setting);
  use_a_program(setting.device, kernel);
  use_a_graph_once(setting.device, kernel);
}

}  // namespace compatibility
