#include "device/closing.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <mutex>
#include <set>

#include "base/log.hpp"
#include "halyard/profile_report.hpp"

namespace halyard::webgpu {
namespace {

struct OpenDevices {
  std::mutex mutex;
  std::set<Device*> devices;
};

/// It is never destroyed, as the destructors of a program's globals may release devices.
OpenDevices& open_devices() {
  static auto* const open = new OpenDevices;
  return *open;
}

/// The first device has the name that was asked for, and later ones a number before its extension.
void write_trace_of(const Device& device) {
  static std::atomic<int> traces = 0;
  std::filesystem::path path = device.settings.trace;
  if (const int number = ++traces; number > 1)
    path.replace_extension(fmt::format("{}{}", number, path.extension().string()));
  must(device.native.wait_idle());
  const Profile profile = must(device.profiler.collect());
  std::ofstream file(path, std::ios::binary);
  require(file.is_open(), "HALYARD_TRACE: cannot write {}", path.string());
  must(write_trace(file, profile, {.device = device.caps.info.name}));
  require(file.flush().good(), "HALYARD_TRACE: cannot write all of {}", path.string());
}

void print_counters(const HalyardWebGpuCounters& it) {
  fmt::print(stderr,
             "halyard: {} submissions. Command buffers: {} replayed, {} first seen, {} compiling, "
             "{} backed off, {} too large, {} turned off, {} failed.\n",
             it.submissions, it.replayed, it.first_seen, it.compiling, it.backed_off, it.too_large,
             it.turned_off, it.failed);
}

void finish(Device& device) {
  if (device.is_inherited()) return;
  device.workers.finish();
  try {
    const HalyardWebGpuCounters counters = device.queue.cache.counters();
    if (device.settings.counters) print_counters(counters);
    if (device.is_lost() || !device.native.poll()) return;
    if (device.profiler && counters.submissions != 0) write_trace_of(device);
    must(device.native.save_cache());
  } catch (...) {
    write_log(WGPULogLevel_Warn, current_failure().message);
  }
}

void close_all() {
  // The program's callback may belong to an interpreter that has shut down.
  set_log_callback(nullptr, nullptr);
  OpenDevices& open = open_devices();
  const std::scoped_lock lock(open.mutex);
  for (Device* device : std::exchange(open.devices, {})) finish(*device);
}

}  // namespace

void close_at_exit(Device& device) {
  // It is registered after the driver has been loaded, and so runs before the driver's own.
  [[maybe_unused]] static const int registered = std::atexit(close_all);
  OpenDevices& open = open_devices();
  const std::scoped_lock lock(open.mutex);
  open.devices.insert(&device);
}

void close(Device& device) {
  OpenDevices& open = open_devices();
  std::unique_lock lock(open.mutex);
  if (open.devices.erase(&device) == 0) return;
  lock.unlock();
  finish(device);
}

}  // namespace halyard::webgpu
