#include "runtime/pipeline.hpp"

#include <cstring>

#include "runtime/device.hpp"

namespace halyard::detail {

Code Code::of(const Variant& variant) {
  Code code{variant.format, std::vector<std::uint32_t>((variant.code.size() + 3) / 4),
            variant.code.size(), variant.binding_sites, variant.native};
  if (code.size > 0) std::memcpy(code.words.data(), variant.code.data(), code.size);
  return code;
}

Result<HalyardModule*> Module::build(DeviceState& device) {
  const std::scoped_lock lock(mutex_);
  if (handle_) return handle_.get();
  auto handle = device.create_module({.struct_size = sizeof(HalyardModuleDesc),
                                      .format = code_.format.c_str(),
                                      .code = code_.words.data(),
                                      .code_size = code_.size,
                                      .native = code_.native});
  HALYARD_TRY(handle);
  handle_ = std::move(*handle);
  return handle_.get();
}

Result<HalyardKernel*> Pipeline::build() {
  const std::scoped_lock lock(building_);
  if (handle_) return handle_.get();
  Result<> created = guarded([&] { return create(); });
  if (created) return built_ = handle_.get();

  const std::scoped_lock failure_lock(failure_mutex_);
  failure_ = std::move(created).error();
  return std::unexpected(*failure_);
}

bool Pipeline::renumberable() const {
  const Code& code = recipe.module->code();
  return code.native == nullptr && (!code.binding_sites.empty() || recipe.seating.sets.empty());
}

Result<bool> Pipeline::poll() {
  if (built() != nullptr) return true;
  const std::scoped_lock lock(failure_mutex_);
  if (failure_) return std::unexpected(*failure_);
  return false;
}

Result<> Pipeline::create() {
  HALYARD_TRY(device_.timeline.check_alive());
  const auto module = recipe.module->build(device_);
  HALYARD_TRY(module);
  const Specialisation& it = recipe.specialisation;
  auto handle = device_.create_kernel({
      .struct_size = sizeof(HalyardKernelDesc),
      .subgroup_size = it.subgroup_size,
      .label = recipe.label.c_str(),
      .module = *module,
      .symbol = recipe.symbol.c_str(),
      .bindings = abi::array_of(it.bindings),
      .constants = abi::array_of(it.constants),
      .push_size = it.push_size,
      .workgroup_memory = it.workgroup_memory,
      .group_size = {it.group_size[0], it.group_size[1], it.group_size[2]},
      .full_subgroups = it.full_subgroups,
      .layout = recipe.layout,
      .places = abi::array_of(recipe.seating.places),
  });
  HALYARD_TRY(handle);
  handle_ = std::move(*handle);
  return {};
}

}  // namespace halyard::detail
