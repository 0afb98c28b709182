#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "halyard/graph.hpp"
#include "plan/footprint.hpp"
#include "plan/index_table.hpp"
#include "plan/work.hpp"
#include "runtime/graph/backend_objects.hpp"
#include "runtime/graph/binding_memo.hpp"
#include "runtime/graph/graph_resources.hpp"
#include "runtime/graph/graph_tables.hpp"
#include "runtime/graph/open_pass.hpp"
#include "runtime/pipelines/pipeline.hpp"
#include "runtime/resources/texture.hpp"
#include "runtime/resources/texture_bindings.hpp"

namespace halyard::detail {

/// The objects that a graph keeps alive.
struct Retained {
  std::vector<std::shared_ptr<BufferState>> buffers;  ///< Other than those that its groups hold.
  std::vector<std::shared_ptr<Pipeline>> pipelines;   ///< By their numbers in the Work.
  std::vector<std::shared_ptr<BindGroupState>> groups;
  std::vector<std::shared_ptr<TextureState>> textures;
  std::vector<std::shared_ptr<SamplerState>> samplers;  ///< Other than those that its groups hold.
  std::vector<std::shared_ptr<RenderPipelineState>> states;  ///< By their states' numbers.
};

/// What a graph knows of a render pipeline.
struct DrawnPipeline {
  std::uint32_t kernel = 0;          ///< The number of its native one.
  std::uint32_t label = 0;           ///< Its own, in the Work.
  std::uint32_t pass = plan::kNone;  ///< As OpenPass::begin: the last that it was found to suit.
};

inline std::uint64_t hash_of(const void* object) {
  return plan::mix(0, reinterpret_cast<std::uintptr_t>(object));
}

/// A graph's commands as the planner takes them, and the objects behind their numbers.
struct GraphState {
  /// Tells this graph's ranges from another's, and from its own before `clear`.
  std::uint64_t id = fresh_id();
  /// That of the first of a device's objects that it was given.
  std::shared_ptr<DeviceState> device;
  std::optional<Error> mistake;
  std::uint32_t calls = 0;  ///< That add a command, counting those that do nothing.

  plan::Work work;
  GraphResources locals;
  Retained retained;
  /// Without its kernels, which may not be built yet, and with its own resources left null.
  BackendObjects tables;
  std::vector<std::byte> data;
  std::uint32_t data_resource = plan::kNone;
  std::vector<Image> images;
  /// What a range of `images` names, unless a slot is among them.
  std::uint32_t image_resource = plan::kNone;
  GraphTables tables_used;
  OpenPass pass;
  std::uint32_t scope = plan::kNone;  ///< The innermost that is open.
  GroupMemo group_memo;
  GeometryMemo geometry_memo;
  ImageMemo image_memo;
  std::vector<Image> images_together;  ///< Of the command that is being checked.
  bool has_unfilterable = false;       ///< Whether any of `images` is.
  bool touches_everything = false;     ///< Whether any command does.
  /// Capabilities that commands needed before the device was known.
  std::vector<std::string_view> needs;

  // Each gives the object's number, which is new if the graph has not seen it.
  std::uint32_t number_of(const std::shared_ptr<BufferState>& buffer);
  /// For a buffer that something else in the graph keeps alive.
  std::uint32_t number_of(std::uint64_t buffer_id, HalyardBuffer* buffer);
  std::uint32_t number_of(const std::shared_ptr<Pipeline>& pipeline);
  GroupNumbers number_of(const std::shared_ptr<BindGroupState>& group);
  std::uint32_t number_of(const std::shared_ptr<TextureState>& texture);
  std::uint32_t number_of(const std::shared_ptr<RenderPipelineState>& pipeline) {
    if (last_state_ >= drawn_.size() || retained.states[last_state_] != pipeline) {
      last_state_ = add_state(pipeline);
    }
    return last_state_;
  }

  /// The same number, or kNone for a buffer that the graph has not seen.
  std::uint32_t find_buffer(std::uint64_t buffer_id) const {
    return memories_.find(plan::mix(0, buffer_id),
                          [&](std::uint32_t known) { return memory_ids_[known] == buffer_id; });
  }
  /// That of its buffer or texture, or zero for one of the graph's own.
  std::uint64_t memory_id(std::uint32_t resource) const { return memory_ids_[resource]; }

  std::uint32_t add_resource(plan::Resource resource);
  std::uint32_t add_texture(plan::Resource resource, const TextureShape& shape);
  void keep(const std::shared_ptr<SamplerState>& sampler);
  /// Where the images from `first` on are: there, or in an equal run, and then they are dropped.
  HalyardSpan intern_images(std::uint32_t first);
  /// The images from `first` on, as the range of one binding. They are interned if `shared`.
  HalyardRange list_images(std::uint32_t first, bool shared);
  DrawnPipeline& drawn(std::uint32_t state) { return drawn_[state]; }
  /// The key of a texture that is a slot or a transient, or else kNone.
  std::uint32_t& local_of(std::uint32_t texture) { return locals_by_texture_[texture]; }

  void clear();

  void add_fixed_memory_to(plan::Footprint& footprint) const;
  /// For each resource, such as `transient "hidden"`.
  [[gnu::cold]] std::vector<std::string> memory_names() const;

 private:
  static std::uint64_t fresh_id();
  [[gnu::noinline]] std::uint32_t add_state(const std::shared_ptr<RenderPipelineState>& pipeline);

  std::vector<std::uint64_t> memory_ids_;  ///< For each resource; zero for its own.
  std::vector<DrawnPipeline> drawn_;       ///< By their states' numbers.
  std::vector<std::uint32_t> locals_by_texture_;
  std::vector<GroupNumbers> group_numbers_;  ///< For each retained group.
  std::uint32_t last_state_ = 0;
  plan::IndexTable memories_;
  plan::IndexTable samplers_;
  plan::IndexTable states_;
  plan::IndexTable image_runs_;
  plan::IndexTable pipelines_;
  plan::IndexTable groups_;
};

}  // namespace halyard::detail
