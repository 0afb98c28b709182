#pragma once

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

namespace halyard {

namespace detail {
struct ProgramState;
}

struct ProgramDesc {
  std::string_view label{};
  /// How many sets of slot bindings keep a recording. Another set takes over an idle recording
  /// where the device can rebind it, and is otherwise recorded again, without planning again.
  std::uint32_t max_recordings = 8;
  /// On a device opened without "planner", `planned` means `canonical`.
  Layouts layouts = Layouts::planned;
  /// Times every submission. Each that is in flight then takes a recording, so submitting blocks
  /// while all of them are.
  Profiler profiler{};
};

/// The memory for one slot in one submission.
///
/// `range` is of a Buffer, and has the slot's size. Where it shares bytes with another slot's range
/// or with a fixed buffer of the graph, neither may be written (ErrorCode::overlap): the order of
/// commands was planned with the two apart. A slot that no command uses may be left out.
class SlotBinding {
 public:
  SlotBinding() = default;
  SlotBinding(Slot slot, Range range) : value_(Memory{std::move(slot), std::move(range)}) {}
  /// The texture has the slot's shape, and every usage that the graph makes of the slot. The graph
  /// may reach it in another way too only if both just sample it.
  SlotBinding(TextureSlot slot, Texture texture)
      : value_(Image{std::move(slot), std::move(texture)}) {}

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

  std::variant<Memory, Image> value_;
};

/// The buffers and textures that a submission may change.
struct WrittenMemory {
  struct Part {
    Range range{};
    bool is_read = false;  ///< Whether any command may also read from its buffer or slot.
  };

  std::vector<Part> ranges{};
  /// Whole textures. The source of a copy counts too.
  std::vector<Texture> textures{};
  /// The parts of ranges with `is_read` that are written before any command reads them.
  std::vector<Range> ranges_written_first{};
  /// The textures of which every mip and layer is.
  std::vector<Texture> textures_written_first{};
};

/// A Graph that is planned once and replayed. It keeps alive all that the graph did, but not what
/// is given to its slots. Any thread may submit it, also while it is still running.
class HALYARD_API Program : public detail::Handle<detail::ProgramState> {
 public:
  std::string_view label() const;
  /// If it has slots, the counts of commands are zero until its first submission.
  Counters counters() const;
  /// What submitting it with these slots may change. If a kernel uses addresses without
  /// DispatchDesc::touches, that includes every buffer whose address has been taken.
  Result<WrittenMemory> writes(const List<SlotBinding>& slots = {}) const;
};

struct SubmitDesc {
  Queue queue = Queue::main;
  /// Times a Graph, an upload or a read. A Program has its own, from ProgramDesc.
  Profiler profiler{};
};

}  // namespace halyard
