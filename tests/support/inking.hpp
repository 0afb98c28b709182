#pragma once

#include <array>

#include "halyard/halyard.hpp"
#include "support/catalogue.hpp"

/// The simplest drawing that has vertices, a texture and a sampler.
namespace halyard::test {

inline constexpr TextureShape kInkedShape{Format::rgba8unorm, {4, 4}};

inline RenderPipelineDesc inking_pipeline() {
  return {.vertex = {bundle_named("ink")},
          .fragment = {bundle_named("ink")},
          .vertex_buffers = {{.stride = 8, .attributes = {{.format = VertexFormat::float32x2}}}},
          .targets = {{kInkedShape.format}}};
}

/// Covers `target` with the texel in the middle of `ink`.
inline void add_inking(Graph& graph, const RenderPipeline& pipeline, const Binding& ink,
                       const TextureView& target) {
  const std::array<float, 6> corners{-1, -1, 3, -1, -1, 3};
  graph.begin_pass({.color = {{target, Color{}}}});
  graph.draw(pipeline, {.count = 3, .vertices = {graph.data(bytes_of(corners))}, .bind = {ink}});
  graph.end_pass();
}

}  // namespace halyard::test
