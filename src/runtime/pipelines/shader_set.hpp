#pragma once

#include <list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "halyard/render_pipeline.hpp"
#include "runtime/pipelines/pipeline.hpp"
#include "runtime/rules/linking.hpp"

namespace halyard::detail {

/// A run of a pipeline's bindings that one bind group supplies.
struct UsedSet {
  std::uint32_t number = 0;  ///< As in the source.
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

/// The stages of a kernel or render pipeline: found, checked, linked and specialised. All that
/// differ only in render state share one, which is what makes each after the first cheap.
struct ShaderSet {
  std::vector<RenderPipeline::Shader> stages;  ///< In the order that they run.
  Linked linked;
  std::shared_ptr<const Recipe> recipe;
  std::vector<BindGroupLayout> layouts;  ///< Explicit ones, in the order of `dynamic_first`.
  std::vector<UsedSet> sets;             ///< Those with a binding that is used, in ascending order.
  UsedSet whole;                         ///< All of the bindings.
  bool has_table = false;                ///< Whether a binding that is used is one.

  // What the entry points are part of.
  std::vector<Bundle> bundles;
  std::list<EntryPoint> raw;
  std::list<std::vector<std::byte>> raw_code;

  /// Null if it has none.
  const EntryPoint* find(Stage stage) const;
  bool has_native_code() const;
};

/// Where one stage's entry point is to come from, as in ShaderDesc.
struct ShaderSource {
  Stage stage{};
  const Bundle* bundle = nullptr;
  std::string_view entry;
  const std::optional<EntryPoint>* raw = nullptr;
};

/// What else tells one ShaderSet from another, as in KernelDesc.
struct ShaderOptions {
  std::span<const Constant> constants;
  std::span<const BindGroupLayout> layouts;
  std::uint32_t subgroup_size = 0;
};

/// An empty `label` becomes the first entry point's name, as soon as that is known.
Result<std::shared_ptr<const ShaderSet>> shader_set_for(Pipelines& pipelines,
                                                        std::span<const ShaderSource> sources,
                                                        const ShaderOptions& options,
                                                        std::string& label);

}  // namespace halyard::detail
