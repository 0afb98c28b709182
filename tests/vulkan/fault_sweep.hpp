#pragma once

#include <functional>
#include <initializer_list>
#include <mutex>
#include <optional>
#include <string_view>

#include "vulkan/through_shim.hpp"

namespace halyard::test {

/// Runs a scenario again and again, and each time the next of its fallible Vulkan calls returns the
/// test's parameter. Every run must report the fault, and leave no handle behind.
///
/// A function that has run out of memory goes on failing until the caller is told, so that no retry
/// hides the fault. The call is then made again, and the scenario checks its results as usual. A
/// lost device stays lost, and ends the scenario.
class FaultSweep : public ThroughShim, public testing::WithParamInterface<VkResult> {
 protected:
  /// Calls fail from `arm()` until the device has closed. Each of `among` must be one that the
  /// caller gets to hear of.
  void sweep(const std::function<void()>& scenario, std::initializer_list<std::string_view> among);
  void arm();
  /// Opens `device_`, under the validation layer if it is going to be used after the fault.
  void open_it(DeviceDesc desc = {.name = "vulkan"});

  /// Scenarios make each fallible call through this. It returns the value.
  template <class Call>
  auto attempt(const Call& call) {
    begin_attempt();
    auto result = call();
    if (end_attempt(error_of(result))) {
      result = call();
      if (lost()) give_up(error_of(result));
    }
    return must(std::move(result));
  }

 private:
  /// The fault of one run, and what has come of it.
  struct Run {
    std::string_view call;
    std::uint64_t occurrence = 0;
    Tally seen{};
    bool attempting = false;
    bool struck = false;
    bool struck_in_attempt = false;
    bool reported = false;
    int more_failures = 0;
  };
  struct GaveUp {};

  void run_once(const std::function<void()>& scenario, Run run);
  std::optional<VkResult> answer(std::string_view call);
  bool lost() const { return GetParam() == VK_ERROR_DEVICE_LOST; }
  /// A shortage is of the device's memory and of the host's by turns.
  VkResult fault() const;
  void begin_attempt();
  /// Whether the call is to be made again.
  bool end_attempt(const Error* error);
  [[noreturn]] static void give_up(const Error* error);

  std::mutex mutex_;  ///< For `run_`, as pipelines are also built on other threads.
  Run run_;
  bool armed_ = false;
};

}  // namespace halyard::test
