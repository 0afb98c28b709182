#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/bind_group_layout.hpp"
#include "plan/work.hpp"

namespace halyard::plan {

/// As a limit or a need, the most of each that a device allows or a pipeline uses.
struct LayoutShape {
  std::uint32_t storage_bindings = 0;
  std::uint32_t uniform_bindings = 0;
  std::uint32_t push_size = 0;
  std::uint32_t sampled_textures = 0;
  std::uint32_t samplers = 0;
  std::uint32_t storage_textures = 0;

  bool operator==(const LayoutShape&) const = default;
};

/// What a device allows in one layout.
struct LayoutLimits {
  LayoutShape shape;
  std::uint32_t sets = 0;
  std::uint32_t dynamic_storage = 0;
  std::uint32_t dynamic_uniform = 0;
};

/// Counts that many textures or samplers of a HALYARD_BINDING_*.
void add_images(std::uint32_t kind, std::uint64_t number, LayoutShape& shape);
bool images_fit(const LayoutShape& needs, const LayoutShape& limits);

/// What a kernel's entry point, or all of a render pipeline's, declare.
struct Interface {
  std::span<const BindingInfo> bindings;
  std::uint32_t push_size = 0;
  std::uint32_t stages = HALYARD_STAGE_COMPUTE;
  bool renumberable = true;  ///< Whether the code has sites for the bindings that it uses.
};

/// Bindings that are only declared take no place.
LayoutShape needs_of(const Interface& interface);

/// The buffers and push constants of a layout for needs that are within the limits. They are padded
/// so far that nearly all pipelines get the same, and so keep their sets and push constants across
/// a change of pipeline.
LayoutShape canonical_shape(LayoutShape needs, LayoutShape limits);

struct Layout {
  std::vector<HalyardPlace> places;  ///< Padding included, by set and then by binding.
  std::uint32_t push_size = 0;
  std::uint32_t stages = HALYARD_STAGE_COMPUTE;
};

/// Where one kernel's bindings are in its layout.
struct Seating {
  std::vector<HalyardPlace> places;  ///< For each of the entry point's bindings.
  std::vector<std::uint32_t> sets;   ///< Those that hold any of them, in ascending order.
  DynamicCounts offsets{};

  /// Gives the next binding its place, which is kNowhere if the kernel never uses it.
  void add(const HalyardPlace& place);
};

inline constexpr HalyardPlace kNowhere{.binding = HALYARD_NO_INDEX};

struct KernelLayout {
  Layout layout;
  Seating seating;
};

/// How many sets a render pipeline's canonical layout has.
inline constexpr std::uint32_t kRenderSets = 3;

/// The canonical layout, where the bindings of each kind take that kind's places in order.
///
/// Set 0 has the buffers, and set 1 the textures and samplers. But a render pipeline's uniform
/// buffers are dynamic places in set 2, as each draw tends to have its own range of one buffer.
/// Storage buffers' places are `late` if asked; uniform ones never are, as that slows some devices'
/// reads. Code that cannot be renumbered gets exactly the places that it declares.
KernelLayout layout_for(const Interface& interface, const LayoutLimits& limits, bool late);

/// Gives each entry the place whose binding number is its index. Those with a dynamic offset must
/// be the first of their set.
Layout explicit_layout(std::span<const BindGroupLayout> sets, std::uint32_t stages,
                       std::uint32_t push_size);

/// Only a bind group can serve such places, so they are never planned.
bool has_table(std::span<const HalyardPlace> places);

bool same_places(std::span<const HalyardPlace> a, std::span<const HalyardPlace> b);

bool same_layout(const Layout& a, const Layout& b);

/// Renumbers the bindings in a variant's code. Unused bindings stay as they are: a variable that
/// the entry point never touches need not match the layout.
void renumber(std::span<std::uint32_t> code, std::span<const BindingSite> sites,
              std::span<const HalyardPlace> places);

}  // namespace halyard::plan
