#pragma once

#include <cstdint>
#include <vector>

#include "bench.hpp"
#include "workloads/matvec_chain.hpp"

namespace halyard::bench {

/// The most invocations that a mat-vec's group should have.
std::uint32_t largest_group(const Bench& bench);

/// Two chains, and enough random weights for either.
struct MatvecInputs {
  ChainShape many{};
  ChainShape large{};
  std::vector<std::uint32_t> weights{};
};

MatvecInputs matvec_inputs(const Bench& bench);

}  // namespace halyard::bench
