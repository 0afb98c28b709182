#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "halyard/device_info.hpp"

namespace halyard::detail {

/// Knows what a device's memory is used for. Any thread may call it.
class MemoryLedger {
 public:
  /// The memory counts for as long as this is held.
  using Entry = std::shared_ptr<const MemoryUse>;

  Entry add(std::uint32_t heap, std::string_view label, std::uint64_t bytes);
  /// As Device::memory_by_label.
  std::vector<MemoryUse> totals();

 private:
  std::mutex mutex_;
  std::vector<std::weak_ptr<const MemoryUse>> entries_;
};

}  // namespace halyard::detail
