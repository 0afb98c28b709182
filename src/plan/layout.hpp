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

/// Every place in a layout.
std::vector<HalyardPlace> places_in(LayoutShape shape);

/// The place of each of an entry point's bindings: those of one kind in order, from the first.
std::vector<HalyardPlace> places_of(const EntryPoint& entry, LayoutShape shape);

/// A copy of a variant's code with its bindings renumbered to `places`. Unused bindings stay as
/// they are: a variable that the entry point never touches need not match the layout.
std::vector<std::uint32_t> renumber(const Variant& variant, std::span<const HalyardPlace> places);

}  // namespace halyard::plan
