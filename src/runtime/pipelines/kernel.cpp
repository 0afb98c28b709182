#include "runtime/pipelines/bindable.hpp"

namespace halyard {
namespace detail {

Result<> set_up(KernelState& kernel, const KernelDesc& desc, Pipelines& pipelines) {
  kernel.is_unlabelled = desc.label.empty();
  const ShaderSource source{Stage::compute, &desc.bundle, desc.entry, &desc.raw};
  auto shaders = shader_set_for(pipelines, {&source, 1},
                                {desc.constants, desc.layouts, desc.subgroup_size}, kernel.label);
  HALYARD_TRY(shaders);
  kernel.shaders = std::move(*shaders);
  return kernel.request(pipelines, nullptr, desc.build);
}

}  // namespace detail

using namespace detail;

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
