#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "halyard/buffer.hpp"
#include "halyard/bytes.hpp"
#include "halyard/dispatch.hpp"
#include "halyard/kernel.hpp"
#include "halyard/render_pass.hpp"
#include "halyard/render_pipeline.hpp"
#include "halyard/texture.hpp"

/// Recording commands into a graph.
namespace halyard {

namespace detail {
struct GraphState;
}

/// A placeholder in a Graph for a buffer range that is supplied at each submission.
class Slot : public Range {};

/// A placeholder in a Graph for a texture that is supplied at each submission.
class TextureSlot : public TextureView {};

/// Options for Graph::slot.
struct SlotDesc {
  /// Lets a submission supply more than the slot's size. The slot, and each slice of it that is
  /// taken without a size, then reaches to the end of the supplied range wherever it is bound,
  /// filled, copied, or used for vertices or indices. Commands are checked against the least size.
  bool resizable = false;
};

/// Options for Graph::transient and Graph::transient_texture.
struct TransientDesc {
  /// Leaves the initial contents undefined, so the transient is never zeroed.
  bool uninitialized = false;
};

/// Options for a buffer copy, a fill, a timestamp or Graph::generate_mipmaps.
struct TransferDesc {
  std::string_view label{};
};

/// Options for Graph::begin_occlusion_query.
struct OcclusionQueryDesc {
  std::string_view label{};
  /// Counts the samples exactly, which may be slower. Needs capability::precise_occlusion_queries.
  bool precise = false;
};

/// A list of commands, for Device::compile or Device::submit.
///
/// The results are as if the commands ran one at a time, in the order written. Halyard inserts the
/// barriers and image layout transitions, and overlaps commands that share no bytes or texture
/// subresources. Adding a command returns nothing. The first validation error is stored, with the
/// command's index and label, and is returned by `validate`, `compile` and `submit`.
///
/// Only one thread may use a Graph at a time. It keeps its resources alive, and may be changed or
/// destroyed as soon as `compile` or `submit` returns. The ranges and views that it returns are
/// valid only in this Graph, until it is cleared. Slots also work with Programs compiled from it.
class HALYARD_API Graph {
 public:
  Graph() noexcept;
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  ~Graph();

  /// Declares a readable and writable buffer range that each submission supplies.
  Slot slot(std::string_view label, std::uint64_t size, const SlotDesc& desc = {});
  /// Declares `size` bytes of push constants that each submission supplies, for
  /// DispatchDesc::push_slot and DrawDesc::push_slot. Any number of commands may share them.
  PushSlot push_slot(std::string_view label, std::uint32_t size);
  /// Declares scratch memory that lives from its first use in a submission to its last. Outside
  /// that interval, other transients reuse the memory.
  ///
  /// Bytes that no earlier command could have written read as zero; a fill is added only in that
  /// case. A write-only access is assumed to write its whole range, so if a shader writes only some
  /// elements, `fill` the range first.
  Range transient(std::string_view label, std::uint64_t size, const TransientDesc& desc = {});
  /// Stores a read-only copy of `bytes` in the graph. A one-shot submission puts it in a ring
  /// buffer, and a Program keeps the bytes that it was compiled with.
  Range data(Bytes bytes);
  /// Declares a texture that each submission supplies, such as a swapchain image.
  TextureSlot texture_slot(std::string_view label, const TextureShape& shape);
  /// Declares a texture with the lifetime and initial contents of a transient. Transient textures
  /// with the same shape and usage share memory.
  TextureView transient_texture(std::string_view label, const TextureShape& shape,
                                const TransientDesc& desc = {});

  /// Adds a compute dispatch.
  void dispatch(const Kernel& kernel, const DispatchDesc& desc);
  /// Copies between two ranges of equal size that do not overlap. Any offset and size is allowed,
  /// including zero.
  void copy(const Range& from, const Range& to, const TransferDesc& desc = {});
  /// Fills a range with the four bytes of `value`, repeated from its start, low byte first. Any
  /// offset and size is allowed.
  void fill(const Range& range, std::uint32_t value, const TransferDesc& desc = {});

  /// Copies from a buffer to a texture, or from a texture to a buffer.
  void copy(const Range& from, const TextureView& to, const TexelCopyDesc& desc = {});
  void copy(const TextureView& from, const Range& to, const TexelCopyDesc& desc = {});
  /// Copies between textures. The regions must not be in the same mip level and layer of a texture.
  void copy(const TextureView& from, const TextureView& to, const TextureCopyDesc& desc = {});
  /// Fills each mip level of a view but the first by averaging the level above, in all its layers.
  /// sRGB texels are averaged as linear values. Needs FormatSupport::mipmaps.
  void generate_mipmaps(const TextureView& view, const TransferDesc& desc = {});

  /// Begins a render pass, which may contain only draws and occlusion queries. The draws reach the
  /// targets in order.
  ///
  /// For hazard tracking, a pass is one command. A resource that it writes, as an attachment or
  /// from a shader, must not also have a read-only use in the pass (ErrorCode::overlap). Shader
  /// writes within a pass are unordered.
  void begin_pass(const PassDesc& desc);
  /// Adds a draw to the open pass.
  void draw(const RenderPipeline& pipeline, const DrawDesc& desc);
  /// The same for an indirect draw with a stride, or with a number of draws that the device reads.
  void draw(const RenderPipeline& pipeline, const DrawDesc& desc, const IndirectDesc& indirect);
  void end_pass();  ///< Ends the render pass.

  /// Begins an occlusion query in the open pass. Needs capability::occlusion_queries. Queries do
  /// not nest, and each must end before its pass does.
  ///
  /// When the pass ends, `result` receives a 64-bit number that is zero exactly if no sample of the
  /// query's draws passed the fragment tests. It must be 8 bytes at an offset that is a multiple of
  /// 8, which nothing else in the pass uses (ErrorCode::overlap).
  void begin_occlusion_query(const Range& result, const OcclusionQueryDesc& desc = {});
  void end_occlusion_query();  ///< Ends the occlusion query.

  /// Writes the device's clock to `result`, which is as for an occlusion query. The clock is read
  /// after every earlier command has finished and before any later one starts, so nothing overlaps
  /// across it. DeviceInfo::timestamp_ns gives the unit. Needs capability::timestamp_queries, and
  /// cannot be in a pass or on Queue::transfer.
  void write_timestamp(const Range& result, const TransferDesc& desc = {});

  /// Begins a labelled scope, for profiles and graphics debuggers. Scopes nest, and do not affect
  /// command order. A scope that begins inside a pass must end inside it.
  void begin_scope(std::string_view label);
  void end_scope();  ///< Ends the innermost scope.

  /// Returns the first validation error so far. A pass or scope that is still open is an error.
  Result<> validate() const;
  /// Removes all commands, slots, transients, data and errors. The graph keeps its host memory, so
  /// rebuilding it every frame does not allocate.
  void clear();

 private:
  friend struct detail::Internals;

  std::unique_ptr<detail::GraphState> state_;
  bool out_of_memory_ = false;
};

}  // namespace halyard
