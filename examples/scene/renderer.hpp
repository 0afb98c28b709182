#pragma once

#include <halyard/halyard.hpp>
#include <map>
#include <vector>

#include "world.hpp"

namespace scene {

/// All that differs from one frame to the next.
struct Moment {
  float time = 0;  ///< In seconds.
  float time_step = 0;
  float orbit = 0;       ///< The camera's bearing, in degrees.
  float sun_height = 8;  ///< In degrees.
  float exposure = 0.7F;
};

/// Draws the world. A whole frame is one Program, written down once for each size of target; after
/// that, a frame costs the host one small upload and one replay.
class Renderer {
 public:
  Renderer(halyard::Device device, const halyard::Bundle& shaders, halyard::Format target_format);

  void draw(const halyard::Texture& target, const Moment& moment);

  /// Those of the frame's Program.
  halyard::Counters counters() const { return program_.counters(); }
  /// How many render pipelines and kernels it has asked for.
  std::uint32_t pipeline_count() const { return pipeline_count_; }

 private:
  enum class Viewer : std::uint8_t { camera, mirror, sun };
  /// By Viewer. What casts no shadow has none for the sun.
  using Pipelines = std::array<halyard::RenderPipeline, 3>;

  halyard::RenderPipeline create(const halyard::RenderPipelineDesc& desc);
  halyard::ShaderDesc shader(std::string_view name) const { return {shaders_, name}; }
  halyard::RenderPipeline create_filter(std::string_view fragment, halyard::Format format,
                                        halyard::Blend blend = {});
  Pipelines create_pipelines(const Material& material);
  void create_effects(halyard::Format target_format);
  void paint_patterns();
  void create_groups();
  void light_embers();

  halyard::Range view_of(Viewer viewer) const;
  void upload_views(const Moment& moment, halyard::Extent size);

  void compile(const halyard::TextureShape& target);
  void move_embers(halyard::Graph& graph) const;
  halyard::TextureView draw_shadows(halyard::Graph& graph) const;
  halyard::TextureView draw_world(halyard::Graph& graph, Viewer viewer, halyard::Extent size,
                                  const halyard::TextureView& shadows,
                                  const halyard::TextureView& reflection) const;
  void draw_object(halyard::Graph& graph, const Object& object, Viewer viewer,
                   const halyard::List<halyard::Binding>& bindings = {}) const;
  halyard::TextureView draw_bloom(halyard::Graph& graph, const halyard::TextureView& light,
                                  halyard::Extent size) const;

  halyard::Device device_;
  halyard::Bundle shaders_;
  bool bindless_;
  halyard::Bundle object_shaders_;  ///< The fragment shaders that sample a pattern.
  halyard::Format light_format_;
  std::vector<Object> world_ = make_world();
  Meshes meshes_ = make_meshes();

  halyard::Buffer vertices_, indices_, views_, embers_;
  std::vector<halyard::Texture> patterns_;  ///< By Pattern.
  halyard::Sampler smooth_, tiling_, shadow_test_;
  /// What an object's shaders bind, by set: its view, the patterns, and what earlier passes drew.
  std::vector<halyard::BindGroupLayout> layouts_;
  halyard::BindGroup view_group_;
  std::vector<halyard::BindGroup> pattern_groups_;  ///< One with a table, or else one for each.

  std::uint32_t pipeline_count_ = 0;
  std::map<const Material*, Pipelines> materials_;
  halyard::RenderPipeline backdrop_, sparks_, bloom_down_, bloom_up_, tonemap_;
  halyard::Kernel move_embers_;

  halyard::Program program_;
  halyard::TextureSlot target_;
  halyard::TextureShape target_shape_;
};

}  // namespace scene
