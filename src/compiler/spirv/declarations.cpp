#include "compiler/spirv/declarations.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "compiler/spirv/editor.hpp"
#include "compiler/spirv/reflect.hpp"
#include "compiler/spirv/usage.hpp"

namespace halyard::compiler::spirv {
namespace {

/// Variables, each with NonWritable or NonReadable.
using Promises = std::set<std::pair<Id, spv::Decoration>>;

struct Entry {
  const Usage* usage = nullptr;
  Variant* variant = nullptr;
  Promises wanted{};  ///< Those that it lacks, and that would let more devices run it.
  Promises broken{};  ///< Those that its code would not keep.
};

/// A site's words end an OpDecorate.
Id variable_at(const BindingSite& site, const Words& words) { return words[site.set_word - 2]; }

bool is_used(const Usage& usage, Id id) {
  const auto variable = std::ranges::find(usage.variables, id, &Variable::id);
  return variable != usage.variables.end() && variable->is_used;
}

Entry survey(const Module& module, const Usage& usage, EntryPoint& reflected) {
  Entry entry{&usage, &reflected.variants.front()};
  // One that writes anything needs the feature anyway.
  const bool only_reads =
      (reflected.stage == Stage::vertex || reflected.stage == Stage::fragment) &&
      std::ranges::none_of(reflected.bindings, writes, &BindingInfo::access);
  for (const BindingSite& site : entry.variant->binding_sites) {
    const Id variable = variable_at(site, module.binary().words);
    const BindingInfo& binding = reflected.bindings[site.index];
    const bool is_texture = binding.kind == BindingKind::storage_texture;
    if (!is_used(usage, variable) || (!is_texture && binding.kind != BindingKind::storage_buffer)) {
      continue;
    }
    const auto note = [&](spv::Decoration promise, bool breaks, bool helps) {
      if (breaks) {
        entry.broken.emplace(variable, promise);
      } else if (helps && !promises(module, module.definition(variable), promise)) {
        entry.wanted.emplace(variable, promise);
      }
    };
    const bool lacks_format = is_texture && binding.format == Format::none;
    note(spv::Decoration::NonWritable, writes(binding.access), only_reads || lacks_format);
    note(spv::Decoration::NonReadable, binding.access != Access::write, lacks_format);
  }
  return entry;
}

/// False if it lists no binding that it does not use.
bool unlist_unused(Editor& editor, const Usage& usage) {
  const auto is_unused = [&](Id id) {
    return editor.module().has({id}, spv::Decoration::DescriptorSet) && !is_used(usage, id);
  };
  const Instruction& entry_point = *usage.entry_point;
  Words operands(entry_point.operands.begin(), entry_point.operands.end());
  // The list comes last, and is all of the ids but the function's.
  const auto list = operands.end() - (std::ssize(entry_point.ids) - 1);
  operands.erase(std::remove_if(list, operands.end(), is_unused), operands.end());
  editor.replace(entry_point);
  editor.emit(spv::Op::OpEntryPoint, operands);
  return operands.size() < entry_point.operands.size();
}

/// Removes every other entry point, and the functions that none of these reaches.
void keep_only(Editor& editor, std::span<const Entry> entries) {
  using enum spv::Op;
  std::set<const Instruction*> declarations;
  std::set<Id> roots;
  std::set<Id> functions;
  for (const Entry& entry : entries) {
    declarations.insert(entry.usage->entry_point);
    roots.insert(entry.usage->entry_point->operands[1]);
    functions.insert(entry.usage->functions.begin(), entry.usage->functions.end());
  }
  bool in_other_function = false;
  for (const Instruction& each : editor.module().instructions()) {
    if (each.op == OpFunction) in_other_function = !functions.contains(each.result);
    const bool is_mode = each.op == OpExecutionMode || each.op == OpExecutionModeId;
    if (in_other_function || (is_mode && !roots.contains(each.operands[0])) ||
        (each.op == OpEntryPoint && !declarations.contains(&each))) {
      editor.remove(each);
    }
  }
}

/// Gives these entry points one module, with all that they want.
Result<> tighten(const Module& module, std::span<const Entry> entries, bool alone,
                 std::deque<Binary>& storage) {
  Editor editor(module);
  bool changed = alone;
  if (alone) keep_only(editor, entries);
  Promises wanted;
  for (const Entry& entry : entries) {
    changed |= unlist_unused(editor, *entry.usage);
    wanted.insert(entry.wanted.begin(), entry.wanted.end());
  }
  for (const auto& [variable, promise] : wanted) {
    editor.annotate(spv::Op::OpDecorate, {variable, std::to_underlying(promise)});
  }
  if (!changed && wanted.empty()) return {};
  auto edited = editor.finish();
  if (!edited) return std::unexpected(edited.error());
  const Module after(storage.emplace_back(std::move(*edited)));
  for (const Entry& entry : entries) replace_code(*entry.variant, module.binary().words, after);
  return {};
}

/// Moves the first entry point to a group, with all the others that can share a module with it.
std::vector<Entry> take_group(std::vector<Entry>& entries) {
  std::vector<Entry> group;
  std::vector<Entry> rest;
  Promises wanted;
  Promises broken;
  const auto meet = [](const Promises& some, const Promises& others) {
    return std::ranges::any_of(some, [&](const auto& it) { return others.contains(it); });
  };
  for (Entry& entry : entries) {
    const bool clashes = meet(entry.wanted, broken) || meet(entry.broken, wanted);
    if (!clashes) {
      wanted.insert(entry.wanted.begin(), entry.wanted.end());
      broken.insert(entry.broken.begin(), entry.broken.end());
    }
    (clashes ? rest : group).push_back(std::move(entry));
  }
  entries = std::move(rest);
  return group;
}

}  // namespace

Result<std::vector<EntryPoint>> reflect_and_tighten(const Module& module,
                                                    std::deque<Binary>& storage) {
  // Reflection comes first, as only the lists say which entry point an unused binding belongs to.
  auto entry_points = reflect(module);
  if (!entry_points) return entry_points;

  const std::vector<Usage> usages = find_usage(module);
  std::vector<Entry> entries;
  entries.reserve(usages.size());
  for (std::size_t index = 0; index < usages.size(); ++index) {
    entries.push_back(survey(module, usages[index], (*entry_points)[index]));
  }
  // Where a kernel writes what a vertex shader reads, no one declaration is true of both.
  while (!entries.empty()) {
    const std::vector<Entry> group = take_group(entries);
    const auto done = tighten(module, group, group.size() < usages.size(), storage);
    if (!done) return std::unexpected(done.error());
  }
  return entry_points;
}

void replace_code(Variant& variant, const Words& before, const Module& after) {
  variant.code = bytes_of(after.binary().words);
  for (BindingSite& site : variant.binding_sites) {
    const Target variable{variable_at(site, before)};
    site.set_word = after.word_of(variable, spv::Decoration::DescriptorSet).value_or(0);
    site.binding_word = after.word_of(variable, spv::Decoration::Binding).value_or(0);
  }
}

}  // namespace halyard::compiler::spirv
