#pragma once

#include <filesystem>
#include <functional>

#include "cli/console/options.hpp"
#include "halyard/device.hpp"

namespace halyard::cli {

/// Opens a device, calls `work` and closes the device. Validation messages go to standard error,
/// and any error among them is a Failure. `work` must keep none of the device's objects, or the
/// errors of closing would be missed. `pipeline_cache` may be empty.
void with_device(const DeviceOptions& options, const std::filesystem::path& pipeline_cache,
                 const std::function<void(const Device&)>& work);

/// With the files given to `--plugin`, which may be relative like any other that the user names.
inline BackendsDesc backends_with(const std::vector<std::string>& plugins) {
  BackendsDesc desc;
  for (const std::string& file : plugins) desc.plugins.push_back(std::filesystem::absolute(file));
  return desc;
}

/// What `--device` takes to choose it, such as "vulkan:0".
inline std::string selector_of(const DeviceInfo& info) {
  return info.backend + ':' + std::to_string(info.index);
}

}  // namespace halyard::cli
