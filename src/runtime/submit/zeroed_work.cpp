#include "runtime/submit/zeroed_work.hpp"

namespace halyard::detail {

Result<const plan::Work*> ZeroedWork::of(const GraphState& graph) {
  const plan::Work& work = graph.work;
  plan::find_unwritten(work, scratch_);
  if (scratch_.unwritten.empty()) return &work;
  for (const plan::Unwritten& part : scratch_.unwritten) {
    const std::uint32_t texture = work.resources[part.resource].texture;
    if (texture == plan::kNone) continue;
    const FormatInfo& format = info_of(work.graphics.textures[texture].shape.format);
    if (format.block_width == 1) continue;
    return fail(ErrorCode::unsupported,
                {graph.memory_names()[part.resource], " is read before all of it is written, and ",
                 format.name, " cannot be cleared; copy whole mips into it first, or declare it ",
                 "uninitialized"});
  }
  plan::add_zeroing(work, scratch_.unwritten, work_);
  return &work_;
}

}  // namespace halyard::detail
