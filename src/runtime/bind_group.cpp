#include "runtime/bind_group.hpp"

#include "runtime/device.hpp"
#include "runtime/internals.hpp"

namespace halyard {
namespace detail {
namespace {

Result<BindGroupState::Entry> entry_for(const Binding& binding, const BindingInfo& declared,
                                        const DeviceState& device) {
  const Range& range = Internals::range(binding);
  if (!range) return {};
  const auto buffer = buffer_of(range, device);
  HALYARD_TRY(buffer);
  if (declared.access == Access::none) return {};
  const auto touched = check_binding(binding, declared, device.info.limits, (*buffer)->name());
  HALYARD_TRY(touched);
  return BindGroupState::Entry{(*buffer)->id, (*buffer)->memory.buffer.get(), range.offset(),
                               range.size(), *touched};
}

Result<> write_set(BindGroupState& group, std::uint32_t set, DeviceState& device) {
  std::vector<HalyardDescriptor> descriptors;
  std::vector<HalyardResource> resources;
  for (std::size_t index = 0; index < group.entries.size(); ++index) {
    const BindGroupState::Entry& entry = group.entries[index];
    const HalyardPlace& place = group.kernel->seating().places[index];
    if (entry.buffer == nullptr || place.set != set) continue;
    descriptors.push_back({place.binding, {plan::count(resources), entry.offset, entry.size}});
    resources.push_back({.buffer = entry.buffer});
  }
  Counters counted;
  auto handle = device.create_group(group.kernel->pipeline->recipe.layout, set, descriptors,
                                    resources, counted);
  HALYARD_TRY(handle);
  group.handles.push_back(std::move(*handle));
  return {};
}

Result<> build(BindGroupState& group, const List<Binding>& bind, DeviceState& device) {
  if (!group.kernel) return empty_handle("Kernel");
  const KernelState& kernel = *group.kernel;
  if (kernel.device.get() != &device) return other_device(kernel.name());
  HALYARD_TRY(kernel.check_complete(bind));

  group.entries.reserve(bind.size());
  for (std::size_t index = 0; index < bind.size(); ++index) {
    const auto entry = entry_for(bind[index], kernel.entry->bindings[index], device);
    if (!entry) return kernel.at_binding(index, entry.error());
    group.entries.push_back(*entry);
    if (entry->buffer != nullptr)
      group.buffers.push_back(Internals::buffer(Internals::range(bind[index])));
  }
  if (!device.planning.sets) return {};
  for (const std::uint32_t set : kernel.seating().sets) HALYARD_TRY(write_set(group, set, device));
  return {};
}

}  // namespace

Result<> BindGroupState::check_serves(const KernelState& other) const {
  if (&other == kernel.get()) return {};
  if (other.device != kernel->device) return other_device(name());
  if (other.pipeline->recipe.layout != kernel->pipeline->recipe.layout ||
      !plan::same_places(other.seating().places, kernel->seating().places)) {
    return fail(ErrorCode::binding_mismatch,
                {name(), " was made for ", kernel->name(), ", and ", other.name(),
                 " does not use the same kinds of binding in the same places"});
  }
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Entry& entry = entries[index];
    if (entry.buffer == nullptr) continue;
    const auto fits = check_min_size(entry.size, other.entry->bindings[index], name());
    if (!fits) return other.at_binding(index, fits.error());
  }
  return {};
}

}  // namespace detail

using namespace detail;

Result<BindGroup> Device::create_bind_group(const BindGroupDesc& desc) const {
  return with_device(state_, [&]() -> Result<BindGroup> {
    auto group = std::make_shared<BindGroupState>(
        BindGroupState{.kernel = Internals::state(desc.kernel), .label = std::string(desc.label)});
    if (auto built = build(*group, desc.bind, *state_); !built) {
      return fail({group->name()}, built.error());
    }
    return Internals::wrap<BindGroup>(std::move(group));
  });
}

}  // namespace halyard
