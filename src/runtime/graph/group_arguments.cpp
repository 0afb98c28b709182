#include "runtime/graph/group_arguments.hpp"

#include "runtime/device/device.hpp"
#include "runtime/graph/list_arguments.hpp"
#include "runtime/resources/bind_group.hpp"
#include "runtime/rules/layout_rules.hpp"

namespace halyard::detail {
namespace {

using GroupPointer = std::shared_ptr<BindGroupState>;

/// The index of the group's entry for one of the pipeline's bindings.
Result<std::uint32_t> entry_for(const AdmittedGroup& bound, const Bindable& pipeline,
                                std::uint32_t binding) {
  if (bound.group->pipeline) return binding;
  if (bound.is_native) return pipeline.seating().places[binding].binding;
  return find_entry(bound.group->layout, pipeline.linked().bindings, binding);
}

Result<> admit_binding(CommandBuilder& builder, const Bindable& pipeline, std::uint32_t binding,
                       AdmittedGroup& bound) {
  const BindingInfo& declared = pipeline.linked().bindings[binding];
  const auto index = entry_for(bound, pipeline, binding);
  HALYARD_TRY(index);
  if (bound.group->tables && bound.group->layout[*index].table) {
    if (!bound.is_native) return pipeline.needs_its_layouts();
    GraphState& graph = builder.graph;
    const plan::Command& user =
        graph.pass ? graph.work.commands[graph.pass.begin] : builder.command;
    if (builder.runs()) graph.tables_used.add_use(user.number, *bound.group, *index, declared);
    return {};
  }
  const HalyardRange& range = builder.graph.work.ranges[bound.numbers.ranges + *index];
  if (!is_buffer(declared.kind)) return use_images(builder, range, declared);

  const BindGroupState::Entry& entry = bound.group->entries[*index];
  if (entry.touched.size == 0)
    return check_empty_binding(declared, entry.size, bound.group->name());
  if (entry.size < declared.min_size) {
    return check_min_size(entry.size, declared, bound.group->name());
  }
  if (*index < bound.group->dynamic_count) {
    bound.accesses |= std::uint32_t{std::to_underlying(declared.access)} << (2 * *index);
  } else {
    builder.use({range}, usage_of(declared.kind), declared.access, entry.touched);
  }
  return {};
}

Result<> check_is_for(const BindGroupState& group, const Bindable& pipeline, bool whole) {
  if (group.device != pipeline.device) return other_device(group.name());
  if (whole == (group.pipeline != nullptr))
    return whole ? group.check_serves(pipeline) : Result<>();
  return fail(ErrorCode::binding_mismatch,
              {group.name(), whole ? " was made for a layout, and so goes in bind_groups"
                                   : " was made for a pipeline, and so goes in bind_group"});
}

/// Checks the group against the bindings of `set`, and adds its uses, unless the pass has.
[[gnu::noinline]] Result<> admit(CommandBuilder& builder, const Bindable& pipeline,
                                 const UsedSet& set, const GroupPointer& group,
                                 AdmittedGroup& bound) {
  GroupMemo& memo = builder.graph.group_memo;
  const bool remembers = builder.is_running_draw();
  const std::uint64_t hash = hash_of(group.get()) + hash_of(&set);
  const auto is_same = [&](std::uint32_t known) {
    return memo.admitted[known].group == group.get() && memo.admitted[known].set == &set;
  };
  if (remembers) {
    if (const std::uint32_t known = memo.index.find(hash, is_same); known != plan::kNone) {
      bound = memo.admitted[known];
      return {};
    }
  }

  const ShaderSet& shaders = *pipeline.shaders;
  const bool whole = &set == &shaders.whole;
  HALYARD_TRY(check_is_for(*group, pipeline, whole));
  bound = {.set = &set,
           .group = group.get(),
           .numbers = builder.graph.number_of(group),
           .is_native = !group->handles.empty() &&
                        (whole || (set.number < shaders.layouts.size() &&
                                   shaders.layouts[set.number] == group->layout))};
  for (std::uint32_t binding = set.first; binding < set.end; ++binding) {
    if (shaders.linked.bindings[binding].access == Access::none) continue;
    const Result<> admitted = admit_binding(builder, pipeline, binding, bound);
    if (!admitted) return pipeline.at_binding(binding, admitted.error());
  }
  if (remembers) {
    memo.index.intern(hash, plan::count(memo.admitted), is_same);
    memo.admitted.push_back(bound);
  }
  return {};
}

[[gnu::cold, gnu::noinline]] Failure bad_offset(const BindGroupState& group, std::size_t index,
                                                std::uint32_t offset) {
  const BindGroupState::Entry& entry = group.entries[index];
  const std::string which =
      join({"the dynamic offset for binding ", group.layout[index].binding, " of ", group.name()});
  if (offset > entry.max_offset) {
    return fail(ErrorCode::out_of_range,
                {which, " takes its range outside the buffer; the most is ", entry.max_offset});
  }
  return fail(ErrorCode::misaligned, {which, " is ", offset, ", not a multiple of the device's ",
                                      "alignment of ", entry.alignment});
}

Result<> add_offsets(CommandBuilder& builder, std::span<const std::uint32_t> offsets,
                     AdmittedGroup& bound) {
  plan::Work& work = builder.graph.work;
  const BindGroupState& group = *bound.group;
  bound.offsets = plan::count(work.offsets);
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    const std::uint32_t offset = offsets[index];
    const BindGroupState::Entry& entry = group.entries[index];
    if (offset > entry.max_offset || (offset & (entry.alignment - 1)) != 0) {
      return bad_offset(group, index, offset);
    }
    work.offsets.push_back(offset);
    const auto access = static_cast<Access>((bound.accesses >> (2 * index)) & 3);
    if (access == Access::none) continue;
    builder.use({{work.ranges[bound.numbers.ranges + index].resource, entry.offset + offset}},
                usage_of(group.layout[index].kind), access, entry.touched);
  }
  return {};
}

bool same_offsets(std::span<const std::uint32_t> offsets, const std::uint32_t* last) {
  for (const std::uint32_t offset : offsets) {
    if (offset != *last++) return false;
  }
  return true;
}

/// Lists a range for each of the pipeline's bindings, as a bind list would.
[[gnu::noinline]] Result<> list_ranges(CommandBuilder& builder, const Bindable& pipeline) {
  plan::Work& work = builder.graph.work;
  GroupMemo& memo = builder.graph.group_memo;
  const std::vector<BindingInfo>& bindings = pipeline.linked().bindings;
  memo.last_ranges = {plan::count(work.ranges), plan::count(bindings)};
  work.ranges.resize(work.ranges.size() + bindings.size(), {.resource = plan::kNone});
  for (const AdmittedGroup& bound : std::span(memo.last).first(pipeline.shaders->sets.size())) {
    for (std::uint32_t binding = bound.set->first; binding < bound.set->end; ++binding) {
      if (bindings[binding].access == Access::none) continue;
      const std::uint32_t index = *entry_for(bound, pipeline, binding);
      HalyardRange& range = work.ranges[memo.last_ranges.first + binding];
      range = work.ranges[bound.numbers.ranges + index];
      if (index < bound.group->dynamic_count) range.offset += work.offsets[bound.offsets + index];
    }
  }
  return check_views_together(builder.graph, pipeline, memo.last_ranges);
}

/// Checks what involves several of the memo's last groups.
[[gnu::noinline]] Result<> check_together(GroupMemo& memo, const Bindable& pipeline) {
  const auto last = std::span(memo.last).first(pipeline.shaders->sets.size());
  memo.last_are_native = !last.empty() && std::ranges::all_of(last, &AdmittedGroup::is_native);
  if (!memo.last_are_native && pipeline.shaders->has_table) return pipeline.needs_its_layouts();
  if (std::ranges::none_of(last, &BindGroupState::has_unfilterable, &AdmittedGroup::group))
    return {};
  return check_sampler_pairs(pipeline, [&](std::uint32_t binding) {
    const AdmittedGroup& bound =
        *std::ranges::find_if(last, [&](const AdmittedGroup& it) { return binding < it.set->end; });
    return bound.group->entries[*entry_for(bound, pipeline, binding)].filtering;
  });
}

/// Puts the memo's last groups in the Work. A draw that binds only native sets needs no ranges.
Result<> add_last_groups(CommandBuilder& builder, const Bindable& pipeline) {
  plan::Work& work = builder.graph.work;
  GroupMemo& memo = builder.graph.group_memo;
  memo.last_bound = plan::kNone;
  if (memo.last_are_native) {
    memo.last_bound = plan::count(work.bound);
    for (const AdmittedGroup& bound : std::span(memo.last).first(pipeline.shaders->sets.size())) {
      work.bound.emplace_back(bound.numbers.sets, bound.offsets);
    }
    memo.last_ranges = {};
    if (builder.graph.pass && pipeline.device->has_texture_views) return {};
  }
  return list_ranges(builder, pipeline);
}

[[gnu::cold, gnu::noinline]] Failure no_group(const Bindable& pipeline, const UsedSet& set) {
  return fail(ErrorCode::binding_mismatch,
              {pipeline.name(), " uses set ", set.number, ", and is given no bind group for it"});
}

}  // namespace

[[gnu::flatten]] Result<> add_groups(CommandBuilder& builder, const Bindable& pipeline,
                                     const List<BoundGroup>& given) {
  GroupMemo& memo = builder.graph.group_memo;
  const std::vector<UsedSet>& sets = pipeline.shaders->sets;
  if (sets.size() > memo.last.size()) {
    return fail(ErrorCode::limit_exceeded, {pipeline.name(), " uses ", sets.size(),
                                            " sets, and bind groups can serve ", memo.last.size()});
  }
  const bool remembers = builder.is_running_draw();
  if (!remembers) memo.forget_last();

  bool any_new = sets.empty();
  bool any_moved = false;
  AdmittedGroup* next = memo.last.data();
  for (const UsedSet& set : sets) {
    AdmittedGroup& bound = *next++;
    if (set.number >= given.size() || given[set.number].group() == nullptr) {
      return no_group(pipeline, set);
    }
    const GroupPointer& group = Internals::state(*given[set.number].group());
    const bool is_new = bound.set != &set || bound.group != group.get();
    if (is_new) {
      if (!group) return no_group(pipeline, set);
      HALYARD_TRY(admit(builder, pipeline, set, group, bound));
      any_new = true;
    }
    const std::span<const std::uint32_t> offsets = given[set.number].offsets();
    if (offsets.size() != group->dynamic_count) {
      return fail(ErrorCode::binding_mismatch, {group->name(), " takes ", group->dynamic_count,
                                                " dynamic offsets, and is given ", offsets.size()});
    }
    if (!is_new && same_offsets(offsets, builder.graph.work.offsets.data() + bound.offsets))
      continue;
    HALYARD_TRY(add_offsets(builder, offsets, bound));
    any_moved = true;
  }
  if (any_new) HALYARD_TRY(check_together(memo, pipeline));
  if (any_new || any_moved) HALYARD_TRY(add_last_groups(builder, pipeline));
  builder.command.bound = memo.last_bound;
  builder.command.ranges = memo.last_ranges;
  if (!remembers) memo.forget_last();
  return {};
}

Result<> add_whole_group(CommandBuilder& builder, const Bindable& pipeline,
                         const BindGroup& given) {
  AdmittedGroup bound;
  HALYARD_TRY(admit(builder, pipeline, pipeline.shaders->whole, Internals::state(given), bound));
  builder.command.ranges = {bound.numbers.ranges, plan::count(bound.group->entries)};
  if (!bound.is_native) return {};

  plan::Work& work = builder.graph.work;
  builder.command.bound = plan::count(work.bound);
  for (const std::uint32_t set : pipeline.seating().sets) {
    work.bound.push_back({bound.numbers.sets++, plan::count(work.offsets)});
    work.offsets.resize(work.offsets.size() + pipeline.seating().offsets[set]);
  }
  return {};
}

}  // namespace halyard::detail
