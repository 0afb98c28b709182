#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string_view>

#include "halyard/backend.h"

/// What a backend's table and its devices' descriptions must be, whichever release it was built
/// for.
namespace halyard::detail {

/// A struct of the ABI that its maker knew as `size` bytes.
template <class Struct>
Struct widen(const void* start, std::size_t size) {
  Struct whole{};
  std::memcpy(&whole, start, std::min(size, sizeof(whole)));
  return whole;
}

/// For a struct that starts with its size, and may be absent.
template <class Struct>
Struct widen(const Struct* or_null) {
  return or_null != nullptr ? widen<Struct>(or_null, or_null->struct_size) : Struct{};
}

/// Whether an array's items can be read, each as at least `item_size` bytes.
bool is_readable(HalyardArray array, std::size_t item_size);

bool declares(const HalyardDeviceInfo& device, std::string_view capability);

/// It has every function that the ABI requires.
bool is_complete(const HalyardBackend& table);

/// What is wrong with a device's description, among the things that the runtime relies on, or "".
std::string_view flaw_in(const HalyardDeviceInfo& device, const HalyardBackend& table);

}  // namespace halyard::detail
