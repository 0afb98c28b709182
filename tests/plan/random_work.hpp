#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>

#include "plan/planner.hpp"

namespace halyard::plan {

inline constexpr Options kOptions{.dependencies = true,
                                  .heaps = {.alignment = 16, .max_size = 256}};

/// Appends a dispatch that binds each of its uses, with a kernel that has that many bindings.
void add_dispatch(Work& work, std::initializer_list<Use> uses);

/// Commands of every kind over overlapping ranges of a few small resources, half of them transient.
Work random_work(unsigned seed);

/// Whether two commands must keep their order, judged byte range by byte range.
bool hazard(const Use& a, const Use& b);
bool hazard(const Work& work, const Command& a, const Command& b);

struct Planned {
  explicit Planned(const Work& work, const Options& options = kOptions) {
    make_plan(work, options, scratch, plan);
  }
  /// Of a command of the Work, as the plan lays it out.
  std::uint32_t position(std::uint32_t origin) const;
  std::uint32_t level(std::uint32_t origin) const;

  Scratch scratch;
  Plan plan;
};

}  // namespace halyard::plan
