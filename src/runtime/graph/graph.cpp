#include "runtime/graph/graph.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "runtime/resources/bind_group.hpp"

namespace halyard::detail {
namespace {

/// Its index in `items`, and whether it had to be appended.
template <class State>
std::pair<std::uint32_t, bool> intern(const std::shared_ptr<State>& item, plan::IndexTable& table,
                                      std::vector<std::shared_ptr<State>>& items) {
  const std::uint32_t index =
      table.intern(hash_of(item.get()), plan::count(items),
                   [&](std::uint32_t known) { return items[known] == item; });
  if (index < items.size()) return {index, false};
  items.push_back(item);
  return {index, true};
}

std::uint64_t mix_image(std::uint64_t hash, const Image& image) {
  hash = plan::mix(hash, reinterpret_cast<std::uintptr_t>(image.native_sampler()) + image.texture);
  return plan::mix(hash, (std::uint64_t{image.view.first_layer} << 8) + image.view.first_mip);
}

}  // namespace

std::uint64_t GraphState::fresh_id() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

std::uint32_t GraphState::number_of(const std::shared_ptr<BufferState>& buffer) {
  const std::size_t known = memory_ids_.size();
  const std::uint32_t number = number_of(buffer->id, buffer->memory.buffer.get());
  if (number == known) retained.buffers.push_back(buffer);
  return number;
}

std::uint32_t GraphState::number_of(std::uint64_t buffer_id, HalyardBuffer* buffer) {
  const std::uint32_t number =
      memories_.intern(plan::mix(0, buffer_id), plan::count(memory_ids_),
                       [&](std::uint32_t known) { return memory_ids_[known] == buffer_id; });
  if (number == memory_ids_.size()) {
    memory_ids_.push_back(buffer_id);
    tables.resources.push_back({.buffer = buffer});
    work.resources.emplace_back();
  }
  return number;
}

std::uint32_t GraphState::number_of(const std::shared_ptr<Pipeline>& pipeline) {
  const auto [number, fresh] = intern(pipeline, pipelines_, retained.pipelines);
  if (!fresh) return number;
  const Recipe& recipe = *pipeline->recipe;
  const auto layout = static_cast<std::uint32_t>(std::ranges::find(tables.layouts, recipe.layout) -
                                                 tables.layouts.begin());
  if (layout == tables.layouts.size()) tables.layouts.push_back(recipe.layout);
  work.layout_count = plan::count(tables.layouts);
  work.kernels.push_back({layout, recipe.seating.places, recipe.seating.sets, recipe.renumberable(),
                          recipe.stages(), pipeline->key ? pipeline->key->dynamic : 0,
                          recipe.seating.offsets});
  return number;
}

GroupNumbers GraphState::number_of(const std::shared_ptr<BindGroupState>& group) {
  const auto [index, fresh] = intern(group, groups_, retained.groups);
  if (!fresh) return group_numbers_[index];
  const GroupNumbers numbers{plan::count(work.ranges), plan::count(work.groups)};
  if (group->tables) {
    if (tables_used.groups.empty()) tables_used.resource = add_resource({});
    tables_used.groups.push_back({group.get(), numbers.sets});
  }
  for (const auto& handle : group->handles) {
    tables.groups.push_back(handle.get());
    work.groups.push_back(numbers.ranges);
  }
  for (const BindGroupState::Entry& entry : group->entries) {
    HalyardRange& range = work.ranges.emplace_back(plan::kNone);
    if (entry.buffer != nullptr) {
      range = {number_of(entry.buffer_id, entry.buffer), entry.offset, entry.size};
    } else if (entry.images.count > 0) {
      const std::uint32_t first = plan::count(images);
      for (Image image : plan::slice(group->images, entry.images)) {
        if (image.texture != plan::kNone) image.texture = number_of(group->textures[image.texture]);
        images.push_back(image);
      }
      range = list_images(first, true);
    }
  }
  return group_numbers_.emplace_back(numbers);
}

std::uint32_t GraphState::number_of(const std::shared_ptr<TextureState>& texture) {
  const std::uint32_t resource =
      memories_.intern(plan::mix(0, texture->id), plan::count(memory_ids_),
                       [&](std::uint32_t known) { return memory_ids_[known] == texture->id; });
  if (resource < memory_ids_.size()) return work.resources[resource].texture;
  const std::uint32_t number = add_texture({}, texture->native->shape);
  memory_ids_.back() = texture->id;
  work.graphics.textures.back().is_new = texture->is_new;
  tables.set_texture(resource, number, *texture->native);
  retained.textures.push_back(texture);
  return number;
}

std::uint32_t GraphState::add_state(const std::shared_ptr<RenderPipelineState>& pipeline) {
  const auto [number, fresh] = intern(pipeline, states_, retained.states);
  if (fresh) {
    work.graphics.states.push_back(&pipeline->state);
    drawn_.push_back(
        {number_of(pipeline->pipeline),
         work.labels.add(pipeline->label.empty() ? "draw" : std::string_view(pipeline->label))});
  }
  return number;
}

void GraphState::keep(const std::shared_ptr<SamplerState>& sampler) {
  intern(sampler, samplers_, retained.samplers);
}

HalyardSpan GraphState::intern_images(std::uint32_t first) {
  const auto added = std::span(images).subspan(first);
  std::uint64_t hash = added.size();
  for (const Image& image : added) hash = mix_image(hash, image);
  const std::uint32_t found = image_runs_.intern(hash, first, [&](std::uint32_t known) {
    return known + added.size() <= first &&
           std::ranges::equal(std::span(images).subspan(known, added.size()), added);
  });
  if (found != first) images.resize(first);
  return {found, static_cast<std::uint32_t>(added.size())};
}

HalyardRange GraphState::list_images(std::uint32_t first, bool shared) {
  if (image_resource == plan::kNone) image_resource = add_resource({});
  std::uint32_t named = image_resource;
  for (const Image& image : std::span(images).subspan(first)) {
    if (image.texture == plan::kNone) continue;
    has_unfilterable |= image.unfilterable != Format::none;
    const std::uint32_t resource = work.graphics.textures[image.texture].resource;
    if (work.is_slot(resource)) named = resource;
  }
  const HalyardSpan run =
      shared ? intern_images(first) : HalyardSpan{first, plan::count(images) - first};
  return {named, run.first, run.count};
}

std::uint32_t GraphState::add_texture(plan::Resource resource, const TextureShape& shape) {
  resource.texture = plan::count(work.graphics.textures);
  work.graphics.textures.push_back(
      {add_resource(resource), shape,
       shape.samples > 1 ? TextureUsage::target : TextureUsage::usual});
  tables.textures.push_back(nullptr);
  locals_by_texture_.push_back(plan::kNone);
  return resource.texture;
}

std::uint32_t GraphState::add_resource(plan::Resource resource) {
  memory_ids_.push_back(0);
  tables.resources.emplace_back();
  work.resources.push_back(resource);
  return plan::count(work.resources) - 1;
}

void GraphState::clear() {
  id = fresh_id();
  mistake.reset();
  calls = 0;
  work.clear();
  locals.clear();
  retained.buffers.clear();
  retained.pipelines.clear();
  retained.groups.clear();
  retained.textures.clear();
  retained.samplers.clear();
  retained.states.clear();
  tables.resources.clear();
  tables.layouts.clear();
  tables.groups.clear();
  tables.textures.clear();
  data.clear();
  data_resource = plan::kNone;
  images.clear();
  image_resource = plan::kNone;
  pass.begin = plan::kNone;
  pass.uses.reset();
  image_memo.clear();
  tables_used.clear();
  has_unfilterable = false;
  scope = plan::kNone;
  touches_everything = false;
  needs.clear();
  memory_ids_.clear();
  group_numbers_.clear();
  drawn_.clear();
  locals_by_texture_.clear();
  memories_.clear();
  samplers_.clear();
  states_.clear();
  image_runs_.clear();
  pipelines_.clear();
  groups_.clear();
  device = nullptr;  // Last, as pipelines do not keep it alive.
}

void GraphState::add_fixed_memory_to(plan::Footprint& footprint) const {
  for (const plan::Use& use : work.uses) {
    if (const std::uint64_t memory = memory_ids_[use.resource]; memory != 0 && !use.is_hull) {
      footprint.add({memory, use.begin, use.end}, use.access);
    }
  }
  for (const PassUses::Read& read : pass.uses.exact_reads()) {
    if (const std::uint64_t memory = memory_ids_[read.resource]; memory != 0) {
      footprint.add({memory, read.begin, read.end}, Access::read);
    }
  }
  if (touches_everything) footprint.add_everything();
}

std::vector<std::string> GraphState::memory_names() const {
  std::map<std::uint64_t, Name> fixed;
  const auto add = [&](const auto& states) {
    for (const auto& state : states) fixed.emplace(state->id, state->name());
  };
  add(retained.buffers);
  add(retained.textures);
  for (const auto& group : retained.groups) add(group->buffers);

  std::vector<std::string> names;
  names.reserve(memory_ids_.size());
  for (const std::uint64_t memory : memory_ids_) names.push_back(join({fixed[memory]}));
  for (const GraphResources::Kind kind :
       {GraphResources::Kind::slot, GraphResources::Kind::transient}) {
    for (const GraphResources::Local& local : locals.all(kind)) {
      names[local.resource] = join({locals.name(kind, local)});
    }
  }
  if (tables_used.resource != plan::kNone) names[tables_used.resource] = "a table";
  return names;
}

}  // namespace halyard::detail
