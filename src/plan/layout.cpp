#include "plan/layout.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "plan/work.hpp"

namespace halyard::plan {
namespace {

constexpr LayoutShape kPadding{.storage_bindings = 16, .uniform_bindings = 4, .push_size = 256};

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

std::vector<HalyardPlace> places_in(LayoutShape shape) {
  std::vector<HalyardPlace> places(shape.storage_bindings + shape.uniform_bindings);
  for (std::uint32_t binding = 0; binding < places.size(); ++binding) {
    places[binding] = {.binding = binding,
                       .kind = binding < shape.storage_bindings ? HALYARD_BINDING_STORAGE_BUFFER
                                                                : HALYARD_BINDING_UNIFORM_BUFFER};
  }
  return places;
}

std::vector<HalyardPlace> places_of(const EntryPoint& entry, LayoutShape shape) {
  std::uint32_t next_storage = 0;
  std::uint32_t next_uniform = shape.storage_bindings;
  std::vector<HalyardPlace> places;
  places.reserve(entry.bindings.size());
  for (const BindingInfo& binding : entry.bindings) {
    const bool storage = binding.kind == BindingKind::storage_buffer;
    std::uint32_t& next = storage ? next_storage : next_uniform;
    places.push_back(
        {.binding = binding.access == Access::none ? kNone : next++,
         .kind = storage ? HALYARD_BINDING_STORAGE_BUFFER : HALYARD_BINDING_UNIFORM_BUFFER});
  }
  return places;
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
