#pragma once

#include <memory>

/// Lets a process exit with devices open. Drivers and layers have exit handlers and statics of
/// their own, which run newest first among the program's.
namespace halyard::detail {

struct DeviceImpl;

/// To be called after a driver has been loaded. Its exit handlers join threads that a forked child
/// does not have, and so hang or crash there, as Mesa's and the validation layer's do. They cannot
/// be skipped alone, so a child that has inherited an open device ends before all that are this
/// old.
void skip_drivers_exit_in_children();

/// If the device is still open at exit, this shuts it down and keeps it from being closed. A
/// validation layer's statics are destroyed before the program's older ones, and any later call
/// into it crashes.
void shut_down_at_exit(const std::shared_ptr<DeviceImpl>& device);

}  // namespace halyard::detail
