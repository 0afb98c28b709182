#include "objects/shader_module.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ranges>
#include <utility>

#include "base/chain.hpp"
#include "halyard/capability.hpp"
#include "halyard/names.hpp"

namespace halyard::webgpu {
namespace {

struct ModuleSource {
  std::string_view file;  ///< Its stem keeps an entry point called `main` from being renamed.
  std::string_view code;
  std::vector<compiler::Define> defines{};
};

ModuleSource glsl_source(const WGPUShaderSourceGLSL& glsl) {
  ModuleSource source{.code = text_of(glsl.code)};
  if (glsl.stage == WGPUShaderStage_Vertex) source.file = "main.vert";
  if (glsl.stage == WGPUShaderStage_Fragment) source.file = "main.frag";
  if (glsl.stage == WGPUShaderStage_Compute) source.file = "main.comp";
  require(!source.file.empty(), "GLSL needs exactly one stage, and has {:#x}", glsl.stage);
  for (const WGPUShaderDefine& it : items_of(glsl.defines, glsl.defineCount, "defines")) {
    source.defines.push_back({std::string(text_of(it.name)), std::string(text_of(it.value))});
  }
  return source;
}

ModuleSource source_in(const WGPUChainedStruct* chain) {
  require(chain != nullptr && chain->next == nullptr, "it must have exactly one chained source");
  check_chain(chain, WGPUSType_ShaderSourceWGSL, WGPUSType_ShaderSourceSPIRV,
              WGPUSType_ShaderSourceGLSL);
  if (const auto* wgsl = find_in_chain<WGPUShaderSourceWGSL>(chain, WGPUSType_ShaderSourceWGSL)) {
    return {"main.wgsl", text_of(wgsl->code)};
  }
  if (const auto* glsl = find_in_chain<WGPUShaderSourceGLSL>(chain, WGPUSType_ShaderSourceGLSL)) {
    return glsl_source(*glsl);
  }
  const auto& spirv = *reinterpret_cast<const WGPUShaderSourceSPIRV*>(chain);
  const auto words = items_of(spirv.code, spirv.codeSize, "code");
  return {"main.spv", {reinterpret_cast<const char*>(words.data()), words.size_bytes()}};
}

/// If a module is valid but for a feature that the device lacks, the compiler does not say which.
Error blaming_feature(Error error, const Context& device, const compiler::Source& source) {
  std::vector<compiler::Diagnostic> ignored;
  if (!compiler::check_wgsl(source, {}, ignored)) return error;
  for (const std::string_view barred : device.caps.features.barred_from_shaders()) {
    if (compiler::check_wgsl(source, {&barred, 1}, ignored)) continue;
    error.message = fmt::format("it needs the feature {}, which the device was not created with",
                                feature_that_allows(barred));
    break;
  }
  return error;
}

Result<> compile_module(const Context& device, const ModuleSource& source, ModuleContent& module) {
  if (compiler::language_of(source.file) == compiler::Language::wgsl) {
    auto checked = compiler::check_wgsl(module.source, device.caps.features.barred_from_shaders(),
                                        module.diagnostics);
    if (!checked) return std::unexpected(blaming_feature(checked.error(), device, module.source));
    module.wgsl = *std::move(checked);
    return {};
  }
  compiler::PackDesc desc = pack_desc_for(device, module.source);
  desc.defines = source.defines;
  auto packed = compiler::pack(desc, module.diagnostics);
  if (!packed) return std::unexpected(packed.error());
  module.bundle = must(Bundle::from_bytes(std::move(packed->bytes)));
  return {};
}

/// `all` are EntryPoints or WgslEntryPoints. Without a name, it is the only one of the stage.
const auto& choose_entry_point(const auto& all, Stage stage, std::optional<std::string_view> name) {
  const auto matches = [&](const auto& it) {
    return it.stage == stage && it.name == name.value_or(it.name);
  };
  const auto count = std::ranges::count_if(all, matches);
  if (name && count != 1) {
    fail("it has no {} entry point called '{}'; its entry points are [{}]", to_string(stage), *name,
         fmt::to_string(
             fmt::join(all | std::views::transform([](const auto& it) { return it.name; }), ", ")));
  }
  require(count == 1, "no entry point is named, and it has {} for the {} stage", count,
          to_string(stage));
  return *std::ranges::find_if(all, matches);
}

Constant constant_of(const compiler::Override& it) {
  const char* const end = it.name.data() + it.name.size();
  std::uint32_t id = 0;
  const bool is_id = std::from_chars(it.name.data(), end, id) == std::from_chars_result{end, {}};
  return {is_id ? Constant::Key(id) : Constant::Key(it.name), it.value};
}

StageContent compile_wgsl(const Context& device, const StageRequest& request) {
  const ModuleContent& module = *request.module;
  compiler::PackDesc desc = pack_desc_for(device, module.source);
  desc.sources.front().entry_points = {{.name = request.entry, .overrides = request.constants}};
  desc.wgsl.bounds_checks = module.bounds_checks && !device.caps.waives.bounds_checks;
  desc.wgsl.zero_workgroup_memory = !device.caps.waives.zeroed_workgroup_memory;
  Bundle bundle = must(Bundle::from_bytes(must(compiler::pack(desc)).bytes));
  const EntryPoint& entry = bundle.entry_points().front();
  for (const OverrideInfo& it : entry.overrides) {
    if (!it.id) continue;
    require(std::ranges::count(request.constants, it.name, &compiler::Override::name) == 0,
            "the override '{}' has the @id {}, which must be its key", it.name, *it.id);
  }
  return {std::move(bundle),
          {entry, &choose_entry_point(module.wgsl, request.stage, request.entry)},
          {}};
}

}  // namespace

compiler::PackDesc pack_desc_for(const Context& device, compiler::Source source) {
  return {.sources = {std::move(source)},
          .wgsl = {.robust_buffer_range = device.caps.info.has(capability::robust_buffer_range),
                   .driver_zeroes = device.caps.info.has(capability::zeroed_workgroup_memory)},
          .cache_directory = device.settings.cache.sources,
          .timed_variants = static_cast<bool>(device.profiler)};
}

void ShaderModule::create(const WGPUShaderModuleDescriptor& descriptor, bool bounds_checks) {
  const ModuleSource source = source_in(descriptor.nextInChain);
  Key key;
  key.add(source.file).add(source.code).add(bounds_checks);
  for (const compiler::Define& it : source.defines) key.add(it.name).add(it.value);
  content = device->modules.get(key, [&] {
    auto made = std::make_shared<ModuleContent>();
    made->source = {source.file, std::string(source.code)};
    made->bounds_checks = bounds_checks;
    if (const Result<> done = compile_module(*device, source, *made); !done)
      made->error = done.error();
    return made;
  });
  if (content->error) fail_with(*content->error);
}

StageRequest::StageRequest(const ShaderModule& from, Stage its_stage, WGPUStringView entry_point,
                           std::span<const WGPUConstantEntry> given)
    : module(from.content), stage(its_stage) {
  // A zero-initialised descriptor names none, though to the header that is an empty name.
  const auto wanted =
      entry_point.data == nullptr ? std::nullopt : std::optional(text_of(entry_point));
  entry = within("in", from, [&] {
    return module->bundle ? choose_entry_point(module->bundle.entry_points(), stage, wanted).name
                          : choose_entry_point(module->wgsl, stage, wanted).name;
  });
  for (const WGPUConstantEntry& it : given) {
    require(std::isfinite(it.value), "the constant '{}' is {}", text_of(it.key), it.value);
    constants.push_back({std::string(text_of(it.key)), it.value});
  }
  std::ranges::sort(constants, {}, &compiler::Override::name);
}

void StageRequest::add_to(Key& key) const {
  key.add(module->id, stage, constants.size()).add(entry);
  for (const compiler::Override& it : constants) key.add(it.name).add(it.value);
}

std::shared_ptr<const StageContent> compile_stage(Context& device, const StageRequest& request) {
  Key key;
  request.add_to(key);
  return device.stages.get(key, [&] {
    const Bundle& bundle = request.module->bundle;
    if (!bundle) return std::make_shared<StageContent>(compile_wgsl(device, request));
    const EntryPoint& entry =
        choose_entry_point(bundle.entry_points(), request.stage, request.entry);
    auto made = std::make_shared<StageContent>(bundle, StageInterface(entry, nullptr));
    for (const compiler::Override& it : request.constants)
      made->constants.push_back(constant_of(it));
    return made;
  });
}

}  // namespace halyard::webgpu
