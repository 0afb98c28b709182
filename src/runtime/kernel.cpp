#include "runtime/kernel.hpp"

#include "plan/layout.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"
#include "runtime/specialisation.hpp"

namespace halyard {
namespace detail {
namespace {

std::string_view name_of(const BindingInfo& binding) {
  return binding.names.empty() ? std::string_view() : binding.names.front();
}

Result<> build(KernelState& kernel, const KernelDesc& desc) {
  DeviceState& device = *kernel.device;
  const auto specialised = specialise(*kernel.entry, desc, device.info);
  HALYARD_TRY(specialised);
  const Variant& variant = *specialised->variant;
  kernel.variant = &variant;
  kernel.group_size = specialised->group_size;

  const Limits& limits = device.info.limits;
  const plan::LayoutShape shape = plan::canonical_shape(
      plan::needs_of(*kernel.entry),
      {limits.max_storage_bindings, limits.max_uniform_bindings, limits.max_push_size});
  const auto layout = device.layout(shape);
  HALYARD_TRY(layout);
  kernel.layout = *layout;
  kernel.places = plan::places_of(*kernel.entry, shape);

  const std::vector<std::uint32_t> code = plan::renumber(variant, kernel.places);
  auto handle = device.create_kernel(
      {.struct_size = sizeof(HalyardKernelDesc),
       .subgroup_size = specialised->subgroup_size,
       .label = kernel.label.c_str(),
       .format = variant.format.c_str(),
       .code = code.data(),
       .code_size = variant.code.size(),
       .symbol = variant.symbol.c_str(),
       .constants = abi::array_of(specialised->constants),
       .layout = kernel.layout,
       .places = abi::array_of(kernel.places),
       .group_size = {kernel.group_size[0], kernel.group_size[1], kernel.group_size[2]}});
  HALYARD_TRY(handle);
  kernel.handle = std::move(*handle);
  return {};
}

}  // namespace

Result<> KernelState::check_complete(const List<Binding>& bind) const {
  const std::vector<BindingInfo>& declared = entry->bindings;
  if (bind.size() != declared.size()) {
    return fail(
        ErrorCode::binding_mismatch,
        {name(), " has ", declared.size(), " bindings (",
         listed(declared,
                [](const BindingInfo& b) { return b.names.empty() ? "unnamed" : name_of(b); }),
         "), and is given ", bind.size()});
  }
  for (std::size_t index = 0; index < declared.size(); ++index) {
    if (declared[index].access != Access::none && !Internals::range(bind[index])) {
      return at_binding(index,
                        {ErrorCode::binding_mismatch, "the shader uses it, but it is empty"});
    }
  }
  return {};
}

std::unexpected<Error> KernelState::at_binding(std::size_t index, const Error& error) const {
  return fail({"binding ", index, Name{"", name_of(entry->bindings[index])}, " of ", name()},
              error);
}

}  // namespace detail

using namespace detail;

Result<Kernel> Device::create_kernel(const KernelDesc& desc) const {
  return with_device(state_, [&]() -> Result<Kernel> {
    const auto entry = desc.bundle.find(desc.entry);
    if (!entry) return fail({Name{"kernel", desc.label}}, entry.error());
    auto kernel = std::make_shared<KernelState>(
        KernelState{.device = state_,
                    .label = std::string(desc.label.empty() ? (*entry)->name : desc.label),
                    .bundle = desc.bundle,
                    .entry = *entry});
    if (auto built = build(*kernel, desc); !built) return fail({kernel->name()}, built.error());
    return Internals::wrap<Kernel>(std::move(kernel));
  });
}

std::string_view Kernel::label() const { return state_ ? state_->label : std::string_view(); }

const EntryPoint& Kernel::entry_point() const {
  static const EntryPoint kNothing;
  return state_ ? *state_->entry : kNothing;
}

const Variant& Kernel::variant() const {
  static const Variant kNothing;
  return state_ ? *state_->variant : kNothing;
}

std::array<std::uint32_t, 3> Kernel::group_size() const {
  return state_ ? state_->group_size : std::array<std::uint32_t, 3>{};
}

}  // namespace halyard
