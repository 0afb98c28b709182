#pragma once

#include <array>

#include "halyard/halyard.hpp"
#include "support/expect.hpp"

/// Drawing for the fake backend, whose shaders are an interface and a few bytes.
namespace halyard::test {

inline constexpr TextureShape kFakeCanvas{Format::rgba8unorm, {8, 8}};

/// It takes a uniform buffer, a texture with its sampler, and one vertex buffer.
inline RenderPipelineDesc fake_pipeline(Cull cull = Cull::none) {
  static constexpr std::array<std::uint32_t, 3> kCode{1, 2, 3};
  const auto variant = [](std::size_t size) {
    return Variant{
        .format = "spirv", .code = bytes_of(kCode).first(size), .binding_sites = {{0, 0, 1}}};
  };
  const Varying four_floats{.type = ScalarType::float32, .components = 4};
  return {.vertex = {.raw = EntryPoint{.stage = Stage::vertex,
                                       .bindings = {{.kind = BindingKind::uniform_buffer,
                                                     .access = Access::read}},
                                       .inputs = {four_floats},
                                       .variants = {variant(8)}}},
          .fragment = {.raw = EntryPoint{.stage = Stage::fragment,
                                         .bindings = {{.kind = BindingKind::combined_texture,
                                                       .access = Access::read,
                                                       .binding = 1}},
                                         .outputs = {four_floats},
                                         .variants = {variant(12)}}},
          .vertex_buffers = {{.stride = 16, .attributes = {{0, VertexFormat::float32x4}}}},
          .primitive = {.cull = cull},
          .targets = {{Format::rgba8unorm}}};
}

/// One pass of `draws` draws that sample `from`, each with uniforms and vertices of its own.
inline void draw_fake_pass(Graph& graph, const RenderPipeline& pipeline, const Binding& from,
                           const TextureView& to, std::uint32_t draws = 1) {
  const std::array<float, 12> numbers{};
  graph.begin_pass({.label = "a pass whose label needs the heap", .color = {{to, Color{}}}});
  for (std::uint32_t index = 0; index < draws; ++index) {
    graph.draw(pipeline, {.count = 3,
                          .vertices = {graph.data(bytes_of(numbers))},
                          .bind = {graph.data(bytes_of(index)), from},
                          .scissor = Scissor{0, 0, index, 1}});
  }
  graph.end_pass();
}

/// As use_everything.
template <class Attempt>
void draw_everything(const Device& device, const Attempt& attempt) {
  const RenderPipelineDesc desc = fake_pipeline();
  const RenderPipeline pipeline = attempt([&] { return device.create_render_pipeline(desc); });
  const Sampler sampler = attempt([&] { return device.create_sampler(); });
  std::array<std::uint32_t, 72> texels{};
  const auto texture = [&] {
    return device.create_texture({.label = "a label that needs the heap",
                                  .format = kFakeCanvas.format,
                                  .size = kFakeCanvas.size,
                                  .data = bytes_of(texels).first(256)});
  };
  const Texture picture = attempt(texture);
  const Texture canvas = attempt(texture);
  const Buffer buffer = attempt([&] { return device.create_buffer({.size = 64}); });
  const BindGroup group = attempt([&] {
    return device.create_bind_group({.pipeline = pipeline, .bind = {buffer, {picture, sampler}}});
  });

  Graph graph;
  TextureSlot slot;
  attempt([&] {
    graph.clear();
    slot = graph.texture_slot("slot", kFakeCanvas);
    const TextureView between = graph.transient_texture("between", kFakeCanvas);
    graph.begin_pass({.color = {{between, Color{}}}});
    graph.draw(pipeline, {.count = 3, .vertices = {buffer}, .bind_group = group});
    graph.end_pass();
    draw_fake_pass(graph, pipeline, {between, sampler}, slot);
    return graph.validate();
  });
  const Program program = attempt([&] { return device.compile(graph); });
  attempt([&] { return device.submit(program, {{slot, canvas}}); });
  attempt([&] { return device.upload(picture, bytes_of(texels), {.row_pitch = 35}); });
  attempt([&] { return device.submit(graph, {{slot, canvas}}); });
  attempt([&] { return device.read(canvas, writable_bytes_of(texels)); });
}

}  // namespace halyard::test
