#pragma once

#include <cstdint>

#include "halyard/backend.h"
#include "halyard/binding.hpp"
#include "halyard/device_info.hpp"
#include "runtime/failure.hpp"

/// What a Range must be to serve in each way. `name` is that of the memory it is part of.
namespace halyard::detail {

struct DeviceState;

/// It lies within what it was sliced from, and has bytes.
Result<> check_range(const Range& range, const Name& name);

/// The buffer of a range that passes check_range and is not a graph's, nor another device's.
Result<const BufferState*> buffer_of(const Range& range, const DeviceState& device);

/// `alignment` is a power of two, and `why` completes the message.
Result<> check_multiple(std::uint64_t offset, std::uint32_t alignment, const Name& name,
                        std::string_view why);

/// The offset suits every HALYARD_USAGE_* in `usage`.
Result<> check_alignment(std::uint64_t offset, std::uint32_t usage, const Limits& limits,
                         const Name& name);

inline std::uint8_t usage_of(BindingKind kind) {
  if (kind == BindingKind::uniform_buffer) return HALYARD_USAGE_UNIFORM;
  const bool storage = kind == BindingKind::storage_buffer || kind == BindingKind::storage_texture;
  return storage ? HALYARD_USAGE_STORAGE : HALYARD_USAGE_SAMPLED;
}

/// Part of a bound range.
struct Touched {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// A range that passes check_range can serve as this binding. Returns the part that is touched.
Result<Touched> check_binding(const Binding& binding, const BindingInfo& declared,
                              const Limits& limits, const Name& name);

Result<> check_min_size(std::uint64_t size, const BindingInfo& declared, const Name& name);

}  // namespace halyard::detail
