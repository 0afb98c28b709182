#include <future>

#include "runtime/on_fake.hpp"
#include "support/use_everything.hpp"

namespace halyard::test {
namespace {

using Failures = OnFake;

TEST_F(Failures, OfEachBackendCallInTurnReachTheCallerAndLeaveTheDeviceWorking) {
  std::uint32_t refusals = 0;
  for (std::uint32_t skip = 0; !HasFailure(); ++skip) {
    SCOPED_TRACE("call " + std::to_string(skip));

    const auto attempt = [&](const auto& call) {
      auto result = call();
      if (result) return must(std::move(result));
      EXPECT_ERROR(result, out_of_memory, FakeBackend::kComplaint);
      ++refusals;
      return must(call());
    };
    close();
    fake_.fail({}, HALYARD_OUT_OF_MEMORY, skip);
    device_ = attempt([] { return open(); });
    use_everything(device_, attempt);
    if (!fake_.take_failure()) break;
    EXPECT_EQ(refusals, skip + 1);
  }
  EXPECT_GT(refusals, 20U);
}

TEST_F(Failures, NameTheObjectThatCouldNotBeMade) {
  fake_.fail("create_buffer", HALYARD_OUT_OF_MEMORY);
  EXPECT_ERROR(device_.create_buffer({.label = "weights", .size = 1234}), out_of_memory, "weights",
               1234);
  fake_.fail("create_kernel", HALYARD_DRIVER_FAILURE);
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle_named("idle")}), driver_failure, "idle",
               FakeBackend::kComplaint);
}

TEST_F(Failures, OfASubmissionLeaveNothingToWaitFor) {
  const Buffer buffer = zeroed("buffer", 16, Intent::read_back);
  Graph graph;
  graph.fill(buffer, 1);
  const Program program = must(device_.compile(graph));
  fake_.fail("submit", HALYARD_OUT_OF_MEMORY);
  EXPECT_ERROR(device_.submit(program), out_of_memory);
  EXPECT_EQ(program.counters().submissions, 0U);
  EXPECT_SAME(must(buffer.map({.timeout = {}})).bytes(), Words(4));
  EXPECT_OK(device_.wait_idle());
}

TEST_F(Failures, OfAWaitDoNotPassForCompletion) {
  const Fence fence = fill(zeroed("buffer", 16), 1);
  fake_.fail("wait", HALYARD_OUT_OF_MEMORY);
  EXPECT_ERROR(fence.wait(), out_of_memory, FakeBackend::kComplaint);
  fake_.fail("poll", HALYARD_DRIVER_FAILURE);
  EXPECT_ERROR(fence.poll(), driver_failure, FakeBackend::kComplaint);
  EXPECT_FALSE(must(fence.poll()));
  EXPECT_OK(fence.wait());
}

TEST_F(Failures, LosingTheDeviceWakesAWaiterAndFailsEveryLaterCall) {
  const Kernel idle = kernel("idle");
  const Buffer buffer = zeroed("buffer", 16, Intent::read_back);
  Graph graph;
  graph.fill(buffer, 1);
  const Program program = must(device_.compile(graph));
  const Fence fence = must(device_.submit(program));
  fake_.hold();
  auto waiter = std::async(std::launch::async, [&] { return fence.wait(); });
  fake_.await_blocked_thread();
  fake_.lose_device();
  EXPECT_ERROR(waiter.get(), device_lost, FakeBackend::kComplaint);

  Octets bytes(4);
  EXPECT_ERROR(fence.poll(), device_lost);
  EXPECT_ERROR(fence.wait(), device_lost);
  EXPECT_ERROR(buffer.map(), device_lost);
  EXPECT_ERROR(device_.create_buffer({.size = 4}), device_lost);
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle_named("idle")}), device_lost);
  EXPECT_ERROR(device_.create_bind_group({.kernel = idle}), device_lost);
  EXPECT_ERROR(device_.compile(graph), device_lost);
  EXPECT_ERROR(device_.submit(program), device_lost);
  EXPECT_ERROR(device_.submit(graph), device_lost);
  EXPECT_ERROR(device_.upload(buffer, bytes_of(bytes)), device_lost);
  EXPECT_ERROR(device_.read(buffer, writable_bytes_of(bytes)), device_lost);
  EXPECT_ERROR(device_.memory(), device_lost);
  EXPECT_ERROR(device_.wait_idle(), device_lost);
}

TEST_F(Failures, ALossIsFinalThoughTheBackendWouldGoOn) {
  const Buffer buffer = zeroed("buffer", 16, Intent::upload);
  fake_.fail("submit", HALYARD_DEVICE_LOST);
  EXPECT_ERROR(device_.upload(buffer, bytes_of(1U)), device_lost);
  EXPECT_ERROR(device_.upload(buffer, bytes_of(1U)), device_lost);
  EXPECT_ERROR(device_.create_buffer({.size = 4, .intent = Intent::upload}), device_lost);
  EXPECT_ERROR(buffer.map(), device_lost);
  EXPECT_ERROR(device_.wait_idle(), device_lost);
}

TEST_F(Failures, ALossThatNoCallHasSeenStillLetsTheDeviceClose) {
  fill(zeroed("buffer", 16), 1);
  fake_.hold();
  fake_.lose_device();
  close();
  EXPECT_EQ(fake_.take_calls().back(), "destroy_instance");
}

TEST_F(Failures, OfTheLastWaitDoNotFreeWhatTheDeviceIsUsing) {
  fill(zeroed("buffer", 16), 1);
  fake_.fail("wait", HALYARD_OUT_OF_MEMORY);
  close();
  EXPECT_TRUE(fake_.take_failure());
  EXPECT_EQ(fake_.pending(Queue::main), 0U);
}

}  // namespace
}  // namespace halyard::test
