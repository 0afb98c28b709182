#pragma once

#include <cstdint>
#include <vector>

#include "halyard/layouts.hpp"
#include "plan/plan.hpp"

namespace halyard::plan {

/// A dynamic offset has 32 bits. What a range's offset has above these goes in its descriptor.
inline constexpr std::uint64_t kDynamicOffsetMask = (std::uint64_t{1} << 31) - 1;

/// What a dynamic descriptor holds, in order to reach `range`.
constexpr HalyardRange base_of(HalyardRange range) {
  range.offset &= ~kDynamicOffsetMask;
  return range;
}

constexpr std::uint32_t dynamic_offset_of(const HalyardRange& range) {
  return static_cast<std::uint32_t>(range.offset & kDynamicOffsetMask);
}

/// Bindings can take turns in a place only if they are of one sort.
struct Sort {
  std::uint32_t kind = 0;  ///< HALYARD_BINDING_*
  std::uint32_t array_size = 0;

  bool operator==(const Sort&) const = default;
};

/// The first sorts are always these two, numbered as their kinds are.
inline constexpr std::uint32_t kBufferSorts = 2;

/// The ranges that are put in one place, dispatch after dispatch.
struct History {
  HalyardRange first{};
  HalyardRange last{};
  std::uint32_t sites = 0;
  std::uint32_t changes = 0;       ///< Sites whose range differs from the one before.
  std::uint32_t base_changes = 0;  ///< Those of them that a dynamic offset cannot follow.

  void add(const HalyardRange& range);
  Variation variation(const Work& work) const;
};

/// Every binding that a kernel uses, over all of that kernel's dispatches or draws.
struct Sites {
  struct Binding {
    std::uint32_t kernel = 0;
    std::uint32_t index = 0;  ///< Among the entry point's bindings.
    std::uint32_t sort = 0;
    History history;
  };

  std::vector<Sort> sorts{{HALYARD_BINDING_STORAGE_BUFFER}, {HALYARD_BINDING_UNIFORM_BUFFER}};
  std::vector<Binding> bindings;       ///< Kernel by kernel, in the order that they first run.
  std::vector<HalyardSpan> by_kernel;  ///< Into `bindings`.
};

Sites survey_sites(const Work& work, const Plan& plan);

}  // namespace halyard::plan
