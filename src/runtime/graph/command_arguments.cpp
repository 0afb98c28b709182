#include "runtime/graph/command_arguments.hpp"

namespace halyard::detail {
namespace {

Result<> add_touch(CommandBuilder& builder, const Touch& touch) {
  const auto at = builder.locate(touch.range, touch.access);
  HALYARD_TRY(at);
  if (touch.access != Access::none && at->range.size != 0) {
    builder.use(*at, HALYARD_USAGE_STORAGE, touch.access, {0, at->range.size});
  }
  return {};
}

}  // namespace

Result<> add_touches(CommandBuilder& builder, const List<Touch>& touches) {
  for (std::size_t index = 0; index < touches.size(); ++index) {
    const auto added = add_touch(builder, touches[index]);
    if (!added) return fail({"item ", index, " of what it touches"}, added.error());
  }
  return {};
}

Result<> add_push(CommandBuilder& builder, const Bindable& pipeline, Bytes bytes) {
  const std::uint32_t size = pipeline.linked().push_size;
  // A host's struct may have padding at its end that the shader's lacks.
  if (bytes.size() < size || bytes.size() > plan::align_up(size, 16)) {
    return fail(
        ErrorCode::binding_mismatch,
        {pipeline.name(), " has ", size, " bytes of push constants, and is given ", bytes.size()});
  }
  if (builder.runs()) builder.command.push = builder.graph.work.add_push(bytes.first(size));
  return {};
}

Result<> add_late_push(CommandBuilder& builder, const Bindable& pipeline, Bytes bytes,
                       const PushSlot& slot) {
  GraphState& graph = builder.graph;
  if (Internals::graph(slot) != graph.id) return of_another_graph("push slot");
  GraphResources::Local& local = graph.locals[Internals::local(slot)];
  const std::uint32_t offset = Internals::offset(slot);
  const std::uint32_t all = pipeline.linked().push_size;
  if (offset >= all || offset + local.size > plan::align_up(all, 16)) {
    return fail(ErrorCode::binding_mismatch,
                {pipeline.name(), " has ", all, " bytes of push constants, and ",
                 graph.locals.name(GraphResources::Kind::push, local), " has ", local.size,
                 " at offset ", offset});
  }
  const std::uint32_t size = std::min(static_cast<std::uint32_t>(local.size), all - offset);
  if (size < all && bytes.empty()) {
    return fail(ErrorCode::binding_mismatch,
                {pipeline.name(), " has ", all, " bytes of push constants, and ",
                 graph.locals.name(GraphResources::Kind::push, local), " covers only ", size,
                 "; give the whole block in push too"});
  }
  if (!bytes.empty()) HALYARD_TRY(add_push(builder, pipeline, bytes));
  if (!builder.runs()) return {};

  plan::Work& work = graph.work;
  if (bytes.empty()) builder.command.push = work.add_push(all);
  local.usage = HALYARD_USAGE_UNIFORM;
  work.late_push.push_back({builder.command.number, local.offset, offset, size});
  return {};
}

Result<std::uint32_t> add_indirect(CommandBuilder& builder, const Range& range,
                                   std::uint64_t size) {
  auto at = builder.locate(range, Access::read);
  HALYARD_TRY(at);
  HALYARD_TRY(check_alignment(range.offset(), HALYARD_USAGE_INDIRECT, {}, at->name));
  if (range.size() < size) {
    return fail(ErrorCode::out_of_range, {"the range of ", at->name, " has ", range.size(),
                                          " bytes, and the counts take ", size});
  }
  at->range.size = size;
  return builder.use_and_list(*at, HALYARD_USAGE_INDIRECT, Access::read);
}

}  // namespace halyard::detail
