#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "halyard/device_info.hpp"
#include "runtime/handles/failure.hpp"

/// Comparing what is asked for with what a device has.
namespace halyard::detail {

/// Sizes stop here, far above any limit, so that sums and products of them cannot wrap.
inline constexpr std::uint64_t kHuge = std::uint64_t{1} << 48;

constexpr std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  return b != 0 && a > kHuge / b ? kHuge : a * b;
}

inline Result<> check_limit(Piece what, std::uint64_t value, Piece limit,
                            std::uint64_t most) noexcept {
  if (value <= most) return {};
  return fail(ErrorCode::limit_exceeded,
              {what, " is ", value, ", over the device's ", limit, " of ", most});
}

inline Result<> check_has(const DeviceInfo& device, std::string_view capability,
                          Piece what) noexcept {
  if (device.has(capability)) return {};
  return fail(ErrorCode::unsupported, {what, " needs the capability \"", capability, "\", which ",
                                       Name{"device", device.name}, " lacks"});
}

/// For an enumeration whose values run from zero to `last`.
template <class Enum>
Result<> check_known(Piece what, Enum value, Enum last) noexcept {
  if (value <= last) return {};
  return fail(ErrorCode::invalid_argument,
              {what, " has the unknown value ", std::to_underlying(value)});
}

}  // namespace halyard::detail
