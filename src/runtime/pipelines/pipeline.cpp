#include "runtime/pipelines/pipeline.hpp"

#include <algorithm>
#include <cstring>

#include "plan/instrumentation.hpp"
#include "runtime/pipelines/pipelines.hpp"
#include "runtime/rules/limit_rules.hpp"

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
  const HalyardModuleDesc desc{.struct_size = sizeof(HalyardModuleDesc),
                               .format = code_.format.c_str(),
                               .code = code_.words.data(),
                               .code_size = code_.size,
                               .native = code_.native};
  auto handle = device.create<HalyardModule>(&HalyardBackend::create_module, &desc);
  HALYARD_TRY(handle);
  if (code_.native == nullptr) device.count({.shader_modules = 1});
  handle_ = std::move(*handle);
  return handle_.get();
}

std::uint32_t Recipe::stages() const {
  std::uint32_t all = 0;
  for (const Shader& shader : shaders) all |= shader.stage;
  return all;
}

bool Recipe::renumberable() const {
  const auto is_used = [&](std::uint32_t binding) { return bindings[binding].access != 0; };
  if (plan::has_table(seating.places)) return false;
  return std::ranges::all_of(shaders, [&](const Shader& shader) {
    const Code& code = shader.module->code();
    return code.native == nullptr &&
           (!code.binding_sites.empty() || std::ranges::none_of(shader.bindings, is_used));
  });
}

Result<HalyardKernel*> Pipeline::build() {
  const std::scoped_lock lock(building_);
  if (handle_) return handle_.get();
  auto created = guarded([&] { return create(); });
  if (created) {
    handle_ = std::move(*created);
    return built_ = handle_.get();
  }

  const std::scoped_lock failure_lock(mutex_);
  failure_ = std::move(created).error();
  return std::unexpected(*failure_);
}

Result<bool> Pipeline::poll() {
  if (built() != nullptr) return true;
  const std::scoped_lock lock(mutex_);
  if (failure_) return std::unexpected(*failure_);
  return false;
}

std::shared_ptr<Pipeline> Pipeline::timed() {
  const std::scoped_lock lock(mutex_);
  if (timed_) return timed_;
  Recipe changed = *recipe;
  changed.push_size = plan::timed_push_size(recipe->push_size);
  changed.timed_code = nullptr;
  PipelineTable& table = owner_.table;
  return timed_ = table.pipeline_for(table.recipe_for({*recipe->timed_code}, std::move(changed)),
                                     nullptr, label);
}

Result<std::vector<CodeStatistic>> Pipeline::statistics() {
  HALYARD_TRY(check_has(owner_.device.info, capability::code_statistics, "listing its statistics"));
  if (std::ranges::any_of(recipe->shaders, [](const Recipe::Shader& it) {
        return it.module->code().native != nullptr;
      })) {
    return fail(ErrorCode::unsupported, {"it was made from a native object, which may be gone"});
  }
  const auto compiled = create(true);
  HALYARD_TRY(compiled);
  using Found = Result<std::vector<CodeStatistic>>;
  Found found;
  const auto receive = +[](void* context, const HalyardCodeStatistic* it) {
    Found& all = *static_cast<Found*>(context);
    try {
      if (all) all->push_back({it->part, it->name, it->description, it->value});
    } catch (const std::bad_alloc&) {
      all = out_of_host_memory();
    }
  };
  HALYARD_TRY(
      owner_.device.call(&HalyardProfiling::list_statistics, compiled->get(), receive, &found));
  return found;
}

Result<Owned<HalyardKernel>> Pipeline::create(bool keep_statistics) {
  const HostZone zone(owner_.device.host_logs, ZoneKind::build, label);
  HALYARD_TRY(owner_.device.queues.check_alive());
  std::vector<HalyardShader> shaders;
  for (const Recipe::Shader& shader : recipe->shaders) {
    const auto module = shader.module->build(owner_.device);
    HALYARD_TRY(module);
    shaders.push_back({shader.stage, *module, shader.symbol.c_str(),
                       abi::array_of(shader.constants), abi::array_of(shader.bindings)});
  }
  auto made = create_native(shaders, keep_statistics);
  HALYARD_TRY(made);
  owner_.device.count({.native_pipelines = 1});
  owner_.cache->note_new_pipeline();
  return made;
}

Result<Owned<HalyardKernel>> Pipeline::create_native(std::span<const HalyardShader> shaders,
                                                     bool keep_statistics) {
  if (key) {
    const HalyardRenderPipelineDesc desc{
        .struct_size = sizeof(HalyardRenderPipelineDesc),
        .push_size = recipe->push_size,
        .label = label.c_str(),
        .shaders = abi::array_of(shaders),
        .bindings = abi::array_of(recipe->bindings),
        .dynamic = key->dynamic,
        .state = &key->state,
        .layout = recipe->layout,
        .places = abi::array_of(recipe->seating.places),
        .keep_statistics = keep_statistics,
    };
    return owner_.device.create<HalyardKernel>(&HalyardGraphics::create_render_pipeline, &desc);
  }
  const Workgroup& group = recipe->group;
  const HalyardKernelDesc desc{
      .struct_size = sizeof(HalyardKernelDesc),
      .subgroup_size = group.subgroup_size,
      .label = label.c_str(),
      .module = shaders.front().module,
      .symbol = shaders.front().symbol,
      .bindings = abi::array_of(recipe->bindings),
      .constants = shaders.front().constants,
      .push_size = recipe->push_size,
      .workgroup_memory = group.memory,
      .group_size = {group.size[0], group.size[1], group.size[2]},
      .full_subgroups = group.full_subgroups,
      .layout = recipe->layout,
      .places = abi::array_of(recipe->seating.places),
      .keep_statistics = keep_statistics,
  };
  return owner_.device.create<HalyardKernel>(&HalyardBackend::create_kernel, &desc);
}

}  // namespace halyard::detail
