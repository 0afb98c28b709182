#pragma once

#include <cstdint>

#include "halyard/backend.h"
#include "halyard/binding.hpp"
#include "halyard/device_info.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/handles/internals.hpp"

/// What a Range must be to serve in each way. `name` is that of the memory it is part of.
namespace halyard::detail {

/// It lies within what it was sliced from, and has bytes.
inline bool is_sound(const Range& range) { return !Internals::overran(range) && range.size() != 0; }
/// It lies within what it was sliced from.
Result<> check_range(const Range& range, const Name& name);

[[gnu::cold]] Failure misaligned(std::uint64_t offset, std::uint32_t alignment, const Name& name,
                                 std::string_view why);

/// `alignment` is a power of two, and `why` completes the message.
inline Result<> check_multiple(std::uint64_t offset, std::uint32_t alignment, const Name& name,
                               std::string_view why) {
  if ((offset & (alignment - 1)) == 0) return {};
  return misaligned(offset, alignment, name, why);
}

/// The offset suits every HALYARD_USAGE_* in `usage`.
Result<> check_alignment(std::uint64_t offset, std::uint32_t usage, const Limits& limits,
                         const Name& name);

inline std::uint8_t usage_of(BindingKind kind) {
  if (kind == BindingKind::uniform_buffer) return HALYARD_USAGE_UNIFORM;
  const bool storage = kind == BindingKind::storage_buffer || kind == BindingKind::storage_texture;
  return storage ? HALYARD_USAGE_STORAGE : HALYARD_USAGE_SAMPLED;
}

inline std::uint64_t max_range(BindingKind kind, const Limits& limits) {
  return kind == BindingKind::storage_buffer ? limits.max_storage_range : limits.max_uniform_range;
}

/// Part of a bound range.
struct Touched {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
};

/// Whether check_binding would find all of the range touched, as it nearly always does.
inline bool serves_whole(const Internals::BoundMemory& memory, const BindingInfo& declared,
                         const Limits& limits) {
  const bool storage = declared.kind == BindingKind::storage_buffer;
  const std::uint32_t alignment = storage ? limits.storage_alignment : limits.uniform_alignment;
  const std::uint64_t most = max_range(declared.kind, limits);
  const Range& range = memory.range;
  return (range.offset() & (alignment - 1)) == 0 && range.size() >= declared.min_size &&
         range.size() <= most && memory.touched_offset == 0 && memory.touched_size == kRest;
}

/// A range that passes check_range can serve as this binding. Returns the part that is touched.
Result<Touched> check_binding(const Binding& binding, const BindingInfo& declared,
                              const Limits& limits, const Name& name);

/// A range of no bytes can serve as this binding, if `bound_size` bytes are bound in its place.
Result<> check_empty_binding(const BindingInfo& declared, std::uint64_t bound_size,
                             const Name& name);

Result<> check_min_size(std::uint64_t size, const BindingInfo& declared, const Name& name);

}  // namespace halyard::detail
