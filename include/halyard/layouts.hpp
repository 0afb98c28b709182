#pragma once

#include <cstdint>

namespace halyard {

/// How a Program's bindings are laid out, on a device that binds through descriptor sets.
enum class Layouts : std::uint8_t {
  /// One layout fitted to all of its dispatches, if that needs fewer set binds or sets than the
  /// canonical one. Its kernels are then built for that layout, and Build::deferred saves building
  /// them twice.
  planned,
  /// The padded layout that kernels are made with, so that compiling builds no second pipeline.
  canonical,
  /// A layout for each signature and a set for each dispatch, as most runtimes have. It is there to
  /// be compared with.
  per_signature,
};

/// What a kernel's binding is given, over all of that kernel's dispatches in a graph.
enum class Variation : std::uint8_t {
  fixed,   ///< Always the same range.
  slot,    ///< Always the same range of one slot.
  offset,  ///< Ranges of one size in one buffer. All transients count as one buffer.
  buffer,  ///< Anything else.
};

}  // namespace halyard
