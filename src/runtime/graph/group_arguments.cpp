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
    if (!builder.runs()) return {};
    graph.tables_used.add_use(user.number, *bound.group, *index, declared);
    if (graph.pass && writes(declared.access)) graph.pass.uses.keep_exact();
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
                {which, " takes its range outside the buffer; the most is ", entry.max_offset,
                 entry.max_offset == 0 ? ", so bind a smaller slice of the buffer" : ""});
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

/// Appends an unused range for each of the pipeline's bindings.
HalyardSpan add_blank_ranges(plan::Work& work, const Bindable& pipeline) {
  const HalyardSpan ranges{plan::count(work.ranges), pipeline.shaders->whole.end};
  work.ranges.resize(work.ranges.size() + ranges.count, {.resource = plan::kNone});
  return ranges;
}

/// Fills in those of the ranges that a group supplies, as a bind list would.
void list_group(plan::Work& work, const Bindable& pipeline, const AdmittedGroup& bound,
                HalyardSpan ranges) {
  for (std::uint32_t binding = bound.set->first; binding < bound.set->end; ++binding) {
    if (pipeline.linked().bindings[binding].access == Access::none) continue;
    const std::uint32_t index = *entry_for(bound, pipeline, binding);
    HalyardRange& range = work.ranges[ranges.first + binding];
    range = work.ranges[bound.numbers.ranges + index];
    if (index < bound.group->dynamic_count) range.offset += work.offsets[bound.offsets + index];
  }
}

[[gnu::noinline]] Result<> list_ranges(CommandBuilder& builder, const Bindable& pipeline) {
  GraphState& graph = builder.graph;
  GroupMemo& memo = graph.group_memo;
  memo.last_ranges = add_blank_ranges(graph.work, pipeline);
  for (const AdmittedGroup& bound : std::span(memo.last).first(pipeline.shaders->sets.size())) {
    list_group(graph.work, pipeline, bound, memo.last_ranges);
  }
  return check_views_together(graph, pipeline, memo.last_ranges);
}

/// `all` has one item for each of the pipeline's used sets.
const AdmittedGroup& supplier_of(std::span<const AdmittedGroup> all, std::uint32_t binding) {
  return *std::ranges::find_if(all, [&](const AdmittedGroup& it) { return binding < it.set->end; });
}

Filtering filtering_in(const AdmittedGroup& bound, const Bindable& pipeline,
                       std::uint32_t binding) {
  return bound.group->entries[*entry_for(bound, pipeline, binding)].filtering;
}

/// Checks what involves several of the memo's last groups.
[[gnu::noinline]] Result<> check_together(GroupMemo& memo, const Bindable& pipeline) {
  const auto last = std::span(memo.last).first(pipeline.shaders->sets.size());
  memo.last_are_native = !last.empty() && std::ranges::all_of(last, &AdmittedGroup::is_native);
  if (!memo.last_are_native && pipeline.shaders->has_table) return pipeline.needs_its_layouts();
  if (std::ranges::none_of(last, &BindGroupState::has_unfilterable, &AdmittedGroup::group))
    return {};
  return check_sampler_pairs(pipeline, [&](std::uint32_t binding) {
    return filtering_in(supplier_of(last, binding), pipeline, binding);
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

Result<> check_set_count(const Bindable& pipeline) {
  const std::size_t sets = pipeline.shaders->sets.size();
  if (sets <= plan::kMaxSets) return {};
  return fail(ErrorCode::limit_exceeded, {pipeline.name(), " uses ", sets,
                                          " sets, and bind groups can serve ", plan::kMaxSets});
}

Result<> check_offset_count(const BindGroupState& group, std::size_t count) {
  if (count == group.dynamic_count) return {};
  return fail(ErrorCode::binding_mismatch, {group.name(), " takes ", group.dynamic_count,
                                            " dynamic offsets, and is given ", count});
}

bool has_group(const List<BoundGroup>& given, std::uint32_t set) {
  return set < given.size() && given[set].group() != nullptr;
}

/// Fills in the ranges of the sets that have no group.
Result<> add_rest(CommandBuilder& builder, const Bindable& pipeline, const List<BoundGroup>& given,
                  const List<Binding>& bind) {
  const std::vector<BindingInfo>& bindings = pipeline.linked().bindings;
  const auto is_listed = [&](const BindingInfo& it) { return !has_group(given, it.set); };
  if (const std::size_t rest = std::ranges::count_if(bindings, is_listed); rest != bind.size()) {
    return fail(ErrorCode::binding_mismatch,
                {pipeline.name(), " has ", rest,
                 " bindings in the sets without a bind group, and is given ", bind.size()});
  }
  const Binding* next = bind.begin();
  for (std::uint32_t index = 0; index < bindings.size(); ++index) {
    if (!is_listed(bindings[index])) continue;
    if (plan::has_table({&pipeline.seating().places[index], 1}))
      return pipeline.needs_its_layouts();
    const Result<> added =
        add_list_item(builder, *next++, bindings[index],
                      builder.graph.work.ranges[builder.command.ranges.first + index]);
    if (!added) return pipeline.at_binding(index, added.error());
  }
  return {};
}

}  // namespace

[[gnu::flatten]] Result<> add_groups(CommandBuilder& builder, const Bindable& pipeline,
                                     const List<BoundGroup>& given) {
  GroupMemo& memo = builder.graph.group_memo;
  const std::vector<UsedSet>& sets = pipeline.shaders->sets;
  HALYARD_TRY(check_set_count(pipeline));
  const bool remembers = builder.is_running_draw();
  if (!remembers || sets.empty()) memo.forget_last();

  bool any_new = sets.empty();
  bool any_moved = false;
  AdmittedGroup* next = memo.last.data();
  for (const UsedSet& set : sets) {
    AdmittedGroup& bound = *next++;
    if (!has_group(given, set.number)) return no_group(pipeline, set);
    const GroupPointer& group = Internals::state(*given[set.number].group());
    const bool is_new = bound.set != &set || bound.group != group.get();
    if (is_new) {
      if (!group) return no_group(pipeline, set);
      HALYARD_TRY(admit(builder, pipeline, set, group, bound));
      any_new = true;
    }
    const std::span<const std::uint32_t> offsets = given[set.number].offsets();
    HALYARD_TRY(check_offset_count(*group, offsets.size()));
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

Result<> add_groups_and_list(CommandBuilder& builder, const Bindable& pipeline,
                             const List<BoundGroup>& given, const List<Binding>& bind) {
  HALYARD_TRY(check_set_count(pipeline));
  GraphState& graph = builder.graph;
  plan::Work& work = graph.work;
  const std::vector<UsedSet>& sets = pipeline.shaders->sets;
  std::array<AdmittedGroup, plan::kMaxSets> room;
  const auto all = std::span(room).first(sets.size());
  const HalyardSpan ranges = builder.command.ranges = add_blank_ranges(work, pipeline);
  bool native = !pipeline.shaders->layouts.empty() && pipeline.device->planning.sets;
  for (std::size_t index = 0; index < sets.size(); ++index) {
    const UsedSet& set = *(all[index].set = &sets[index]);
    if (!has_group(given, set.number)) continue;
    const GroupPointer& group = Internals::state(*given[set.number].group());
    if (!group) return no_group(pipeline, set);
    HALYARD_TRY(admit(builder, pipeline, set, group, all[index]));
    HALYARD_TRY(check_offset_count(*group, given[set.number].offsets().size()));
    HALYARD_TRY(add_offsets(builder, given[set.number].offsets(), all[index]));
    list_group(work, pipeline, all[index], ranges);
    native &= all[index].is_native;
  }
  if (!native && pipeline.shaders->has_table) return pipeline.needs_its_layouts();

  const std::size_t images = graph.images.size();
  HALYARD_TRY(add_rest(builder, pipeline, given, bind));
  HALYARD_TRY(check_sampler_pairs(pipeline, [&](std::uint32_t binding) {
    const AdmittedGroup& bound = supplier_of(all, binding);
    return bound.group != nullptr
               ? filtering_in(bound, pipeline, binding)
               : filtering_of(images_in(graph, work.ranges[ranges.first + binding]));
  }));
  HALYARD_TRY(check_views_together(graph, pipeline, ranges));
  if (!builder.runs()) graph.images.resize(images);  // No view must be made of them.
  if (!native) return {};
  builder.command.bound = plan::count(work.bound);
  for (const AdmittedGroup& bound : all) {
    work.bound.emplace_back(bound.group != nullptr ? bound.numbers.sets : plan::kNone,
                            bound.offsets);
  }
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
