#pragma once

#include <span>
#include <string>
#include <vector>

#include "halyard/device.hpp"
#include "job.hpp"
#include "loaded_job.hpp"

/// What the command says about devices and runs, for people and as JSON.
namespace halyard::cli {

struct ProbedDevice {
  DeviceInfo info;
  Result<std::vector<MemoryHeap>> heaps;  ///< An error if the device cannot be opened.
};

std::string devices_text(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable);
std::string devices_json(std::span<const ProbedDevice> devices,
                         std::span<const DeviceList::Unavailable> unavailable);

/// The contents of `--report`.
std::string run_json(const Job& job, const LoadedJob& loaded, const Device& device);

}  // namespace halyard::cli
