#pragma once

#include <cstdint>
#include <string_view>

#include "halyard/counters.hpp"
#include "halyard/fence.hpp"
#include "halyard/graph.hpp"
#include "halyard/handle.hpp"
#include "halyard/layouts.hpp"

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
};

/// A Graph that is planned once and replayed. It keeps its kernels and fixed buffers alive, but not
/// the buffers given to its slots. Any thread may submit it, also while it is still running.
class HALYARD_API Program : public detail::Handle<detail::ProgramState> {
 public:
  std::string_view label() const;
  /// If it has slots, the counts of commands are zero until its first submission.
  Counters counters() const;
};

/// The memory for one slot in one submission.
///
/// `range` is of a Buffer, and has the slot's size. Where it shares bytes with another slot's range
/// or with a fixed buffer of the graph, neither may be written (ErrorCode::overlap): the order of
/// commands was planned with the two apart. A slot that no command uses may be left out.
struct SlotBinding {
  Slot slot{};
  Range range{};
};

struct SubmitDesc {
  Queue queue = Queue::main;
};

}  // namespace halyard
