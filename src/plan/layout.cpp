#include "plan/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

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

  KernelLayout layout{.push_size = shape.push_size};
  std::uint32_t next_storage = 0;
  std::uint32_t next_uniform = shape.storage_bindings;
  for (const BindingInfo& binding : entry.bindings) {
    const bool storage = binding.kind == BindingKind::storage_buffer;
    HalyardPlace& place = layout.places.emplace_back(HalyardPlace{.binding = kNone});
    if (binding.access == Access::none) continue;
    std::uint32_t& next = storage ? next_storage : next_uniform;
    place = place_at(as_declared ? binding.set : 0, as_declared ? binding.binding : next++, storage,
                     late);
    if (layout.sets.empty() || layout.sets.back() != place.set) layout.sets.push_back(place.set);
    if (as_declared) layout.all.push_back(place);
  }
  if (as_declared) return layout;

  for (std::uint32_t at = 0; at < shape.storage_bindings + shape.uniform_bindings; ++at) {
    layout.all.push_back(place_at(0, at, at < shape.storage_bindings, late));
  }
  return layout;
}

bool same_places(std::span<const HalyardPlace> a, std::span<const HalyardPlace> b) {
  return std::ranges::equal(a, b, [](const HalyardPlace& one, const HalyardPlace& other) {
    return one.set == other.set && one.binding == other.binding && one.kind == other.kind &&
           one.flags == other.flags;
  });
}

std::vector<std::uint32_t> renumber(const Variant& variant, std::span<const HalyardPlace> places) {
  std::vector<std::uint32_t> words((variant.code.size() + 3) / 4);
  if (!words.empty()) std::memcpy(words.data(), variant.code.data(), variant.code.size());
  for (const BindingSite& site : variant.binding_sites) {
    const HalyardPlace& place = places[site.index];
    if (place.binding == kNone) continue;
    words[site.set_word] = place.set;
    words[site.binding_word] = place.binding;
  }
  return words;
}

}  // namespace halyard::plan
