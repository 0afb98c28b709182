#include "backends/vulkan/recording.hpp"

#include <array>
#include <exception>
#include <mutex>

#include "backends/vulkan/encoder.hpp"
#include "backends/vulkan/texture.hpp"

namespace halyard::vulkan {
namespace {

SetContents contents_of(const HalyardPlan& plan, const HalyardSet& set) {
  return {abi::Items<HalyardDescriptor>(plan.descriptors).slice(set.descriptors), plan.resources,
          graphics_of(plan).images, plan.replayed == 0};
}

void find_arrivals(const HalyardPlan& plan, std::vector<Arrival*>& arrivals) {
  arrivals.clear();
  if (plan.graphics == nullptr) return;
  for (const HalyardResource& resource : abi::Items<HalyardResource>(plan.resources)) {
    Arrival* arrival = resource.texture != nullptr ? from_abi(resource.texture).arrival() : nullptr;
    if (arrival != nullptr) arrivals.push_back(arrival);
  }
}

/// Throws if the part would make the driver take too many sets.
void check_offset_binds(const HalyardPlan& plan, const HalyardPart& part, const SetLimits& limits) {
  std::uint32_t temporary = 0;
  for (const auto& command : abi::Items<HalyardCommand>(plan.commands).slice(part.commands)) {
    for (const HalyardBind& bind : abi::Items<HalyardBind>(plan.binds).slice(command.binds)) {
      if (bind.offsets.count == 0 || ++temporary <= limits.temporary) continue;
      throw Failure(HALYARD_LIMIT_EXCEEDED,
                    "the driver maps memory for each bind with dynamic offsets, and the system's "
                    "vm.max_map_count leaves room for " +
                        std::to_string(limits.temporary) +
                        " in a submission; enable VK_KHR_push_descriptor, or raise that limit");
    }
  }
}

/// Whether it starts in a pass that has occlusion queries, which an earlier part has numbered.
bool continues_queries(const HalyardPlan& plan, const HalyardPart& part) {
  if (part.pass == HALYARD_NO_INDEX) return false;
  const std::uint32_t pass = abi::Items<HalyardCommand>(plan.commands)[part.pass].detail;
  return abi::Items<HalyardPass>(plan.graphics->passes)[pass].occlusion_queries > 0;
}

void add(const HalyardCounters& more, HalyardCounters& total) {
  using C = HalyardCounters;
  for (const auto counter :
       {&C::dispatches, &C::copies, &C::fills, &C::barriers, &C::pipeline_binds, &C::set_binds,
        &C::push_updates, &C::descriptor_sets, &C::descriptor_writes, &C::allocations, &C::draws,
        &C::passes, &C::state_updates, &C::transitions}) {
    total.*counter += more.*counter;
  }
}

}  // namespace

void Encoder::push(const HalyardSet& set, VkPipelineBindPoint point, const Kernel& kernel) const {
  from_abi(abi::Items<HalyardLayout*>(plan.layouts)[set.layout])
      .set(0)
      .push(commands, point, kernel.layout(), contents_of(plan, set), counters);
}

Recording::Recording(Device& device, std::uint32_t queue) : device_(device), queue_(queue) {
  provide_parts(1);
}

void Recording::provide_parts(std::size_t count) {
  while (parts_.size() < count) parts_.push_back(std::make_unique<Part>(device_, queue_));
  commands_.clear();
  for (const auto& part : std::span(parts_).first(count)) commands_.push_back(part->commands());
}

void Recording::record(const HalyardPlan& plan, HalyardCounters& counters) {
  const std::array whole{
      HalyardPart{{0, plan.commands.count}, {0, plan.levels.count}, HALYARD_NO_INDEX}};
  const abi::Items<HalyardPart> parts = plan.parts.count > 0 ? plan.parts : abi::array_of(whole);
  if (const SetLimits& limits = device_.adapter.set_limits) {
    for (const HalyardPart& part : parts) check_offset_binds(plan, part, limits);
  }
  provide_parts(parts.size());
  provide_sets(plan, counters);
  find_arrivals(plan, arrivals_);
  handover_.clear();
  if (measures_) measures_->clear();
  const bool timed = plan.timed != 0 && device_.adapter.has_timestamps(queue_);
  if (timed && !measures_) measures_ = std::make_unique<Measures>(device_);

  const Part::Source source{plan, parts, bound_sets_, handover_, timed ? measures_.get() : nullptr};
  bool in_order = plan.threads == nullptr || parts.size() == 1 || timed;
  for (const HalyardPart& part : parts) in_order |= continues_queries(plan, part);
  if (!in_order) return record_on_threads(source, counters);

  QueryCommands* queries = nullptr;
  for (std::uint32_t index = 0; index < parts.size(); ++index) {
    if (!continues_queries(plan, parts[index])) queries = &parts_[index]->own_queries;
    parts_[index]->record(source, index, *queries, counters);
  }
}

void Recording::record_on_threads(const Part::Source& source, HalyardCounters& counters) {
  std::mutex mutex;
  std::exception_ptr failure;
  auto task = [&](std::uint32_t index) noexcept {
    try {
      HalyardCounters own{};
      parts_[index]->record(source, index, parts_[index]->own_queries, own);
      const std::scoped_lock lock(mutex);
      add(own, counters);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  };
  const HalyardThreads& threads = *source.plan.threads;
  threads.run(
      threads.context, source.parts.size(),
      [](void* argument, std::uint32_t index) { (*static_cast<decltype(task)*>(argument))(index); },
      &task);
  if (failure) std::rethrow_exception(failure);
}

void Recording::rebind(const HalyardRebindDesc& desc, HalyardCounters& counters) {
  const HalyardPlan& plan = *desc.plan;
  for (const std::uint32_t set : abi::Items<std::uint32_t>(desc.sets)) {
    own_sets_[set].rewrite_late(contents_of(plan, abi::Items<HalyardSet>(plan.sets)[set]),
                                counters);
  }
}

void Recording::provide_sets(const HalyardPlan& plan, HalyardCounters& counters) {
  const abi::Items<HalyardSet> sets = plan.sets;
  own_sets_.clear();
  for (const HalyardSet& set : sets) {
    SetPool& pool = from_abi(abi::Items<HalyardLayout*>(plan.layouts)[set.layout]).set(set.set);
    if (set.group != HALYARD_NO_INDEX || pool.is_pushed()) {
      own_sets_.emplace_back();
    } else {
      own_sets_.emplace_back(pool, contents_of(plan, set), counters);
    }
  }

  bound_sets_.clear();
  for (const std::uint32_t index : abi::Items<std::uint32_t>(plan.bound_sets)) {
    const std::uint32_t group = sets[index].group;
    const Set& set = group == HALYARD_NO_INDEX
                         ? own_sets_[index]
                         : from_abi(abi::Items<HalyardGroup*>(plan.groups)[group]);
    bound_sets_.push_back(set.handle());
  }
}

}  // namespace halyard::vulkan
