#include "plan/timetable.hpp"

#include <algorithm>
#include <map>

#include "halyard/backend_profiling.h"
#include "plan/label_table.hpp"

namespace halyard::plan {
namespace {

using Entry = Timetable::Entry;
using Source = Timetable::Source;

ZoneKind zone_kind_of(std::uint32_t command) {
  switch (command) {
    case HALYARD_COMMAND_DISPATCH:
    case HALYARD_COMMAND_DISPATCH_INDIRECT: return ZoneKind::dispatch;
    case HALYARD_COMMAND_FILL:
    case HALYARD_COMMAND_CLEAR_TEXTURE: return ZoneKind::fill;
    case HALYARD_COMMAND_BEGIN_PASS: return ZoneKind::pass;
    default: return ZoneKind::copy;
  }
}

class TimetableMaker {
 public:
  TimetableMaker(const Work& work, const Measuring& measuring, Plan& plan, Timetable& out)
      : work_(work), measuring_(measuring), plan_(plan), out_(out), labels_(out.labels) {}

  void add_scopes() {
    for (const auto& [start, parent] : work_.labels.scopes) {
      const std::string label(work_.labels[start]);
      const std::string path =
          parent == kNone ? label : out_.labels[out_.scopes[parent].path] + "/" + label;
      out_.scopes.push_back({labels_.intern(label), labels_.intern(path), parent});
    }
  }

  void add_level(std::uint32_t level) {
    list_members(plan_.levels[level].commands);
    if (members_.empty()) return;
    if (measuring_.statistics) count_statistics();
    if (measuring_.spans) return time_by_spans(level);

    const auto is_dispatch = [](const Entry& it) { return it.kind == ZoneKind::dispatch; };
    const bool stripes = !measuring_.stripes.empty();
    const bool first_stripes =
        stripes && out_.before_stripes == kNone && std::ranges::any_of(members_, is_dispatch);
    const bool stamped = !stripes || !std::ranges::all_of(members_, is_dispatch);
    // In levels mode a barrier counts as part of the level after it.
    if (level == 0 || first_stripes || (stamped && measuring_.mode != ProfileMode::levels)) {
      stamp(members_.front().from, HALYARD_MEASURE_STAMP_BEFORE);
    }
    if (first_stripes) out_.before_stripes = out_.stamps - 1;
    if (stripes) time_by_stripes();
    if (stamped) time_by_stamps(level);
    if (level + 1 == plan_.levels.size())
      stamp(members_.back().to - 1, HALYARD_MEASURE_STAMP_AFTER);
  }

 private:
  /// Each stands for the run of the plan's commands that it is made of.
  void list_members(HalyardSpan commands) {
    members_.clear();
    for (std::uint32_t index = commands.first; index < commands.first + commands.count; ++index) {
      if (plan_.origins[index] == kNone) continue;
      const Command& command = work_.commands[plan_.origins[index]];
      if (!follows_pass(command.kind)) {
        members_.push_back({.kind = zone_kind_of(command.kind),
                            .mode = measuring_.mode,
                            .source = Source::spans,
                            .from = index,
                            .label = label_of(command),
                            .scope = command.scope,
                            .command = command.number,
                            .groups = command.kind == HALYARD_COMMAND_DISPATCH
                                          ? std::uint64_t{command.groups[0]} * command.groups[1] *
                                                command.groups[2]
                                          : 0,
                            .bytes = bytes_of(command)});
      }
      members_.back().to = index + 1;
    }
  }

  std::uint32_t label_of(const Command& command) {
    const std::string_view label = work_.labels[command.label];
    if (!command.is_unlabelled || !measuring_.name_kernel) return labels_.intern(label);
    const auto [known, is_new] = kernel_labels_.try_emplace({command.kernel, label});
    if (is_new) known->second = labels_.intern(measuring_.name_kernel(command.kernel, label));
    return known->second;
  }

  std::uint64_t bytes_of(const Command& command) const {
    if (command.kind == HALYARD_COMMAND_BEGIN_PASS) return 0;
    std::uint64_t bytes = 0;
    for (const Use& use : slice(work_.uses, command.uses)) {
      if (work_.resources[use.resource].texture != kNone) continue;
      bytes += (use.end - use.begin) * (use.access == Access::read_write ? 2 : 1);
    }
    if (measuring_.data_resource == kNone) return bytes;
    for (const HalyardRange& range : slice(work_.ranges, command.ranges)) {
      if (range.resource == measuring_.data_resource) bytes += range.size;
    }
    return bytes;
  }

  void mark_both_ends(const Entry& member, std::uint32_t measure) {
    plan_.commands[member.from].measures |= measure;
    plan_.commands[member.to - 1].measures |= measure;
  }

  /// Returns its number. It is the latest so far.
  std::uint32_t stamp(std::uint32_t command, std::uint32_t when) {
    std::uint32_t& measures = plan_.commands[command].measures;
    if ((measures & when) == 0) ++out_.stamps;
    measures |= when;
    return out_.stamps - 1;
  }

  void count_statistics() {
    for (const Entry& member : members_) {
      if (member.kind != ZoneKind::dispatch && member.kind != ZoneKind::pass) continue;
      mark_both_ends(member, HALYARD_MEASURE_STATISTICS);
      out_.counted.push_back(member);
    }
  }

  /// For a level of several commands. It is in a scope only if they are all in the same one.
  Entry whole_level(std::uint32_t level) {
    const std::uint32_t scope = members_.front().scope;
    const bool one_scope =
        std::ranges::all_of(members_, [&](const Entry& it) { return it.scope == scope; });
    return {.kind = ZoneKind::level,
            .mode = ProfileMode::levels,
            .source = Source::spans,
            .from = members_.front().from,
            .to = members_.back().to,
            .label = labels_.intern("level " + std::to_string(level)),
            .scope = one_scope ? scope : kNone};
  }

  void time_by_spans(std::uint32_t level) {
    for (const Entry& member : members_) mark_both_ends(member, HALYARD_MEASURE_SPANS);
    if (measuring_.mode == ProfileMode::levels && members_.size() > 1) {
      out_.entries.push_back(whole_level(level));
    } else {
      out_.entries.insert(out_.entries.end(), members_.begin(), members_.end());
    }
  }

  void time_by_stripes() {
    for (Entry member : members_) {
      if (member.kind != ZoneKind::dispatch) continue;
      const auto [first, number] = measuring_.stripes[plan_.origins[member.from]];
      member.source = Source::stripes;
      member.from = first;
      member.to = first + number;
      out_.entries.push_back(member);
    }
  }

  /// A pass runs from the stamp before it, so it includes whatever it could not start beside.
  void time_by_stamps(std::uint32_t level) {
    const std::uint32_t start = out_.stamps - 1;
    const auto add = [&](Entry entry, std::uint32_t from) {
      if (entry.mode == ProfileMode::overlap) entry.mode = ProfileMode::levels;
      entry.source = Source::stamps;
      entry.to = stamp(entry.to - 1, HALYARD_MEASURE_STAMP_AFTER);
      entry.from = from;
      out_.entries.push_back(entry);
    };
    if (members_.size() == 1) return add(members_.front(), start);
    for (const Entry& member : members_) {
      if (member.kind == ZoneKind::pass) add(member, out_.stamps - 1);
    }
    add(whole_level(level), start);
  }

  const Work& work_;
  const Measuring& measuring_;
  Plan& plan_;
  Timetable& out_;
  LabelTable labels_;
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> kernel_labels_;
  std::vector<Entry> members_;  ///< The current level's commands, with each pass as one.
};

}  // namespace

Timetable make_timetable(const Work& work, const Measuring& measuring, Plan& plan) {
  Timetable timetable{.mode = measuring.mode};
  TimetableMaker maker(work, measuring, plan, timetable);
  maker.add_scopes();
  for (std::uint32_t level = 0; level < plan.levels.size(); ++level) maker.add_level(level);
  plan.timed = true;
  return timetable;
}

}  // namespace halyard::plan
