#include "runtime/submit/bound_tables.hpp"

#include <algorithm>

namespace halyard::detail {
namespace {

/// A pass has no barrier inside it, and only shaders' storage accesses may race.
Result<> check_apart_in_pass(const GraphState& graph, const UsedTable& table,
                             const plan::Use& added, std::span<const plan::Use> own) {
  for (const plan::Use& use : own) {
    if (!plan::conflict(added, use) || (added.usage & use.usage) == HALYARD_USAGE_STORAGE) continue;
    return fail(
        ErrorCode::overlap,
        {"a pass uses a table of ", graph.tables_used.groups[table.group].state->name(),
         " that holds ", graph.memory_names()[use.resource],
         use.usage == HALYARD_USAGE_PASS ? ", which is one of its targets"
                                         : ", which it also uses directly, and one writes"});
  }
  return {};
}

std::string name_in(const BindGroupState& group, std::uint32_t entry, std::uint64_t memory) {
  for (const TableElement& it : group.tables->elements_in(entry)) {
    if (it.buffer && it.buffer->id == memory) return join({it.buffer->name()});
    if (it.texture && it.texture->id == memory) return join({it.texture->name()});
  }
  return "a resource";  // Another thread has replaced it since.
}

}  // namespace

Result<> BoundTables::bind(const GraphTables& tables) {
  tables_ = &tables;
  versions_.clear();
  for (const GraphTables::Group& group : tables.groups) {
    auto version = group.state->tables->current();
    if (!version) return fail({group.state->name()}, version.error());
    versions_.push_back(std::move(*version));
  }
  return {};
}

void BoundTables::add_to(BackendObjects& objects) const {
  for (std::size_t index = 0; index < versions_.size(); ++index) {
    objects.groups[tables_->groups[index].set] = versions_[index]->set;
  }
}

void BoundTables::add_to(plan::Footprint& footprint) const {
  for (const UsedTable& table : tables_->used) {
    footprint.add(versions_[table.group]->extents[table.entry], table.access);
  }
}

void BoundTables::add_sets_to(std::vector<plan::Extent>& key) const {
  for (const auto& version : versions_) key.push_back({version->set_id});
}

std::uint64_t BoundTables::serial() const {
  std::uint64_t sum = 0;
  for (const auto& version : versions_) sum += version->serial;
  return sum;
}

void BoundTables::find_named(const GraphState& graph) {
  named_.clear();
  for (std::uint32_t resource = 0; resource < graph.work.resources.size(); ++resource) {
    named_.push_back({graph.memory_id(resource), resource});
  }
  for (const plan::Use& use : graph.work.uses)
    named_[use.resource].is_written |= writes(use.access);
  std::erase_if(named_, [](const Named& it) { return it.memory == 0; });
}

std::vector<TableOverlap> BoundTables::find_overlaps() const {
  std::vector<TableOverlap> found;
  for (std::uint32_t index = 0; index < tables_->used.size(); ++index) {
    const UsedTable& table = tables_->used[index];
    const plan::SortedExtents& held = *versions_[table.group]->extents[table.entry];
    for (const auto& [memory, resource, is_written] : named_) {
      if (!is_written && !writes(table.access)) continue;
      for (const plan::Extent& extent : held.in(memory)) {
        found.push_back({index, resource, extent.begin, extent.end});
      }
    }
  }
  return found;
}

Result<const plan::Work*> BoundTables::add_uses(const GraphState& graph, const plan::Work& work,
                                                plan::Work& room) {
  const std::vector<UsedTable>& used = tables_->used;
  if (used.empty()) return &work;
  find_named(graph);
  planned_ = find_overlaps();
  if (planned_.empty() && std::ranges::none_of(used, writes, &UsedTable::access)) return &work;

  room = work;
  room.uses.clear();
  auto next = tables_->users.begin();
  for (std::uint32_t index = 0; index < work.commands.size(); index = work.after(index)) {
    plan::Command& command = room.commands[index];
    const std::span<const plan::Use> own = plan::slice(work.uses, command.uses);
    command.uses.first = plan::count(room.uses);
    room.uses.insert(room.uses.end(), own.begin(), own.end());
    for (; next != tables_->users.end() && next->command == command.number; ++next) {
      const UsedTable& table = used[next->table];
      const std::uint8_t usage = usage_of(table.kind);
      // A write through a table may leave any element as it was.
      const Access access = writes(next->access) ? Access::read_write : Access::read;
      // Any two tables of buffers, or of textures, may share an element.
      const std::uint64_t sort = is_buffer(table.kind) ? 0 : 1;
      room.uses.push_back({tables_->resource, usage, access, sort, sort + 1});
      for (const TableOverlap& it :
           std::ranges::equal_range(planned_, next->table, {}, &TableOverlap::table)) {
        room.uses.push_back({it.resource, usage, access, it.begin, it.end});
        if (command.kind != HALYARD_COMMAND_BEGIN_PASS) continue;
        HALYARD_TRY(check_apart_in_pass(graph, table, room.uses.back(), own));
      }
    }
    command.uses.count = plan::count(room.uses) - command.uses.first;
  }
  return &room;
}

Result<> BoundTables::check_planned_for() const {
  for (const TableOverlap& now : find_overlaps()) {
    const auto covers = [&](const TableOverlap& then) {
      return then.table == now.table && then.resource == now.resource && then.begin <= now.begin &&
             now.end <= then.end;
    };
    if (std::ranges::any_of(planned_, covers)) continue;
    const UsedTable& table = tables_->used[now.table];
    const BindGroupState& group = *tables_->groups[table.group].state;
    const std::uint64_t memory = std::ranges::find(named_, now.resource, &Named::resource)->memory;
    return fail(ErrorCode::overlap,
                {"a table of ", group.name(), " has gained ", name_in(group, table.entry, memory),
                 ", which the graph also uses directly, and one of the two writes or copies it",
                 "; compile the graph again"});
  }
  return {};
}

}  // namespace halyard::detail
