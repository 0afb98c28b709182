#include "runtime/api/exit_handlers.hpp"

#include <cstdlib>

#include "os/process.hpp"
#include "runtime/api/device_impl.hpp"
#include "runtime/loader/forks.hpp"
#include "runtime/loader/process_list.hpp"

namespace halyard::detail {
namespace {

struct ValidatedDevice {
  std::weak_ptr<DeviceImpl> open;
  std::shared_ptr<DeviceImpl> kept{};  ///< Once exit has begun.
};

constinit ProcessList<ValidatedDevice> validated;

void add_exit_handler(void (*handler)()) {
  if (std::atexit(handler) != 0) throw std::bad_alloc();
}

void end_if_child_has_inherited_a_device() {
  if (has_inherited_a_driver_device()) os::skip_remaining_exit_handlers();
}

/// Keeps each validated device that is still open from being closed, and passes it to `visit`.
void keep_validated_devices(void (*visit)(DeviceImpl&)) {
  for (auto* node = validated.first(); node != nullptr; node = node->next) {
    auto& [open, kept] = node->item;
    if (!kept) kept = open.lock();
    if (kept) visit(*kept);
  }
}

/// `exit` destroys its thread's objects before any static, so this is the last moment at which a
/// layer is whole. An exit handler comes after the statics that the layer has made on first use.
struct MainThreadEnd {
  ~MainThreadEnd() {
    if (!os::is_main_thread()) return;
    keep_validated_devices([](DeviceImpl& device) {
      if (!device.queues.is_inherited()) device.shut_down();
    });
  }
};

bool watch_this_thread() noexcept {
  thread_local const MainThreadEnd kEnd;
  return true;
}

[[maybe_unused]] const bool kWatchesLoadingThread = watch_this_thread();

/// For when another thread than the main one calls `exit`.
void abandon_validated_devices() {
  keep_validated_devices([](DeviceImpl& device) { device.queues.abandon(); });
}

}  // namespace

void skip_drivers_exit_in_children() { add_exit_handler(end_if_child_has_inherited_a_device); }

void shut_down_at_exit(const std::shared_ptr<DeviceImpl>& device) {
  validated.add({device});
  watch_this_thread();
  // Once for each device, as each may have loaded another layer.
  add_exit_handler(abandon_validated_devices);
  skip_drivers_exit_in_children();
}

}  // namespace halyard::detail
