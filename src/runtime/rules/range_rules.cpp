#include "runtime/rules/range_rules.hpp"

#include <algorithm>

#include "runtime/handles/internals.hpp"

namespace halyard::detail {
namespace {

Failure outside(std::string_view what, std::uint64_t offset, std::uint64_t size,
                std::uint64_t within, const Name& name) {
  return fail(ErrorCode::out_of_range,
              {what, size == kRest ? "" : join({" of ", size, " bytes"}), " at offset ", offset,
               " reaches outside the ", within, " bytes of ", name, " that it is taken from"});
}

}  // namespace

Result<> check_range(const Range& range, const Name& name) {
  const auto& within = Internals::overran(range);
  if (!within) return {};
  return outside("a range", range.offset(), range.size(), *within, name);
}

Failure misaligned(std::uint64_t offset, std::uint32_t alignment, const Name& name,
                   std::string_view why) {
  return fail(ErrorCode::misaligned,
              {"offset ", offset, " in ", name, " is not a multiple of ", alignment, ", ", why});
}

Result<> check_alignment(std::uint64_t offset, std::uint32_t usage, const Limits& limits,
                         const Name& name) {
  const auto check = [&](std::uint32_t bit, std::uint32_t alignment, const char* what) -> Result<> {
    return (usage & bit) == 0 ? Result<>() : check_multiple(offset, alignment, name, what);
  };
  HALYARD_TRY(
      check(HALYARD_USAGE_STORAGE, limits.storage_alignment, "the device's storage_alignment"));
  HALYARD_TRY(
      check(HALYARD_USAGE_UNIFORM, limits.uniform_alignment, "the device's uniform_alignment"));
  return check(HALYARD_USAGE_INDIRECT, 4, "the alignment of indirect counts");
}

Result<Touched> check_binding(const Binding& binding, const BindingInfo& declared,
                              const Limits& limits, const Name& name) {
  const Range& range = Internals::range(binding);
  HALYARD_TRY(check_alignment(range.offset(), usage_of(declared.kind), limits, name));
  const bool storage = declared.kind == BindingKind::storage_buffer;
  const std::uint64_t most = max_range(declared.kind, limits);
  if (range.size() > most) {
    return fail(ErrorCode::limit_exceeded,
                {"a range of ", range.size(), " bytes of ", name, " is over the device's ",
                 storage ? "max_storage_range" : "max_uniform_range", " of ", most});
  }
  HALYARD_TRY(check_min_size(range.size(), declared, name));

  const auto [offset, size] = Internals::touched(binding);
  if (offset > range.size() || (size != kRest && size > range.size() - offset)) {
    return outside("the touched part", offset, size, range.size(), name);
  }
  // What is bound needs memory, which only a use gives to a transient.
  if (size == 0 || offset == range.size()) return Touched{0, range.size()};
  return Touched{offset, size == kRest ? range.size() - offset : size};
}

Result<> check_empty_binding(const BindingInfo& declared, std::uint64_t bound_size,
                             const Name& name) {
  HALYARD_TRY(check_min_size(0, declared, name));
  const auto is_of_bytes = [&](const BlockField& it) {
    return !it.repeats.empty() && it.repeats.front().stride == bound_size;
  };
  if (std::ranges::none_of(declared.block.fields, is_of_bytes)) return {};
  return fail(ErrorCode::unsupported,
              {"the range of ", name,
               " has no bytes, and on this device an array of 8-bit values cannot be empty"});
}

Result<> check_min_size(std::uint64_t size, const BindingInfo& declared, const Name& name) {
  if (size >= declared.min_size) return {};
  return fail(ErrorCode::binding_mismatch,
              {"the range of ", name, " has ", size, " bytes, and the shader declares at least ",
               declared.min_size});
}

}  // namespace halyard::detail
