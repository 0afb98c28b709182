#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/backend.h"
#include "halyard/entry_point.hpp"

namespace halyard::plan {

/// A padded layout: one set, of storage buffers and then uniform buffers. As a limit or a need, the
/// most of each that a device allows or a kernel uses.
struct LayoutShape {
  std::uint32_t storage_bindings = 0;
  std::uint32_t uniform_bindings = 0;
  std::uint32_t push_size = 0;

  bool operator==(const LayoutShape&) const = default;
};

/// What an entry point uses. Bindings that it only declares take no place.
LayoutShape needs_of(const EntryPoint& entry);

/// The layout for a kernel whose needs are within the limits. It is padded so far that nearly all
/// kernels get the same one, and so keep their sets and push constants across a change of pipeline.
LayoutShape canonical_shape(LayoutShape needs, LayoutShape limits);

struct Layout {
  std::vector<HalyardPlace> places;  ///< Padding included, by set and then by binding.
  std::uint32_t push_size = 0;
};

/// Where one kernel's bindings are in its layout.
struct Seating {
  std::vector<HalyardPlace> places;  ///< For each of the entry point's bindings.
  std::vector<std::uint32_t> sets;   ///< Those that hold any of them, in ascending order.

  /// Gives the next binding its place, which is kNowhere if the kernel never uses it.
  void add(const HalyardPlace& place);
};

inline constexpr HalyardPlace kNowhere{.binding = HALYARD_NO_INDEX};

struct KernelLayout {
  Layout layout;
  Seating seating;
};

/// The canonical layout, where the bindings of each kind take that kind's places in order. Code
/// without binding sites cannot be renumbered, and gets exactly the places that it declares.
/// Storage places are `late` if asked; uniform ones never are, as that slows some devices' reads.
KernelLayout layout_for(const EntryPoint& entry, const Variant& variant, LayoutShape limits,
                        bool late);

bool same_places(std::span<const HalyardPlace> a, std::span<const HalyardPlace> b);

bool same_layout(const Layout& a, const Layout& b);

/// Renumbers the bindings in a variant's code. Unused bindings stay as they are: a variable that
/// the entry point never touches need not match the layout.
void renumber(std::span<std::uint32_t> code, std::span<const BindingSite> sites,
              std::span<const HalyardPlace> places);

}  // namespace halyard::plan
