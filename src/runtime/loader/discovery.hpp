#pragma once

#include <memory>

#include "runtime/loader/backend.hpp"

namespace halyard::detail {

/// A device to open, and its backend.
struct Choice {
  std::unique_ptr<Instance> instance;
  DeviceInfo info;
};

/// The device that `desc` names, or else the best. `native` is as in HalyardInstanceDesc.
Result<Choice> choose_device(const DeviceDesc& desc, const void* native);

}  // namespace halyard::detail
