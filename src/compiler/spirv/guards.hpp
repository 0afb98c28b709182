#pragma once

#include <map>

#include "compiler/spirv/editor.hpp"

namespace halyard::compiler::spirv {

/// Whether it stores through its first operand, or is an atomic operation on that. Atomic loads
/// count too: a loop that compares and exchanges must see what the exchange does.
bool is_store_or_atomic(spv::Op op);

/// Makes instructions conditional, by splitting their blocks. None may be in a loop's header.
class Guards {
 public:
  explicit Guards(Editor& editor) : editor_(editor) {}

  /// Writes `instruction` where the editor is, to run only if `condition` holds. Otherwise its
  /// result is zero. `block` is the label that it was under.
  void emit(const Instruction& instruction, Id condition, Id block);
  /// Mends the phi instructions that name the blocks that were split.
  void finish();

 private:
  Editor& editor_;
  std::map<Id, Id> last_halves_;  ///< By the label of a block that has been split.
};

}  // namespace halyard::compiler::spirv
