#pragma once

#include <cstdint>

#include "halyard/backend.h"
#include "owner.hpp"

namespace halyard::gles {

/// A uniform block's size is a multiple of this, and all of it has to be bound.
inline constexpr std::uint64_t kBlockGranule = 16;

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

struct Buffer {
  Buffer(const Gl& gl, const HalyardBufferDesc& desc);

  Name name;
  std::uint64_t memory_size;  ///< A multiple of kBlockGranule.
  void* mapped = nullptr;
};

struct BufferRange {
  GLuint buffer = 0;
  GLintptr offset = 0;
  GLsizeiptr size = 0;

  bool operator==(const BufferRange&) const = default;
};

/// An offset into a bound buffer, as the calls that once took the host's memory want it.
inline const void* as_pointer(GLintptr offset) {
  return reinterpret_cast<const void*>(offset);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace halyard::gles
