#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <string>
#include <vector>

#include "halyard/backend_failure.hpp"

namespace halyard::vulkan {

using abi::Failure;

[[noreturn]] void fail(VkResult result, const char* call);

inline void check(VkResult result, const char* call) {
  if (result < 0) fail(result, call);
}

/// Runs one of Vulkan's two-call enumerations; `list` takes the count and the array, whose items
/// start as `blank`.
template <class T, class Count = std::uint32_t, class List>
std::vector<T> enumerate(const char* call, List list, const T& blank = {}) {
  std::vector<T> items;
  for (VkResult result = VK_INCOMPLETE; result == VK_INCOMPLETE;) {
    Count count = 0;
    check(list(&count, nullptr), call);
    items.assign(count, blank);
    if (count == 0) break;
    result = list(&count, items.data());
    check(result, call);
    items.resize(count);
  }
  return items;
}

}  // namespace halyard::vulkan
