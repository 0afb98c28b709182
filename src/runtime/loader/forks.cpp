#include "runtime/loader/forks.hpp"

#include <string>

#include "os/process.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/loader/process_list.hpp"

namespace halyard::detail {
namespace {

constinit std::atomic<std::uint32_t> open_driver_devices = 0;
constinit std::atomic<bool> forked_with_one_open = false;

[[maybe_unused]] const bool kWatchesForks = os::call_in_forked_children([] {
  ++fork_depth;
  forked_with_one_open = open_driver_devices > 0;
});

struct DriverInUse {
  std::string backend;
  HomeProcess home{};
};

constinit ProcessList<DriverInUse> drivers;

const DriverInUse* find_driver(std::string_view backend) {
  for (const auto* node = drivers.first(); node != nullptr; node = node->next) {
    if (node->item.backend == backend) return &node->item;
  }
  return nullptr;
}

}  // namespace

bool note_driver_in_use(std::string_view backend) {
  if (find_driver(backend) != nullptr) return false;
  drivers.add({std::string(backend)});
  return true;
}

Result<> check_driver_not_inherited(std::string_view backend) {
  const DriverInUse* driver = find_driver(backend);
  if (driver == nullptr || !driver->home.is_an_ancestor()) return {};
  return fail(ErrorCode::unavailable,
              {"the parent process opened a device of this backend before fork, and drivers do not "
               "survive fork; start processes with spawn, or fork before opening a device"});
}

OpenDriverDevice::OpenDriverDevice() { ++open_driver_devices; }

OpenDriverDevice::~OpenDriverDevice() { --open_driver_devices; }

bool has_inherited_a_driver_device() { return forked_with_one_open; }

}  // namespace halyard::detail
