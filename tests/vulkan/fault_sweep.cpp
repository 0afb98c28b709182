#include "vulkan/fault_sweep.hpp"

#include <algorithm>
#include <array>

namespace halyard::test {
namespace {

constexpr std::string_view kPoll = "vkGetSemaphoreCounterValue";

/// More than the allocator and the runtime try between them, yet a wait that must not give up ends.
constexpr int kLongestShortage = 100;

/// These may fail unreported, since nothing that the caller asked for depends on them.
constexpr auto kDispensable = std::to_array<std::string_view>({
    "vkSetDebugUtilsObjectNameEXT",  // An object works without its name.
    kPoll,                           // When it only looks for dropped objects to destroy.
    "vkAllocateMemory",              // A second try may find room in a block that is there.
    "vkWaitForFences",               // A swapchain that is replaced waits for the queue instead.
    "vkQueueWaitIdle",               // That wait is made again.
});

/// Those through which a driver tells of a loss that has happened.
constexpr auto kTellOfLoss = std::to_array<std::string_view>(
    {"vkAcquireNextImageKHR", "vkDeviceWaitIdle", "vkGetFenceStatus", "vkGetQueryPoolResults",
     kPoll, "vkQueuePresentKHR", "vkQueueSubmit2", "vkQueueWaitIdle", "vkWaitForFences",
     "vkWaitSemaphores"});

bool can_fail(std::string_view call) {
  return !call.starts_with("vkCmd") && !call.starts_with("vkDestroy") &&
         !call.starts_with("vkFree") && call != "vkUpdateDescriptorSets" &&
         call != "vkResetQueryPool";
}

}  // namespace

void FaultSweep::sweep(const std::function<void()>& scenario,
                       std::initializer_list<std::string_view> among) {
  shim().intercept = [this](std::string_view call) { return answer(call); };
  run_once(scenario, {});
  const Tally calls = run_.seen;
  Tally reported;
  int faults = 0;
  for (const auto& [call, times] : calls) {
    for (std::uint64_t occurrence = 1; occurrence <= times && !HasFailure(); ++occurrence) {
      SCOPED_TRACE(std::string(call) + " number " + std::to_string(occurrence));
      run_once(scenario, {call, occurrence});
      reported[call] += run_.reported;
      faults += run_.struck;
    }
  }
  if (HasFailure()) return;
  for (const std::string_view call : among) EXPECT_GT(reported[call], 0U) << call;
  RecordProperty("faults", faults);
}

void FaultSweep::run_once(const std::function<void()>& scenario, Run run) {
  run_ = std::move(run);
  armed_ = false;
  try {
    scenario();
    // The device still works, or else the loss comes to light.
    const Buffer probe = attempt([&] { return device_.create_buffer({.data = bytes_of(7U)}); });
    Words word(1);
    attempt([&] { return device_.read(probe, writable_bytes_of(word)); });
    EXPECT_EQ(word, Words{7});
  } catch (const GaveUp&) {
    if (device_) {
      EXPECT_ERROR(device_.create_buffer({.size = 4}), device_lost);
      EXPECT_ERROR(device_.wait_idle(), device_lost);
    }
  }
  close();

  if (run_.struck_in_attempt && std::ranges::count(kDispensable, run_.call) == 0) {
    EXPECT_TRUE(run_.reported) << "the caller was not told";
  }
  EXPECT_EQ(live_handles(), Tally());
  EXPECT_EQ(take_validation_errors(), std::vector<std::string>());
}

void FaultSweep::arm() {
  const std::scoped_lock lock(mutex_);
  armed_ = true;
}

void FaultSweep::open_it(DeviceDesc desc) {
  desc.backends = backends();
  if (!lost()) desc = validated(std::move(desc));
  device_ = attempt([&] { return open_device(desc); });
}

VkResult FaultSweep::fault() const {
  return !lost() && run_.occurrence % 2 == 0 ? VK_ERROR_OUT_OF_HOST_MEMORY : GetParam();
}

std::optional<VkResult> FaultSweep::answer(std::string_view call) {
  const std::scoped_lock lock(mutex_);
  if (!armed_ || !can_fail(call)) return std::nullopt;
  if (++run_.seen[call] == run_.occurrence && call == run_.call) {
    run_.struck = true;
    run_.struck_in_attempt = run_.attempting;
    run_.more_failures = run_.attempting ? kLongestShortage : 0;
    if (lost()) finish_real_work();
    return fault();
  }
  if (call == run_.call && run_.more_failures > 0) {
    --run_.more_failures;
    return fault();
  }
  if (run_.struck && lost() && std::ranges::count(kTellOfLoss, call) > 0) return fault();
  // Only a wait shows work to be done, so a run makes the same calls however fast the device is.
  return call == kPoll ? std::optional(VK_SUCCESS) : std::nullopt;
}

void FaultSweep::begin_attempt() {
  const std::scoped_lock lock(mutex_);
  run_.attempting = true;
}

bool FaultSweep::end_attempt(const Error* error) {
  const std::scoped_lock lock(mutex_);
  run_.attempting = false;
  run_.more_failures = 0;
  if (error == nullptr || !run_.struck || run_.reported) return false;
  run_.reported = true;
  if (lost() && !device_) give_up(error);
  EXPECT_TRUE(failed_with(error, lost() ? ErrorCode::device_lost : ErrorCode::out_of_memory, {}));
  return true;
}

void FaultSweep::give_up(const Error* error) {
  EXPECT_TRUE(failed_with(error, ErrorCode::device_lost, {}));
  throw GaveUp();
}

}  // namespace halyard::test
