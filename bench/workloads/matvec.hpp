#pragma once

#include <cstdint>

#include "bench.hpp"
#include "workloads/matvec_chain.hpp"

namespace halyard::bench {

/// The most invocations that a mat-vec's group should have.
std::uint32_t largest_group(const Bench& bench);

}  // namespace halyard::bench
