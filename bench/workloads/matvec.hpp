#pragma once

#include <cstdint>
#include <span>

#include "bench.hpp"

namespace halyard::bench {

inline constexpr std::uint32_t kRowsPerGroup = 4;  ///< The mat-vec kernel's default.

/// On the CPU, all in int8: product = clamp((matrix vector) >> shift, -127, 127).
void multiply(Bytes matrix, Words vector, std::uint32_t shift, std::span<std::uint32_t> product);

/// The most invocations that a mat-vec's group should have.
std::uint32_t largest_group(const Bench& bench);

/// The same product on the device. It binds the vector, the product and the matrix.
KernelSpec matvec_kernel(std::uint32_t columns, std::uint32_t shift, std::uint32_t max_group_size);

}  // namespace halyard::bench
