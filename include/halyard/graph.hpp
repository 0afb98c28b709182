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

namespace halyard {

namespace detail {
struct GraphState;
}

/// A range of a Graph whose memory is named at each submission.
class Slot : public Range {};

/// A texture of a Graph that is named at each submission.
class TextureSlot : public TextureView {};

struct TransientDesc {
  /// Leaves its first contents undefined, so that it is never zeroed.
  bool uninitialized = false;
};

struct TransferDesc {
  std::string_view label{};
};

/// Commands as the user wrote them, for Device::compile or Device::submit.
///
/// The results are those of running the commands one by one in the order written; Halyard finds
/// the barriers and image layouts, and runs together whatever does not share bytes, or a mip and
/// layer. Recording calls return nothing. The first mistake is kept, with its command's index and
/// label, and reported by `validate`, `compile` and `submit`.
///
/// A Graph belongs to one thread at a time, and keeps alive what it refers to. It may be changed or
/// dropped as soon as `compile` or `submit` returns. The ranges and views that it gives out serve
/// only in it, until it is cleared, and slots also for the Programs compiled from it.
class HALYARD_API Graph {
 public:
  Graph() noexcept;
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  ~Graph();

  /// Memory that each submission supplies, readable and writable.
  Slot slot(std::string_view label, std::uint64_t size);
  /// Memory that lasts from its first use in a submission to its last, and is shared with other
  /// transients outside that time.
  ///
  /// Bytes that no earlier command could have written read as zero, by a fill that is added only
  /// then. A command that only writes a range is taken to write all of it, so before a shader that
  /// writes some elements and leaves the rest, `fill` the range yourself.
  Range transient(std::string_view label, std::uint64_t size, const TransientDesc& desc = {});
  /// A read-only copy of `bytes` that travels with the graph: a one-shot submission takes its space
  /// from a ring, and a Program keeps the bytes it was compiled with.
  Range data(Bytes bytes);
  /// A texture that each submission supplies, such as a Surface's.
  TextureSlot texture_slot(std::string_view label, const TextureShape& shape);
  /// A texture that lasts and starts as a transient does. Those of one shape and usage share
  /// memory.
  TextureView transient_texture(std::string_view label, const TextureShape& shape,
                                const TransientDesc& desc = {});

  void dispatch(const Kernel& kernel, const DispatchDesc& desc);
  /// The ranges have the same size and do not overlap. Any offset and size will do, zero too.
  void copy(const Range& from, const Range& to, const TransferDesc& desc = {});
  /// Repeats the four bytes of `value`, low byte first, from the range's start. Any offset and size
  /// will do.
  void fill(const Range& range, std::uint32_t value, const TransferDesc& desc = {});

  void copy(const Range& from, const TextureView& to, const TexelCopyDesc& desc = {});
  void copy(const TextureView& from, const Range& to, const TexelCopyDesc& desc = {});
  /// The two boxes are not in the same mip and layer of one texture.
  void copy(const TextureView& from, const TextureView& to, const TextureCopyDesc& desc = {});

  /// Only draws come between these two, and they reach the targets in the order written.
  ///
  /// For hazards a pass is one command. What it writes, as a target or from a shader, it must not
  /// also use for reading alone (ErrorCode::overlap), and its shaders' writes are in no order.
  void begin_pass(const PassDesc& desc);
  void draw(const RenderPipeline& pipeline, const DrawDesc& desc);
  void end_pass();

  /// Names the commands in between, for profiles and graphics debuggers. Scopes nest, and do not
  /// affect the order. One that begins in a pass ends in it.
  void begin_scope(std::string_view label);
  void end_scope();

  /// The first mistake so far. A pass or a scope that is still open is one.
  Result<> validate() const;
  /// Forgets all commands, slots, transients, data and mistakes, but keeps its memory, so that a
  /// graph rebuilt every frame does not allocate.
  void clear();

 private:
  friend struct detail::Internals;

  std::unique_ptr<detail::GraphState> state_;
  bool out_of_memory_ = false;
};

}  // namespace halyard
