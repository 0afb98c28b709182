#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "halyard/binding.hpp"
#include "halyard/dispatch.hpp"
#include "halyard/list.hpp"

/// The parameters of a draw.
namespace halyard {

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

  List<BoundGroup> bind_groups{};  ///< As in DispatchDesc.
  PushSlot push_slot{};            ///< As in DispatchDesc.
};

/// How a draw reads the records in DrawDesc::indirect, if not as `indirect_count` with no gaps.
struct IndirectDesc {
  /// The bytes between the starts of records: a multiple of 4 that is at least a record's size, or
  /// zero for no gaps. Gaps need capability::indirect_stride.
  std::uint32_t stride = 0;
  /// Starts with the 32-bit number of records to draw, which the device reads, and limits to
  /// DrawDesc::indirect_count. The offset must be a multiple of 4. Needs
  /// capability::indirect_draw_count.
  Range count{};
};

}  // namespace halyard
