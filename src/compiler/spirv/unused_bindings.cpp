#include "compiler/spirv/unused_bindings.hpp"

#include <algorithm>
#include <utility>

#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/reflect.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::spirv {
namespace {

/// Returns how many words shorter that makes the module.
std::uint32_t unlist_unused(Editor& editor, const Usage& usage) {
  const auto is_unused = [&](Id id) {
    const auto variable = std::ranges::find(usage.variables, id, &Variable::id);
    return editor.module().has({id}, spv::Decoration::DescriptorSet) &&
           (variable == usage.variables.end() || !variable->is_used);
  };
  const Instruction& entry_point = *usage.entry_point;
  Words operands(entry_point.operands.begin(), entry_point.operands.end());
  // The list comes last, and is all of the ids but the function's.
  const auto list = operands.end() - (std::ssize(entry_point.ids) - 1);
  operands.erase(std::remove_if(list, operands.end(), is_unused), operands.end());
  editor.replace(entry_point);
  editor.emit(spv::Op::OpEntryPoint, operands);
  return static_cast<std::uint32_t>(entry_point.operands.size() - operands.size());
}

}  // namespace

Result<std::vector<EntryPoint>> reflect_and_unlist(const Binary& binary,
                                                   std::deque<Binary>& storage) {
  // Reflection comes first, as only the lists say which entry point an unused binding belongs to.
  const Module module(binary);
  auto entry_points = reflect(module);
  if (!entry_points) return entry_points;

  Editor editor(module);
  std::uint32_t removed = 0;
  for (const Usage& usage : find_usage(module)) removed += unlist_unused(editor, usage);
  if (removed == 0) return entry_points;
  auto edited = editor.finish();
  if (!edited) return std::unexpected(edited.error());

  const Bytes code = bytes_of(storage.emplace_back(std::move(*edited)).words);
  for (EntryPoint& entry : *entry_points) {
    Variant& variant = entry.variants.front();
    variant.code = code;
    // Every decoration comes after every OpEntryPoint.
    for (BindingSite& site : variant.binding_sites) {
      site.set_word -= removed;
      site.binding_word -= removed;
    }
  }
  return entry_points;
}

}  // namespace halyard::compiler::spirv
