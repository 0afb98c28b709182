#include "runtime/pipeline.hpp"

#include "runtime/device.hpp"

namespace halyard::detail {

Result<HalyardModule*> Module::build(DeviceState& device) {
  const std::scoped_lock lock(mutex_);
  if (handle_) return handle_.get();
  auto handle = device.create_module({.struct_size = sizeof(HalyardModuleDesc),
                                      .format = format_.c_str(),
                                      .code = code_.data(),
                                      .code_size = code_size_,
                                      .native = native_});
  HALYARD_TRY(handle);
  handle_ = std::move(*handle);
  code_ = std::vector<std::uint32_t>();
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
      .layout = recipe.layout_handle,
      .places = abi::array_of(recipe.layout.places),
  });
  HALYARD_TRY(handle);
  handle_ = std::move(*handle);
  return {};
}

}  // namespace halyard::detail
