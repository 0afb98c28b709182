#pragma once

#include <memory>
#include <vector>

#include "plan/plan.hpp"
#include "runtime/device/device.hpp"

namespace halyard::detail {

/// Swaps a graph's pipelines for ones in a plan's own layouts, which it adds to `tables`. Plans
/// that agree share them.
Result<> reseat(DeviceState& device, const plan::Remap& remap,
                std::vector<std::shared_ptr<Pipeline>>& pipelines, BackendObjects& tables);

/// Calls `attempt` with the options for planning. If the driver runs out of descriptor
/// sets, it calls it again with options that push descriptors instead.
template <class Attempt>
auto within_set_limits(plan::Options options, Attempt attempt) {
  auto result = attempt(options);
  if (result || options.max_sets == 0 || result.error().code != ErrorCode::limit_exceeded) {
    return result;
  }
  options.pushes_always = true;
  return attempt(options);
}

}  // namespace halyard::detail
