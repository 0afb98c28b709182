#include "runtime/timing/timed_work.hpp"

#include "runtime/device/device.hpp"

namespace halyard::detail {

Result<> TimedWork::instrument() {
  mode_ = timing_.profiler->mode;
  if (mode_ == ProfileMode::overlap && !timing_.profiler->by_spans) {
    const auto obstacle = use_timed_variants();
    HALYARD_TRY(obstacle);
    if (!obstacle->empty()) {
      mode_ = ProfileMode::isolated;
      note_ = "Some submissions are timed in isolation, as " + *obstacle + ".";
    }
  }
  if (mode_ == ProfileMode::isolated) plan::isolate(work_.emplace(untimed_));
  return {};
}

Result<std::string> TimedWork::use_timed_variants() {
  DeviceState& device = *timing_.profiler->device;
  std::vector<std::shared_ptr<Pipeline>> pipelines = graph_.retained.pipelines;
  for (std::shared_ptr<Pipeline>& pipeline : pipelines) {
    if (pipeline->key) continue;
    const Recipe& recipe = *pipeline->recipe;
    if (!recipe.timed_code) {
      return join({pipeline->name(), " has no timed variant that the device can run"});
    }
    if (plan::timed_push_size(recipe.push_size) >
        plan::canonical_shape({.push_size = recipe.push_size}, device.planning.limits.shape)
            .push_size) {
      return join({"the push constants of ", pipeline->name(), " leave no room for 8 bytes more"});
    }
    pipeline = pipeline->timed();
  }

  std::vector<HalyardSpan> stripes =
      plan::assign_stripes(untimed_, timing_.profiler->shader_clock().seems_narrow);
  const std::uint64_t number = stripes.empty() ? 0 : stripes.back().first + stripes.back().count;
  const std::uint64_t size = ClockBuffer::size_for(number);
  if (size > device.info.limits.max_buffer_size) return "their times would not fit in a buffer";
  stripes_ = std::move(stripes);
  if (number == 0) return "";

  auto clock_buffer = timing_.profiler->clock_buffer_of(size);
  HALYARD_TRY(clock_buffer);
  timing_.clock_buffer = std::move(*clock_buffer);
  plan::push_stripes(stripes_, timing_.clock_buffer->address(), work_.emplace(untimed_));
  pipelines_ = std::move(pipelines);
  return "";
}

Timing TimedWork::finish(plan::Plan& plan) {
  ProfilerState* profiler = timing_.profiler.get();
  if (profiler == nullptr) return {};
  const auto name_kernel = [&](std::uint32_t kernel, std::string_view name) {
    return profiler->kernel_names.of(name, *graph_.retained.pipelines[kernel]->recipe);
  };
  auto timetable = std::make_shared<plan::Timetable>(
      plan::make_timetable(work(),
                           {mode_, profiler->by_spans, profiler->desc.statistics, stripes_,
                            graph_.data_resource, name_kernel},
                           plan));
  timetable->note = std::move(note_);
  timing_.timetable = std::move(timetable);
  return std::move(timing_);
}

Timing time_transfer(std::shared_ptr<ProfilerState> profiler, std::string_view label,
                     HalyardCommand& command) {
  plan::Work work;
  work.commands.push_back(
      {.kind = command.kind, .number = plan::kNone, .label = work.labels.add(label)});
  plan::Plan plan{.commands = {command}, .levels = {{.commands = {0, 1}}}, .origins = {0}};
  auto timetable = std::make_shared<plan::Timetable>(
      plan::make_timetable(work, {profiler->mode, profiler->by_spans}, plan));
  command.measures = plan.commands.front().measures;
  return {std::move(profiler), std::move(timetable)};
}

}  // namespace halyard::detail
