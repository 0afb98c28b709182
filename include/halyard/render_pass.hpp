#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "halyard/binding.hpp"
#include "halyard/dispatch.hpp"
#include "halyard/list.hpp"
#include "halyard/texture.hpp"

/// Render pass attachments, and the parameters of a draw.
namespace halyard {

/// A clear colour. Doubles represent every value of a 32-bit integer format exactly.
struct Color {
  double r = 0;
  double g = 0;
  double b = 0;
  double a = 0;
};

/// The load operation for an attachment that is not cleared.
enum class Load : std::uint8_t { keep, undefined };

/// The store operation for an attachment. Discarding saves a tiled GPU from writing it to memory.
enum class Store : std::uint8_t { keep, discard };

/// A colour attachment: the first mip level of a single-layer view.
struct ColorAttachment {
  TextureView view{};
  std::optional<Color> clear{};
  /// Receives the average of `view`'s samples when the pass ends. It must have one sample, and the
  /// same size and format as `view`. Integer formats cannot be resolved.
  TextureView resolve{};
  Load load = Load::keep;
  Store store = Store::keep;
  std::uint32_t slice = 0;  ///< The slice to render to, in a 3D texture.
};

/// A depth-stencil attachment: the first mip level of a single-layer view.
struct DepthStencilAttachment {
  TextureView view{};
  std::optional<float> clear_depth{};  ///< From 0 to 1.
  std::optional<std::uint8_t> clear_stencil{};
  Load load = Load::keep;
  Store store = Store::keep;
  /// Draws only test against the attachment, so they may also sample it.
  bool read_only = false;
};

/// Options for Graph::begin_pass. A pass needs at least one attachment, and all attachments must
/// have the same size and sample count.
struct PassDesc {
  std::string_view label{};
  List<ColorAttachment> color{};
  DepthStencilAttachment depth_stencil{};
};

/// A viewport, in pixels from the top left. It may extend past the attachments.
struct Viewport {
  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
  float min_depth = 0;
  float max_depth = 1;
};

/// A scissor rectangle, in pixels from the top left. It is clipped to the attachments.
struct Scissor {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// The type of the indices in an index buffer.
enum class IndexFormat : std::uint8_t { uint32, uint16 };

/// The complete state of a draw. Nothing is inherited from the previous draw, but only differences
/// are sent to the driver. A draw with no vertices, instances or workgroups does nothing.
struct DrawDesc {
  std::string_view label{};  ///< Defaults to the pipeline's label.
  std::uint32_t count = 0;   ///< The vertex count, or the index count if `indices` is set.
  std::uint32_t instances = 1;
  std::uint32_t first = 0;  ///< The first vertex or index.
  std::uint32_t first_instance = 0;
  std::int32_t base_vertex = 0;  ///< Added to each index.
  Groups groups{};               ///< Replaces the five fields above for a mesh shader pipeline.
  /// For an indirect draw: `indirect_count` records of 32-bit numbers, which replace the fields
  /// above. The offset must be a multiple of 4. A record is {count, instances, first,
  /// first_instance}, or with `indices` {count, instances, first, base_vertex, first_instance}, or
  /// for a mesh shader {x, y, z}. A non-zero first_instance needs
  /// capability::indirect_first_instance.
  Range indirect{};
  std::uint32_t indirect_count = 1;

  /// One range for each of RenderPipelineDesc::vertex_buffers. Offsets must be multiples of 4.
  List<Range> vertices{};
  Range indices{};  ///< The index buffer. Its offset must be a multiple of the index size.
  IndexFormat index_format = IndexFormat::uint32;

  // As in DispatchDesc, for RenderPipeline::bindings and RenderPipeline::push_size.
  List<Binding> bind{};
  BindGroup bind_group{};
  Bytes push{};
  List<Touch> touches{};

  std::optional<Viewport> viewport{};  ///< Viewport and scissor default to the whole attachment.
  std::optional<Scissor> scissor{};
  std::uint8_t stencil_reference = 0;
  std::array<float, 4> blend_constant{};
};

}  // namespace halyard
