// One device, used by several threads at once.
#include <atomic>
#include <thread>

#include "webgpu/session.hpp"

namespace halyard::test {
namespace {

using WebGpuThreads = WebGpuSession;

TEST_F(WebGpuThreads, EachCompilesEncodesSubmitsAndMapsWhileAnotherPolls) {
  constexpr std::uint32_t kThreads = 4, kRounds = 100;
  WGPUBuffer shared = buffer(4);
  std::atomic<bool> is_done = false;
  std::thread poller([&] {
    while (!is_done) {
      wgpuDevicePoll(device_, 1, nullptr);
      wgpuInstanceProcessEvents(instance_);
      std::this_thread::yield();
    }
  });
  std::vector<std::thread> threads(kThreads);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      WGPUComputePipeline increment = pipeline(kIncrement);
      for (std::uint32_t round = 0; round < kRounds; ++round) {
        WGPUBuffer own = new_buffer(4);
        wgpuQueueWriteBuffer(queue_, own, 0, &round, 4);
        dispatch(increment, {own});
        dispatch(increment, {shared});
        EXPECT_THAT(read(own), testing::ElementsAre(round + 1));
        wgpuBufferRelease(own);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  is_done = true;
  poller.join();
  EXPECT_THAT(read(shared), testing::ElementsAre(kThreads * kRounds));
}

TEST_F(WebGpuThreads, ABufferIsDestroyedWhileAnotherThreadSubmitsIt) {
  WGPUComputePipeline increment = pipeline(kIncrement);
  for (int round = 0; round < 50; ++round) {
    WGPUBuffer words = buffer(4);
    std::thread destroyer([&] {
      std::this_thread::sleep_for(std::chrono::microseconds(40 * round));
      wgpuBufferDestroy(words);
    });
    std::string error;
    while (error.empty()) error = error_of([&] { dispatch(increment, {words}); });
    destroyer.join();
    EXPECT_THAT(error, testing::HasSubstr("buffer 'cargo' is destroyed"));
  }
}

}  // namespace
}  // namespace halyard::test
