#pragma once

#include <cstdint>
#include <span>

#include "workload.hpp"

/// Chains of int8 matrix-vector products, and the plain reads that they are set against.
namespace halyard::bench {

inline constexpr std::uint32_t kRowsPerGroup = 4;  ///< The mat-vec kernel's default.

/// On the CPU, all in int8: product = clamp((matrix vector) >> shift, -127, 127).
void multiply(Bytes matrix, Words vector, std::uint32_t shift, std::span<std::uint32_t> product);

/// The same product on the device. It binds the vector, the product and the matrix.
KernelSpec matvec_kernel(std::uint32_t columns, std::uint32_t shift, std::uint32_t max_group_size);

struct ChainShape {
  std::uint32_t size = 0;  ///< Rows, and columns. A power of four.
  std::uint32_t matrices = 0;

  std::uint64_t matrix_bytes() const { return std::uint64_t{size} * size; }
  std::uint64_t bytes() const { return matrix_bytes() * matrices; }
};

/// Each matrix multiplies the last one's product. `weights` is borrowed.
Workload matvec_chain(ChainShape shape, Words weights, std::uint32_t max_group_size);

/// Each step reads all of `memory`, which is borrowed, as fast as the device can.
Workload read_passes(Words memory);

}  // namespace halyard::bench
