#pragma once

#include <cstdint>

/// Strategies for pipeline layouts. docs/guides/planning.md explains them.
namespace halyard {

/// How a Program's pipeline layouts are chosen, on a device that uses descriptor sets.
enum class Layouts : std::uint8_t {
  /// One layout fitted to all of the Program's dispatches, if it needs fewer descriptor set binds
  /// or sets than the canonical layout. Kernels are then rebuilt for that layout; Build::deferred
  /// avoids building them twice.
  planned,
  /// The padded layout that kernels are created with, so compiling builds no second pipeline.
  canonical,
  /// One layout per binding signature and one descriptor set per dispatch, as in most runtimes. It
  /// exists for comparison.
  per_signature,
};

/// How the resource in a kernel's binding varies across that kernel's dispatches in a graph.
enum class Variation : std::uint8_t {
  fixed,   ///< Always the same range.
  slot,    ///< Always the same range of one slot.
  offset,  ///< Ranges of one size in one buffer. All transients count as one buffer.
  buffer,  ///< Anything else.
};

}  // namespace halyard
