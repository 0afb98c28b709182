#include "process_exit.hpp"

#include <atomic>
#include <cstdlib>
#include <thread>

namespace halyard::gles {
namespace {

std::atomic<bool> exiting = false;
std::atomic<int> driver_uses = 0;
thread_local int own_driver_uses = 0;  // A message's callback may call `exit`.

void stop_using_drivers() {
  exiting = true;
  while (driver_uses > own_driver_uses) std::this_thread::yield();
}

}  // namespace

void watch_for_exit() { [[maybe_unused]] static const int once = std::atexit(stop_using_drivers); }

bool is_exiting() { return exiting; }

DriverUse::DriverUse() {
  ++own_driver_uses;
  ++driver_uses;
  allowed_ = !exiting;
}

DriverUse::~DriverUse() {
  --driver_uses;
  --own_driver_uses;
}

}  // namespace halyard::gles
