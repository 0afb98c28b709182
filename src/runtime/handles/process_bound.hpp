#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

/// What fork means for devices. A forked child has copies of its parent's objects, but not
/// the threads that serve them, and their locks may be held for ever. So it neither uses nor
/// destroys them.
namespace halyard::detail {

/// How many forks lie between this process and the one that loaded the library.
inline constinit std::atomic<std::uint32_t> fork_depth = 0;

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

}  // namespace halyard::detail
