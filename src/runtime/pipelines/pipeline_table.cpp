#include "runtime/pipelines/pipeline_table.hpp"

#include <xxhash.h>

// An object's address can stand for it in the key of what holds it: it is not reused before that
// holder is gone too.
namespace halyard::detail {

std::shared_ptr<Module> PipelineTable::module_for(Code code) {
  const auto make = [&] { return std::make_shared<Module>(std::move(code)); };
  // Once the user has destroyed a native object, another may get its address.
  if (code.native != nullptr) return make();
  Key key;
  key.add(XXH3_128bits(code.words.data(), code.size))
      .add_all<char>(code.format)
      .add_all<BindingSite>(code.binding_sites);
  return modules_.find_or_add(key, make);
}

std::shared_ptr<const Recipe> PipelineTable::recipe_for(std::vector<Code> codes, Recipe recipe) {
  Key key;
  std::vector<HalyardPlace> places;
  for (std::size_t index = 0; index < codes.size(); ++index) {
    Recipe::Shader& shader = recipe.shaders[index];
    places.clear();
    for (const std::uint32_t binding : shader.bindings) {
      places.push_back(recipe.seating.places[binding]);
    }
    plan::renumber(codes[index].words, codes[index].binding_sites, places);
    shader.module = module_for(std::move(codes[index]));
    key.add(shader.stage)
        .add(shader.module.get())
        .add_all<char>(shader.symbol)
        .add_all<HalyardConstant>(shader.constants)
        .add_all<std::uint32_t>(shader.bindings);
  }
  key.add_all<HalyardBinding>(recipe.bindings)
      .add(recipe.push_size)
      .add(recipe.group)
      .add_all<HalyardPlace>(recipe.seating.places)
      .add(recipe.layout);
  return recipes_.find_or_add(key, [&] { return std::make_shared<Recipe>(std::move(recipe)); });
}

std::shared_ptr<Pipeline> PipelineTable::pipeline_for(const std::shared_ptr<const Recipe>& recipe,
                                                      const plan::StateKey* state,
                                                      std::string_view label) {
  Key key;
  key.add(recipe.get());
  if (state != nullptr) key.add(*state);
  return pipelines_.find_or_add(
      key, [&] { return std::make_shared<Pipeline>(owner_, recipe, state, label); });
}

std::shared_ptr<Pipeline> PipelineTable::reseat(const Pipeline& pipeline, plan::Seating seating,
                                                HalyardLayout* layout) {
  Recipe recipe = *pipeline.recipe;
  recipe.seating = std::move(seating);
  recipe.layout = layout;
  std::vector<Code> codes;
  codes.reserve(recipe.shaders.size());
  for (const Recipe::Shader& shader : recipe.shaders) codes.push_back(shader.module->code());
  return pipeline_for(recipe_for(std::move(codes), std::move(recipe)), pipeline.key.get(),
                      pipeline.label);
}

}  // namespace halyard::detail
