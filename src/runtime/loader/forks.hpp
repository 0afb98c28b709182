#pragma once

#include <string_view>

#include "halyard/error.hpp"
#include "runtime/handles/process_bound.hpp"

/// Tracks which drivers a forked child has inherited, and so cannot use.
namespace halyard::detail {

/// For a backend that has opened a device through a driver. Drivers keep threads and locks for the
/// whole process, so a child that is forked from then on cannot use it. True the first time.
bool note_driver_in_use(std::string_view backend);
Result<> check_driver_not_inherited(std::string_view backend);

/// Counts a device that runs through a driver as open, for as long as it lives.
class OpenDriverDevice {
 public:
  OpenDriverDevice();
  OpenDriverDevice(const OpenDriverDevice&) = delete;
  OpenDriverDevice& operator=(const OpenDriverDevice&) = delete;
  ~OpenDriverDevice();
};

/// Whether this process was forked while one was open.
bool has_inherited_a_driver_device();

}  // namespace halyard::detail
