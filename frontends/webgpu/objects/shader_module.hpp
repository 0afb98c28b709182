#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "halyard/bundle.hpp"
#include "halyard/compiler.hpp"
#include "objects/context.hpp"
#include "rules/stage_rules.hpp"

namespace halyard::webgpu {

/// WGSL is only checked here, as its code depends on the values of its overrides. SPIR-V and GLSL
/// are compiled at once.
struct ModuleContent {
  std::uint64_t id = unique_id();
  compiler::Source source{};
  bool bounds_checks = true;
  std::vector<compiler::WgslEntryPoint> wgsl{};
  Bundle bundle{};
  std::vector<compiler::Diagnostic> diagnostics{};
  std::optional<Error> error{};
};

class ShaderModule : public Child {
 public:
  ShaderModule(Context& its_device, std::string_view label)
      : Child(Kind::shader_module, its_device, label) {}

  void create(const WGPUShaderModuleDescriptor& descriptor, bool bounds_checks);

  std::shared_ptr<const ModuleContent> content;  ///< An invalid module may have one too.
};

/// A stage of a pipeline's descriptor, copied so that another thread can compile it.
struct StageRequest {
  /// `state` is a WGPUComputeState, a WGPUVertexState or a WGPUFragmentState.
  StageRequest(const Context& device, Stage its_stage, const auto& state)
      : StageRequest(usable(device, from(state.module), "the shader module"), its_stage,
                     state.entryPoint,
                     items_of(state.constants, state.constantCount, "constants")) {}
  StageRequest(const ShaderModule& from, Stage its_stage, WGPUStringView entry_point,
               std::span<const WGPUConstantEntry> given);

  void add_to(Key& key) const;

  std::shared_ptr<const ModuleContent> module;
  Stage stage;
  std::string entry;
  std::vector<compiler::Override> constants;
};

/// An entry point, compiled with the values of its overrides.
struct StageContent {
  Bundle bundle;
  StageInterface interface;
  std::vector<Constant> constants;  ///< For SPIR-V, whose constants are set by the driver.
};

std::shared_ptr<const StageContent> compile_stage(Context& device, const StageRequest& request);

/// Compiles for this device alone, through the cache on disk.
compiler::PackDesc pack_desc_for(const Context& device, compiler::Source source);

}  // namespace halyard::webgpu
