// Draws a triangle into a tiny texture on the best device, and prints it.

#include <array>
#include <cstdint>
#include <cstdio>
#include <halyard/halyard.hpp>

#include "shaders.hpp"  // from halyard_add_shaders, which packs shaders/triangle.vert and .frag

int main() try {
  using namespace halyard;
  auto device = open_device().value();
  auto shaders = Bundle::from_memory(example::shaders()).value();

  const RenderPipelineDesc desc{
      .vertex = {shaders},
      .fragment = {shaders},
      .vertex_buffers = {{.stride = 8, .attributes = {{0, VertexFormat::float32x2}}}},
      .primitive = {.cull = Cull::back},
      .targets = {{Format::r8unorm}}};
  auto pipeline = device.create_render_pipeline(desc).value();
  auto target = device.create_texture({.format = Format::r8unorm, .size = {7, 4}}).value();

  const std::array<float, 6> corners{-1, -1, 1, -1, 0, 1};
  Graph graph;
  graph.begin_pass({.color = {{.view = target, .clear = Color{}}}});
  graph.draw(pipeline, {.count = 3,
                        .vertices = {graph.data(bytes_of(corners))},
                        .bind = {graph.data(bytes_of(1.0F))}});
  graph.end_pass();
  device.submit(graph).value();

  std::array<std::array<std::uint8_t, 7>, 4> pixels{};
  device.read(target, writable_bytes_of(pixels)).value();  // waits for the work

  for (const auto& row : pixels) {
    for (const std::uint8_t pixel : row) std::putchar(pixel == 255 ? '#' : '-');
    std::putchar('\n');
  }
} catch (const std::bad_expected_access<halyard::Error>& failure) {
  std::fprintf(stderr, "%s\n", failure.error().message.c_str());
  return 1;
}
