#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "halyard/counters.hpp"
#include "halyard/fence.hpp"
#include "halyard/graph.hpp"
#include "halyard/handle.hpp"
#include "halyard/layouts.hpp"
#include "halyard/list.hpp"
#include "halyard/profiler.hpp"

/// Compiled graphs, and the options for submitting work.
namespace halyard {

namespace detail {
struct ProgramState;
}

/// Options for Device::compile and Device::explain.
struct ProgramDesc {
  std::string_view label{};
  /// How many command buffers are cached, each for one set of slot bindings. A new set rebinds an
  /// idle command buffer if the device can, and is otherwise recorded again without replanning.
  std::uint32_t max_recordings = 8;
  /// If the device was opened with "planner" disabled, `planned` means `canonical`.
  Layouts layouts = Layouts::planned;
  /// Times every submission. Each submission in flight then needs its own command buffer, so
  /// submitting blocks while all `max_recordings` of them are in flight.
  Profiler profiler{};
};

/// The resource or the bytes for one slot in one submission. A slot that no command uses may be
/// left unbound.
class SlotBinding {
 public:
  SlotBinding() = default;
  /// Binds a Buffer's range, which must have the slot's size, or at least that if the slot is
  /// resizable. If it overlaps another slot's range or a buffer that the graph uses directly,
  /// neither may be written (ErrorCode::overlap), because the plan assumes that they are disjoint.
  SlotBinding(Slot slot, Range range) : value_(Memory{std::move(slot), std::move(range)}) {}
  /// Binds a texture, which must have the slot's shape and every usage that the graph needs. The
  /// graph may also use the texture directly or through another slot only if both uses just sample.
  SlotBinding(TextureSlot slot, Texture texture)
      : value_(Image{std::move(slot), std::move(texture)}) {}
  /// Supplies push constants, which must have the slot's size. The bytes are copied, with no
  /// allocation for up to 64.
  SlotBinding(PushSlot slot, Bytes bytes) : value_(Push{slot, bytes.size()}) {
    Push& push = std::get<Push>(value_);
    if (bytes.size() > push.few.size()) push.many.resize(bytes.size());
    std::ranges::copy(bytes, push.many.empty() ? push.few.data() : push.many.data());
  }

 private:
  friend struct detail::Internals;

  struct Memory {
    Slot slot;
    Range range;
  };
  struct Image {
    TextureSlot slot;
    Texture texture;
  };
  struct Push {
    PushSlot slot;
    std::size_t size = 0;
    std::array<std::byte, 64> few{};
    std::vector<std::byte> many{};

    Bytes bytes() const { return {many.empty() ? few.data() : many.data(), size}; }
  };

  std::variant<Memory, Image, Push> value_;
};

/// One of the graphs of Device::submit_all, with its slot bindings. It borrows the graph.
class BoundGraph {
 public:
  /// The arguments are those of Device::submit.
  BoundGraph(const Graph& graph, const List<SlotBinding>& bindings = {})
      : graph_(&graph), slots_(bindings) {}

  const Graph& graph() const { return *graph_; }                ///< The graph.
  const List<SlotBinding>& bindings() const { return slots_; }  ///< Its slot bindings.

 private:
  const Graph* graph_;
  List<SlotBinding> slots_;
};

/// The buffers and textures that a submission may change.
struct WrittenMemory {
  /// A range that may be written.
  struct Part {
    Range range{};
    bool is_read = false;  ///< Whether any command may also read from its buffer or slot.
  };

  std::vector<Part> ranges{};
  /// Whole textures. The source of a copy is also listed.
  std::vector<Texture> textures{};
  /// The parts of ranges with `is_read` that are written before any command reads them.
  std::vector<Range> ranges_written_first{};
  /// The textures in which every mip level and layer is written before it is read.
  std::vector<Texture> textures_written_first{};
};

/// A compiled Graph, planned once and replayed. It keeps the graph's resources alive, but not those
/// bound to its slots. Any thread may submit it, even while an earlier submission is running.
class HALYARD_API Program : public detail::Handle<detail::ProgramState> {
 public:
  std::string_view label() const;  ///< The label that it was compiled with.
  /// The Program's counters. If it has slots, command counts are zero until its first submission.
  Counters counters() const;
  /// Lists what a submission with these slot bindings may write. If a kernel uses addresses without
  /// DispatchDesc::touches, this includes every buffer whose address has been taken.
  Result<WrittenMemory> writes(const List<SlotBinding>& slots = {}) const;
};

/// Options for Device::submit, Device::upload and Device::read.
struct SubmitDesc {
  Queue queue = Queue::main;
  /// Times a Graph, an upload or a read. A Program uses ProgramDesc::profiler instead.
  Profiler profiler{};
};

}  // namespace halyard
