#include "runtime/pipelines/shader_set.hpp"

#include <algorithm>
#include <array>

#include "bundle/check.hpp"
#include "bundle/print_log.hpp"
#include "halyard/names.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/pipelines/pipelines.hpp"
#include "runtime/rules/layout_rules.hpp"
#include "runtime/rules/variant_choice.hpp"

namespace halyard::detail {
namespace {

static_assert(1U << std::to_underlying(Stage::mesh) == HALYARD_STAGE_MESH);

constexpr std::size_t kMostStages = 3;

/// One of another stage is found only if there is no better, so that the error can name it.
Result<const EntryPoint*> find_in_bundle(const ShaderSource& source) {
  const EntryPoint* found = nullptr;
  std::size_t matches = 0;
  for (const EntryPoint& entry : source.bundle->entry_points()) {
    if (entry.stage != source.stage) continue;
    if (!source.entry.empty() && entry.name != source.entry) continue;
    found = &entry;
    ++matches;
  }
  if (matches == 1) return found;
  return source.bundle->find(source.entry);
}

Result<const EntryPoint*> adopt_raw(const ShaderSource& source, const EntryPoint& stated,
                                    std::string_view label, ShaderSet& set) {
  if (*source.bundle || !source.entry.empty()) {
    return fail(ErrorCode::invalid_argument,
                {"it has both a raw entry point and a bundle or entry"});
  }
  EntryPoint& entry = set.raw.emplace_back(stated);
  if (entry.name.empty()) entry.name = label.empty() ? "raw" : label;
  if (const auto problem = bundle::find_inconsistency({&entry, 1})) {
    return fail(ErrorCode::invalid_argument, {*problem});
  }
  for (Variant& variant : entry.variants) {
    if (variant.code.empty() == (variant.native == nullptr)) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"variant", variant.name}, " must have either code or a native object"});
    }
    variant.code = set.raw_code.emplace_back(variant.code.begin(), variant.code.end());
    if (variant.symbol.empty()) variant.symbol = "main";
  }
  for (Variant& timed : entry.timed_variants) {
    timed.code = set.raw_code.emplace_back(timed.code.begin(), timed.code.end());
  }
  return &entry;
}

/// A kernel has only one stage, so its errors need not say which.
Failure in_stage(Stage stage, const Error& error) {
  if (stage == Stage::compute) return copy_of(error);
  return fail({"its ", to_string(stage), " shader"}, error);
}

Key key_for(std::span<const EntryPoint* const> entries, const ShaderOptions& options) {
  Key key;
  key.add_all(entries).add(options.subgroup_size).add(options.layouts.size());
  for (const BindGroupLayout& layout : options.layouts) {
    key.add(layout.size());
    for (const LayoutEntry& it : layout) {
      key.add(it.binding).add(it.kind).add(it.dynamic_offset).add(it.array_size).add(it.dimension);
      key.add(it.table).add(it.numeric).add(it.multisampled).add(it.compares).add(it.format);
    }
  }
  for (const auto& [name, value] : options.constants) {
    const auto& which = Internals::value(name);
    key.add(which.index()).add(Internals::value(value).index());
    if (const auto* text = std::get_if<std::string>(&which)) key.add_all<char>(*text);
    if (const auto* id = std::get_if<std::uint32_t>(&which)) key.add(*id);
    std::visit([&](auto number) { key.add(number); }, Internals::value(value));
  }
  return key;
}

/// For code that has no binding sites, and so cannot be renumbered.
Result<> check_declared_numbers(std::span<const BindingInfo> bindings, const Limits& limits) {
  // Vulkan has no limit, but drivers size their tables by the largest number.
  constexpr std::uint32_t kMaxBinding = 65535;
  const BindingInfo* before = nullptr;
  for (const BindingInfo& binding : bindings) {
    if (binding.access == Access::none) continue;
    if (before != nullptr && before->set == binding.set && before->binding == binding.binding) {
      return fail(ErrorCode::binding_mismatch,
                  {"it uses set ", binding.set, ", binding ", binding.binding, " for both ",
                   Name{noun_for(before->kind), first_name(*before)}, " and ",
                   Name{noun_for(binding.kind), first_name(binding)},
                   ", and has no binding sites to renumber them by"});
    }
    before = &binding;
    if (binding.set >= limits.max_sets || binding.binding > kMaxBinding) {
      return fail(ErrorCode::limit_exceeded,
                  {"it uses set ", binding.set, ", binding ", binding.binding,
                   " and has no binding sites to renumber that by; the device's max_sets is ",
                   limits.max_sets, ", and the largest binding number is ", kMaxBinding});
    }
  }
  return {};
}

void find_used_sets(ShaderSet& set) {
  const std::vector<BindingInfo>& bindings = set.linked.bindings;
  set.whole.end = plan::count(bindings);
  for (std::uint32_t index = 0; index < bindings.size(); ++index) {
    if (bindings[index].access == Access::none) continue;
    if (set.sets.empty() || set.sets.back().number != bindings[index].set) {
      set.sets.push_back({bindings[index].set, index});
    }
    set.sets.back().end = index + 1;
  }
}

/// Gives each array the size that its stages' constants and the layouts ask for.
Result<> size_arrays(ShaderSet& set, const Recipe& recipe) {
  std::vector<std::uint32_t> longest(set.linked.bindings.size());
  for (std::size_t stage = 0; stage < set.stages.size(); ++stage) {
    const Recipe::Shader& shader = recipe.shaders[stage];
    auto shared = shader.bindings.begin();
    for (const BindingInfo& own : set.stages[stage].entry_point->bindings) {
      std::uint32_t& length = longest[*shared++];
      if (own.array_size != kUnsized || own.access == Access::none) continue;
      const auto given = bundle::evaluate(own.array_length, values_of(shader.constants));
      length =
          own.array_length.steps.empty() ? kUnsized : std::max({length, 1U, given.value_or(1)});
    }
  }
  for (std::size_t index = 0; index < longest.size(); ++index) {
    BindingInfo& binding = set.linked.bindings[index];
    if (longest[index] != 0) binding.array_size = longest[index];
    binding.array_length = {};
    HALYARD_TRY(size_by_layouts(set.layouts, binding));
  }
  return {};
}

Result<plan::KernelLayout> seat_in_layouts(const ShaderSet& set, std::uint32_t push_size,
                                           const DeviceInfo& device) {
  plan::KernelLayout seated{plan::explicit_layout(set.layouts, all_stages(device), push_size)};
  std::array<std::size_t, plan::kMaxSets> first_places{};
  for (std::size_t number = 0, first = 0; number < set.layouts.size(); ++number) {
    const BindGroupLayout& layout = set.layouts[number];
    first_places[number] = std::exchange(first, first + layout.size());
    seated.seating.offsets[number] =
        static_cast<std::uint8_t>(std::ranges::count(layout, true, &LayoutEntry::dynamic_offset));
  }
  const BindGroupLayout none;
  const std::vector<BindingInfo>& bindings = set.linked.bindings;
  for (std::size_t index = 0; index < bindings.size(); ++index) {
    if (bindings[index].access == Access::none) {
      seated.seating.add(plan::kNowhere);
      continue;
    }
    const std::uint32_t number = bindings[index].set;
    const auto entry =
        find_entry(number < set.layouts.size() ? set.layouts[number] : none, bindings, index);
    if (!entry) return fail({Name{"binding", first_name(bindings[index])}}, entry.error());
    seated.seating.add(seated.layout.places[first_places[number] + *entry]);
  }
  return seated;
}

Result<plan::KernelLayout> choose_layout(const ShaderSet& set, const plan::Interface& interface,
                                         const DeviceState& device) {
  const plan::Options& planning = device.planning;
  if (planning.sets && !interface.renumberable) {
    HALYARD_TRY(check_declared_numbers(interface.bindings, device.info.limits));
    if (!set.layouts.empty()) {
      return fail(ErrorCode::unsupported,
                  {"its code has no binding sites, so it cannot be renumbered for layouts"});
    }
  }
  if (!set.layouts.empty()) {
    const plan::LayoutShape shape =
        plan::canonical_shape({.push_size = interface.push_size}, planning.limits.shape);
    auto seated = seat_in_layouts(set, shape.push_size, device.info);
    if (!seated || planning.sets) return seated;
  }
  return plan::layout_for(interface, planning.limits,
                          (planning.rebinds & HALYARD_USAGE_STORAGE) != 0);
}

/// Gives the recipe its bindings, and their places in the explicit or the canonical layout.
Result<> seat(const ShaderSet& set, DeviceState& device, Recipe& recipe) {
  const auto has_sites = [](const RenderPipeline::Shader& it) {
    return !it.variant->binding_sites.empty() ||
           std::ranges::all_of(it.entry_point->bindings,
                               [](const BindingInfo& one) { return one.access == Access::none; });
  };
  const plan::Interface interface{set.linked.bindings, set.linked.push_size, recipe.stages(),
                                  std::ranges::all_of(set.stages, has_sites)};
  auto chosen = choose_layout(set, interface, device);
  HALYARD_TRY(chosen);
  auto& [layout, seating] = *chosen;
  const auto handle = device.layout(layout);
  HALYARD_TRY(handle);
  recipe.layout = *handle;
  recipe.seating = std::move(seating);
  recipe.push_size = plan::needs_of(interface).push_size;
  for (const BindingInfo& binding : interface.bindings) {
    recipe.bindings.push_back(
        {std::to_underlying(binding.kind), std::to_underlying(binding.access), binding.array_size});
    recipe.binding_names.emplace_back(first_name(binding));
  }
  return {};
}

std::shared_ptr<const Code> timed_code_for(const EntryPoint& entry, const Variant& chosen,
                                           const DeviceInfo& device) {
  const auto timed = std::ranges::find(entry.timed_variants, chosen.name, &Variant::name);
  if (timed == entry.timed_variants.end() || timed->code.empty() ||
      timed->format != chosen.format ||
      timed->binding_sites.empty() != chosen.binding_sites.empty() ||
      !std::ranges::all_of(timed->capabilities, [&](const auto& it) { return device.has(it); })) {
    return nullptr;
  }
  return std::make_shared<Code>(Code::of(*timed));
}

/// Gives a variant that prints the address to print to. Without one, it prints nothing.
Result<> connect_prints(const EntryPoint& entry, const RenderPipeline::Shader& stage,
                        DeviceState& device, Constants& constants) {
  if (!device.prints.is_wanted()) return {};
  if (stage.variant->prints) {
    const auto address = device.print_address();
    HALYARD_TRY(address);
    constants.push_back({bundle::print_log::kAddressId, 4, *address & UINT32_MAX});
    constants.push_back({bundle::print_log::kAddressId + 1, 4, *address >> 32});
  } else if (std::ranges::any_of(entry.variants, &Variant::prints)) {
    device.prints.warn(join({Name{"entry point", entry.name},
                             " prints nothing on this device: ", stage.choice.reason}));
  }
  return {};
}

Result<> complete(ShaderSet& set, std::span<const EntryPoint* const> entries,
                  const ShaderOptions& options, Pipelines& pipelines) {
  DeviceState& device = pipelines.device;
  const std::uint32_t subgroup_size = options.subgroup_size;
  HALYARD_TRY(check_layouts(options.layouts, device.info));
  for (const BindGroupLayout& layout : options.layouts)
    set.layouts.push_back(dynamic_first(layout));
  auto constants = convert_constants(entries, options.constants);
  HALYARD_TRY(constants);
  for (const EntryPoint* entry : entries) {
    const Constants& own = (*constants)[set.stages.size()];
    RenderPipeline::Shader& stage = set.stages.emplace_back(entry);
    const auto variant = choose_variant(*entry, own, subgroup_size, device.info, stage.choice);
    if (!variant) return in_stage(entry->stage, variant.error());
    stage.variant = *variant;
  }
  auto linked = link(entries, device.info);
  HALYARD_TRY(linked);
  set.linked = std::move(*linked);
  find_used_sets(set);

  Recipe recipe;
  std::vector<Code> codes;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const Stage stage = entries[index]->stage;
    const Variant& variant = *set.stages[index].variant;
    const auto group =
        specialise(*entries[index], variant, (*constants)[index], subgroup_size, device.info);
    if (!group) return in_stage(stage, group.error());
    if (stage == Stage::compute) {
      recipe.group = *group;
      recipe.timed_code = timed_code_for(*entries[index], variant, device.info);
    }
    HALYARD_TRY(connect_prints(*entries[index], set.stages[index], device, (*constants)[index]));
    recipe.shaders.push_back({.stage = 1U << std::to_underlying(stage),
                              .symbol = variant.symbol,
                              .constants = std::move((*constants)[index]),
                              .bindings = set.linked.by_stage[index]});
    codes.push_back(Code::of(variant));
  }
  HALYARD_TRY(size_arrays(set, recipe));
  HALYARD_TRY(check_binding_counts(set.linked.bindings, device.info));
  HALYARD_TRY(seat(set, device, recipe));
  set.has_table = plan::has_table(recipe.seating.places);
  set.recipe = pipelines.table.recipe_for(std::move(codes), std::move(recipe));
  return {};
}

}  // namespace

const EntryPoint* ShaderSet::find(Stage stage) const {
  for (const RenderPipeline::Shader& each : stages) {
    if (each.entry_point->stage == stage) return each.entry_point;
  }
  return nullptr;
}

bool ShaderSet::has_native_code() const {
  return std::ranges::any_of(stages, [](const auto& it) { return it.variant->native != nullptr; });
}

Result<std::shared_ptr<const ShaderSet>> shader_set_for(Pipelines& pipelines,
                                                        std::span<const ShaderSource> sources,
                                                        const ShaderOptions& options,
                                                        std::string& label) {
  ShaderSet set;
  std::array<const EntryPoint*, kMostStages> found{};
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const ShaderSource& source = sources[index];
    const std::optional<EntryPoint>& raw = *source.raw;
    const auto entry = raw ? adopt_raw(source, *raw, label, set) : find_in_bundle(source);
    if (!entry) return in_stage(source.stage, entry.error());
    found[index] = *entry;
    if (label.empty()) label = found[index]->name;
    if (found[index]->stage != source.stage) {
      return fail(ErrorCode::invalid_argument,
                  {Name{"entry point", found[index]->name}, " is not of the ",
                   to_string(source.stage), " stage"});
    }
  }

  // A raw entry point is a new copy, whose address is in no living set's key.
  const auto entries = std::span<const EntryPoint* const>(found).first(sources.size());
  const Key key = key_for(entries, options);
  if (auto known = pipelines.shader_sets.find(key)) return known;
  for (const ShaderSource& source : sources) set.bundles.push_back(*source.bundle);
  HALYARD_TRY(complete(set, entries, options, pipelines));
  return pipelines.shader_sets.add(key, std::make_shared<ShaderSet>(std::move(set)));
}

}  // namespace halyard::detail
