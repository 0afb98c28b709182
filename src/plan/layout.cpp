#include "plan/layout.hpp"

#include <algorithm>
#include <bit>

#include "plan/work.hpp"

namespace halyard::plan {
namespace {

constexpr LayoutShape kPadding{.storage_bindings = 16, .uniform_bindings = 4, .push_size = 256};

HalyardPlace place_at(std::uint32_t set, std::uint32_t binding, bool storage, bool late) {
  if (!storage) return {set, binding, HALYARD_BINDING_UNIFORM_BUFFER};
  return {set, binding, HALYARD_BINDING_STORAGE_BUFFER,
          late ? std::uint32_t{HALYARD_PLACE_LATE} : 0};
}

}  // namespace

LayoutShape needs_of(const EntryPoint& entry) {
  LayoutShape needs{.push_size = static_cast<std::uint32_t>(align_up(entry.push_size, 4))};
  for (const BindingInfo& binding : entry.bindings) {
    if (binding.access == Access::none) continue;
    ++(binding.kind == BindingKind::storage_buffer ? needs.storage_bindings
                                                   : needs.uniform_bindings);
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

KernelLayout layout_for(const EntryPoint& entry, const Variant& variant, LayoutShape limits,
                        bool late) {
  const LayoutShape needs = needs_of(entry);
  const LayoutShape shape = canonical_shape(needs, limits);
  const bool as_declared =
      variant.binding_sites.empty() && needs.storage_bindings + needs.uniform_bindings > 0;

  Layout layout{.push_size = shape.push_size};
  Seating seating;
  std::uint32_t next_storage = 0;
  std::uint32_t next_uniform = shape.storage_bindings;
  for (const BindingInfo& binding : entry.bindings) {
    const bool storage = binding.kind == BindingKind::storage_buffer;
    if (binding.access == Access::none) {
      seating.add(kNowhere);
    } else if (as_declared) {
      seating.add(
          layout.places.emplace_back(place_at(binding.set, binding.binding, storage, late)));
    } else {
      seating.add(place_at(0, storage ? next_storage++ : next_uniform++, storage, late));
    }
  }
  const std::uint32_t padded = as_declared ? 0 : shape.storage_bindings + shape.uniform_bindings;
  for (std::uint32_t at = 0; at < padded; ++at) {
    layout.places.push_back(place_at(0, at, at < shape.storage_bindings, late));
  }
  return {std::move(layout), std::move(seating)};
}

void Seating::add(const HalyardPlace& place) {
  places.push_back(place);
  const auto at = std::ranges::lower_bound(sets, place.set);
  if (place.binding != kNone && (at == sets.end() || *at != place.set)) sets.insert(at, place.set);
}

bool same_places(std::span<const HalyardPlace> a, std::span<const HalyardPlace> b) {
  return std::ranges::equal(a, b, [](const HalyardPlace& one, const HalyardPlace& other) {
    return one.set == other.set && one.binding == other.binding && one.kind == other.kind &&
           one.flags == other.flags;
  });
}

bool same_layout(const Layout& a, const Layout& b) {
  return a.push_size == b.push_size && same_places(a.places, b.places);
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
