#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include "halyard/error.hpp"

/// What fork means for devices. A forked child has copies of its parent's objects, but not
/// the threads that serve them, and their locks may be held for ever. So it neither uses nor
/// destroys them.
namespace halyard::detail {

/// How many forks lie between this process and the one that loaded the library.
extern std::atomic<std::uint32_t> fork_depth;

/// The process that an object was made in.
class HomeProcess {
 public:
  bool is_an_ancestor() const { return depth_ != fork_depth.load(std::memory_order_relaxed); }

 private:
  std::uint32_t depth_ = fork_depth.load(std::memory_order_relaxed);
};

/// As std::make_shared, for an object that a forked child must not destroy.
template <class State, class... Arguments>
std::shared_ptr<State> make_process_bound(Arguments&&... arguments) {
  return {new State(std::forward<Arguments>(arguments)...), [home = HomeProcess()](State* state) {
            if (!home.is_an_ancestor()) delete state;
          }};
}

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
