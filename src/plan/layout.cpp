#include "plan/layout.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace halyard::plan {
namespace {

constexpr LayoutShape kPadding{.storage_bindings = 16, .uniform_bindings = 4, .push_size = 256};

/// By HALYARD_BINDING_*. Together they make Vulkan's least limits.
constexpr std::array<std::uint32_t, 6> kImagePadding{0, 0, 8, 8, 8, 4};
constexpr std::uint32_t kKindCount = kImagePadding.size();

bool is_used(const BindingInfo& binding) { return binding.access != Access::none; }

void add_to(std::uint32_t& total, std::uint64_t number) {
  total = static_cast<std::uint32_t>(std::min<std::uint64_t>(total + number, UINT32_MAX));
}

HalyardPlace place_at(std::uint32_t set, std::uint32_t binding, std::uint32_t kind, bool late,
                      std::uint32_t array_size = 0) {
  const bool is_late = late && kind == HALYARD_BINDING_STORAGE_BUFFER;
  return {set, binding, kind, is_late ? std::uint32_t{HALYARD_PLACE_LATE} : 0, array_size};
}

KernelLayout as_declared(const Interface& interface, Layout layout, bool late) {
  Seating seating;
  for (const BindingInfo& it : interface.bindings) {
    seating.add(!is_used(it)
                    ? kNowhere
                    : layout.places.emplace_back(place_at(
                          it.set, it.binding, std::to_underlying(it.kind), late, it.array_size)));
  }
  return {std::move(layout), std::move(seating)};
}

/// A kernel without textures has no set for them. An interface that the padding cannot hold gets
/// exactly its own places.
void add_image_set(const Interface& interface, const LayoutShape& limits, Layout& layout) {
  std::array<std::uint32_t, kKindCount> used{};
  std::vector<HalyardPlace> exact;
  bool padded = true;
  for (const BindingInfo& binding : interface.bindings) {
    if (!is_used(binding) || is_buffer(binding.kind)) continue;
    const std::uint32_t kind = std::to_underlying(binding.kind);
    exact.push_back(place_at(1, count(exact), kind, false, binding.array_size));
    padded &= binding.array_size == 0 && ++used[kind] <= kImagePadding[kind];
  }
  if (exact.empty() && interface.stages == HALYARD_STAGE_COMPUTE) return;

  LayoutShape padding;
  std::vector<HalyardPlace> places;
  for (std::uint32_t kind = 0; kind < kKindCount; ++kind) {
    add_images(kind, kImagePadding[kind], padding);
    for (std::uint32_t at = 0; at < kImagePadding[kind]; ++at) {
      places.push_back(place_at(1, count(places), kind, false));
    }
  }
  if (!padded || !images_fit(padding, limits)) places = std::move(exact);
  layout.places.insert(layout.places.end(), places.begin(), places.end());
}

}  // namespace

void add_images(std::uint32_t kind, std::uint64_t number, LayoutShape& shape) {
  const bool combined = kind == HALYARD_BINDING_COMBINED_TEXTURE;
  if (combined || kind == HALYARD_BINDING_SAMPLED_TEXTURE) add_to(shape.sampled_textures, number);
  if (combined || kind == HALYARD_BINDING_SAMPLER) add_to(shape.samplers, number);
  if (kind == HALYARD_BINDING_STORAGE_TEXTURE) add_to(shape.storage_textures, number);
}

bool images_fit(const LayoutShape& needs, const LayoutShape& limits) {
  return needs.sampled_textures <= limits.sampled_textures && needs.samplers <= limits.samplers &&
         needs.storage_textures <= limits.storage_textures;
}

LayoutShape needs_of(const Interface& interface) {
  LayoutShape needs{.push_size = static_cast<std::uint32_t>(align_up(interface.push_size, 4))};
  for (const BindingInfo& binding : interface.bindings) {
    if (!is_used(binding)) continue;
    const std::uint32_t elements = std::max(binding.array_size, 1U);
    if (binding.kind == BindingKind::storage_buffer) add_to(needs.storage_bindings, elements);
    if (binding.kind == BindingKind::uniform_buffer) add_to(needs.uniform_bindings, elements);
    add_images(std::to_underlying(binding.kind), elements, needs);
  }
  return needs;
}

LayoutShape canonical_shape(LayoutShape needs, LayoutShape limits) {
  const auto pad = [&](std::uint32_t LayoutShape::* field) {
    return std::min(std::max(kPadding.*field, std::bit_ceil(needs.*field)), limits.*field);
  };
  return {pad(&LayoutShape::storage_bindings), pad(&LayoutShape::uniform_bindings),
          pad(&LayoutShape::push_size)};
}

KernelLayout layout_for(const Interface& interface, const LayoutLimits& limits, bool late) {
  const LayoutShape needs = needs_of(interface);
  const LayoutShape shape = canonical_shape(needs, limits.shape);
  Layout layout{.push_size = shape.push_size, .stages = interface.stages};
  if (!interface.renumberable && std::ranges::any_of(interface.bindings, is_used)) {
    return as_declared(interface, std::move(layout), late);
  }

  const bool dynamic =
      interface.stages != HALYARD_STAGE_COMPUTE &&
      needs.uniform_bindings <= std::min(limits.dynamic_uniform, kMaxDynamicOffsets);
  // Each dynamic place costs the driver time in every bind, so these are hardly padded.
  const std::uint32_t offsets = dynamic ? std::min({std::bit_ceil(needs.uniform_bindings),
                                                    shape.uniform_bindings, limits.dynamic_uniform})
                                        : 0;
  const std::uint32_t buffers = shape.storage_bindings + (dynamic ? 0 : shape.uniform_bindings);
  for (std::uint32_t at = 0; at < buffers; ++at) {
    const bool storage = at < shape.storage_bindings;
    layout.places.push_back(place_at(
        0, at, storage ? HALYARD_BINDING_STORAGE_BUFFER : HALYARD_BINDING_UNIFORM_BUFFER, late));
  }
  add_image_set(interface, limits.shape, layout);
  for (std::uint32_t at = 0; at < offsets; ++at) {
    layout.places.push_back({2, at, HALYARD_BINDING_UNIFORM_BUFFER, HALYARD_PLACE_DYNAMIC});
  }

  Seating seating{.offsets = {0, 0, static_cast<std::uint8_t>(offsets)}};
  std::array<std::size_t, kKindCount> next{};
  for (const BindingInfo& binding : interface.bindings) {
    const std::uint32_t kind = std::to_underlying(binding.kind);
    while (is_used(binding) && layout.places[next[kind]].kind != kind) ++next[kind];
    seating.add(is_used(binding) ? layout.places[next[kind]++] : kNowhere);
  }
  return {std::move(layout), std::move(seating)};
}

Layout explicit_layout(std::span<const BindGroupLayout> sets, std::uint32_t stages,
                       std::uint32_t push_size) {
  Layout layout{.push_size = push_size, .stages = stages};
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    std::uint32_t binding = 0;
    for (const LayoutEntry& entry : sets[set]) {
      layout.places.push_back({set, binding++, std::to_underlying(entry.kind),
                               (entry.dynamic_offset ? std::uint32_t{HALYARD_PLACE_DYNAMIC} : 0) |
                                   (entry.table ? std::uint32_t{HALYARD_PLACE_TABLE} : 0),
                               entry.array_size});
    }
  }
  return layout;
}

void Seating::add(const HalyardPlace& place) {
  places.push_back(place);
  const auto at = std::ranges::lower_bound(sets, place.set);
  if (place.binding != kNone && (at == sets.end() || *at != place.set)) sets.insert(at, place.set);
}

bool has_table(std::span<const HalyardPlace> places) {
  return std::ranges::any_of(
      places, [](const HalyardPlace& place) { return (place.flags & HALYARD_PLACE_TABLE) != 0; });
}

bool same_places(std::span<const HalyardPlace> a, std::span<const HalyardPlace> b) {
  return std::ranges::equal(a, b, [](const HalyardPlace& one, const HalyardPlace& other) {
    return one.set == other.set && one.binding == other.binding && one.kind == other.kind &&
           one.flags == other.flags && one.array_size == other.array_size;
  });
}

bool same_layout(const Layout& a, const Layout& b) {
  return a.push_size == b.push_size && a.stages == b.stages && same_places(a.places, b.places);
}

void renumber(std::span<std::uint32_t> code, std::span<const BindingSite> sites,
              std::span<const HalyardPlace> places) {
  for (const BindingSite& site : sites) {
    const HalyardPlace& place = places[site.index];
    if (place.binding == kNone) continue;
    code[site.set_word] = place.set;
    code[site.binding_word] = place.binding;
  }
}

}  // namespace halyard::plan
