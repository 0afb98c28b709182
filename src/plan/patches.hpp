#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "plan/plan.hpp"

/// Fitting a finished plan to push constants and slot sizes, without planning again.
namespace halyard::plan {

/// Fills in Plan::patches, and leaves each open-ended range at its least size.
void find_patches(const Work& work, Plan& plan);

/// `growth` says, for each resource that is a resizable slot, how far it is over its least size.
void apply_patches(std::span<const std::byte> push, std::span<const std::uint64_t> growth,
                   Plan& plan);

}  // namespace halyard::plan
