#include "runtime/pipeline_table.hpp"

#include <xxhash.h>

#include <type_traits>

namespace halyard::detail {
namespace {

template <class T>
void append(std::string& key, std::span<const T> items) {
  static_assert(std::has_unique_object_representations_v<T>);
  const std::size_t size = items.size();
  key.append(reinterpret_cast<const char*>(&size), sizeof(size));
  if (size > 0) key.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

template <class T>
void append_one(std::string& key, const T& item) {
  append<T>(key, {&item, 1});
}

}  // namespace

template <class T>
template <class Make>
std::shared_ptr<T> PipelineTable::Weak<T>::find_or_add(const std::string& key, Make make) {
  if (entries_.size() >= sweep_at_) {
    std::erase_if(entries_, [](const auto& entry) { return entry.second.expired(); });
    sweep_at_ = (2 * entries_.size()) + 16;
  }
  std::weak_ptr<T>& entry = entries_[key];
  std::shared_ptr<T> item = entry.lock();
  if (!item) entry = item = make();
  return item;
}

std::shared_ptr<Pipeline> PipelineTable::find_or_add(Code code, Pipeline::Recipe recipe) {
  plan::renumber(code.words, code.binding_sites, recipe.seating.places);
  const auto make_module = [&] { return std::make_shared<Module>(std::move(code)); };
  const auto make_pipeline = [&] { return std::make_shared<Pipeline>(device_, std::move(recipe)); };
  // Once the user has destroyed a native object, another may get its address.
  if (code.native != nullptr) {
    recipe.module = make_module();
    return make_pipeline();
  }

  std::string module_key;
  append_one(module_key, XXH3_128bits(code.words.data(), code.size));
  append<char>(module_key, code.format);
  append<BindingSite>(module_key, code.binding_sites);

  std::string key = module_key;
  append<char>(key, recipe.symbol);
  append<HalyardConstant>(key, recipe.specialisation.constants);
  append<HalyardBinding>(key, recipe.specialisation.bindings);
  append_one(key, recipe.specialisation.push_size);
  append_one(key, recipe.specialisation.workgroup_memory);
  append_one(key, recipe.specialisation.group_size);
  append_one(key, recipe.specialisation.subgroup_size);
  append_one(key, recipe.specialisation.full_subgroups);
  append<HalyardPlace>(key, recipe.seating.places);
  append_one(key, reinterpret_cast<std::uintptr_t>(recipe.layout));

  const std::scoped_lock lock(mutex_);
  recipe.module = modules_.find_or_add(module_key, make_module);
  return pipelines_.find_or_add(key, make_pipeline);
}

}  // namespace halyard::detail
