#include "cli/commands/commands.hpp"
#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"
#include "cli/session/device_report.hpp"
#include "cli/session/with_device.hpp"

namespace halyard::cli {
namespace {

/// Only an open device has a memory budget.
Result<std::vector<MemoryHeap>> heaps_of(const DeviceInfo& info, const BackendsDesc& backends) {
  const auto device = open_device({.name = selector_of(info), .backends = backends});
  if (!device) return std::unexpected(device.error());
  return device->memory();
}

}  // namespace

void devices(const DevicesOptions& options) {
  const BackendsDesc backends = backends_with(options.plugins);
  const DeviceList list = must(list_devices(backends), "--plugin");
  std::vector<ProbedDevice> probed;
  probed.reserve(list.devices.size());
  for (const DeviceInfo& info : list.devices) probed.push_back({info, heaps_of(info, backends)});
  const auto describe = options.json ? devices_json : devices_text;
  say(describe(probed, list.unavailable));
}

}  // namespace halyard::cli
