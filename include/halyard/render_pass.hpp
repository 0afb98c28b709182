#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "halyard/binding.hpp"
#include "halyard/dispatch.hpp"
#include "halyard/list.hpp"
#include "halyard/texture.hpp"

namespace halyard {

/// Doubles hold every 32-bit integer, for the formats that have those.
struct Color {
  double r = 0;
  double g = 0;
  double b = 0;
  double a = 0;
};

/// What a pass finds in a target that it does not clear.
enum class Load : std::uint8_t { keep, undefined };

/// What it leaves there. Discarding what is not needed saves tiled GPUs from writing it out.
enum class Store : std::uint8_t { keep, discard };

/// A target is the first mip of a view with one layer.
struct ColorAttachment {
  TextureView view{};
  std::optional<Color> clear{};
  /// Receives the average of `view`'s samples when the pass ends. It has the same format, which is
  /// not of integers, the same size, and one sample.
  TextureView resolve{};
  Load load = Load::keep;
  Store store = Store::keep;
  std::uint32_t slice = 0;  ///< Of a 3D texture.
};

struct DepthStencilAttachment {
  TextureView view{};
  std::optional<float> clear_depth{};  ///< From 0 to 1.
  std::optional<std::uint8_t> clear_stencil{};
  Load load = Load::keep;
  Store store = Store::keep;
  /// Draws only test against it, and so may sample it too.
  bool read_only = false;
};

/// It has at least one target, and all have the same size and number of samples.
struct PassDesc {
  std::string_view label{};
  List<ColorAttachment> color{};
  DepthStencilAttachment depth_stencil{};
};

/// Where clip space lands, in pixels from the top left. It may reach past the targets.
struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float min_depth = 0;
  float max_depth = 1;
};

/// In pixels from the top left. What lies outside the targets is ignored.
struct Scissor {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

enum class IndexFormat : std::uint8_t { uint32, uint16 };

/// All of a draw. Nothing carries over from the one before, and only what differs from it reaches
/// the driver. A draw of no vertices, instances or groups does nothing.
struct DrawDesc {
  std::string_view label{};  ///< Defaults to the pipeline's.
  std::uint32_t count = 0;   ///< Of vertices, or with `indices`, of indices.
  std::uint32_t instances = 1;
  std::uint32_t first = 0;  ///< Vertex, or index.
  std::uint32_t first_instance = 0;
  std::int32_t base_vertex = 0;  ///< Added to each index.
  Groups groups{};               ///< In place of those five, for a pipeline with a mesh shader.
  /// Replaces them with `indirect_count` lists of 32-bit numbers, read on the device at an offset
  /// that is a multiple of 4: {count, instances, first, first_instance}; with `indices`, {count,
  /// instances, first, base_vertex, first_instance}; for a mesh shader, {x, y, z}. There a
  /// first_instance other than zero needs capability::indirect_first_instance.
  Range indirect{};
  std::uint32_t indirect_count = 1;

  /// One for each of RenderPipelineDesc::vertex_buffers, at offsets that are multiples of 4.
  List<Range> vertices{};
  Range indices{};  ///< At an offset that is a multiple of an index's size.
  IndexFormat index_format = IndexFormat::uint32;

  // As in DispatchDesc, for RenderPipeline::bindings and RenderPipeline::push_size.
  List<Binding> bind{};
  BindGroup bind_group{};
  Bytes push{};
  List<Touch> touches{};

  std::optional<Viewport> viewport{};  ///< Both default to all of the targets.
  std::optional<Scissor> scissor{};
  std::uint8_t stencil_reference = 0;
  std::array<float, 4> blend_constant{};
};

}  // namespace halyard
