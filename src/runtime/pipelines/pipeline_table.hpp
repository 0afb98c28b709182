#pragma once

#include <memory>
#include <vector>

#include "runtime/handles/weak_table.hpp"
#include "runtime/pipelines/pipeline.hpp"

namespace halyard::detail {

/// Finds the modules, recipes and pipelines that something still holds, by all that affects them.
class PipelineTable {
 public:
  explicit PipelineTable(Pipelines& owner) : owner_(owner) {}

  /// An equal recipe, or else this one. Its shaders' modules are made from `codes`, renumbered to
  /// its seating.
  std::shared_ptr<const Recipe> recipe_for(std::vector<Code> codes, Recipe recipe);
  /// An equal pipeline, or else a new one that is not yet built.
  std::shared_ptr<Pipeline> pipeline_for(const std::shared_ptr<const Recipe>& recipe,
                                         const plan::StateKey* state, std::string_view label);
  /// The same pipeline with its bindings in other places.
  std::shared_ptr<Pipeline> reseat(const Pipeline& pipeline, plan::Seating seating,
                                   HalyardLayout* layout);

 private:
  std::shared_ptr<Module> module_for(Code code);

  Pipelines& owner_;
  WeakTable<Module> modules_;
  WeakTable<const Recipe> recipes_;
  WeakTable<Pipeline> pipelines_;
};

}  // namespace halyard::detail
