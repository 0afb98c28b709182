#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/bindable.hpp"

namespace halyard {
namespace detail {
namespace {

Result<> set_up_kernel(KernelState& kernel, const KernelDesc& desc) {
  const ShaderSource source{Stage::compute, &desc.bundle, desc.entry, &desc.raw};
  auto shaders = shader_set_for(*kernel.device, {&source, 1}, desc.constants, desc.subgroup_size,
                                kernel.label);
  HALYARD_TRY(shaders);
  kernel.shaders = std::move(*shaders);
  return kernel.request(nullptr, desc.build);
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Kernel> Device::create_kernel(const KernelDesc& desc) const {
  return with_device(state_, [&]() -> Result<Kernel> {
    auto kernel =
        std::make_shared<KernelState>(Bindable{state_, "kernel", std::string(desc.label)});
    const Result<> done = set_up_kernel(*kernel, desc);
    if (!done) return fail({kernel->name()}, done.error());
    return Internals::wrap<Kernel>(std::move(kernel));
  });
}

std::string_view Kernel::label() const { return state_ ? state_->label : std::string_view(); }

const EntryPoint& Kernel::entry_point() const {
  static const EntryPoint kNothing;
  return state_ ? *state_->shaders->stages.front().entry_point : kNothing;
}

const Variant& Kernel::variant() const {
  static const Variant kNothing;
  return state_ ? *state_->shaders->stages.front().variant : kNothing;
}

const VariantChoice& Kernel::choice() const {
  static const VariantChoice kNothing;
  return state_ ? state_->shaders->stages.front().choice : kNothing;
}

Result<bool> Kernel::poll() const { return Bindable::poll(state_.get(), "Kernel"); }
Result<> Kernel::wait() const { return Bindable::wait(state_.get(), "Kernel"); }

Result<std::vector<CodeStatistic>> Kernel::statistics() const {
  return Bindable::statistics(state_.get(), "Kernel");
}

std::array<std::uint32_t, 3> Kernel::group_size() const {
  return state_ ? state_->pipeline->recipe->group.size : std::array<std::uint32_t, 3>{};
}

}  // namespace halyard
