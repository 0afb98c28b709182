#pragma once

#include <span>
#include <string>
#include <vector>

#include "cli/console/json_text.hpp"
#include "halyard/device.hpp"

/// What the command says about devices, for people and as JSON.
namespace halyard::cli {

struct ProbedDevice {
  DeviceInfo info;
  Result<std::vector<MemoryHeap>> heaps;  ///< An error if the device cannot be opened.
};

std::string devices_text(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable);
std::string devices_json(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable);

/// Which device it is, without what it can do.
Json identity_json(const DeviceInfo& info);

}  // namespace halyard::cli
