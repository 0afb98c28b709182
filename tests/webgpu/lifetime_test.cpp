// What the library's caches may keep.
#include <sys/wait.h>

#include <cstdlib>

#include "support/heap_in_use.hpp"
#include "webgpu/session.hpp"

namespace halyard::test {
namespace {

class SoakOfWebGpu : public WebGpuSession {
 protected:
  void SetUp() override { open(false); }

  std::uint64_t heap_when_idle() const {
    wgpuDevicePoll(device_, 1, nullptr);
    return heap_in_use();
  }
};

TEST_F(SoakOfWebGpu, MemoryStaysFlatOverFramesThatNeverRepeat) {
  WGPUComputePipeline increment = pipeline(kIncrement);
  const auto run = [&](std::uint32_t frames) {
    for (std::uint32_t frame = 0; frame < frames; ++frame) {
      WGPUBuffer words = new_buffer(64);
      wgpuQueueWriteBuffer(queue_, words, 4, &frame, 4);
      dispatch(increment, {words});
      wgpuBufferRelease(words);
      if (frame % 64 == 0) wgpuDevicePoll(device_, 1, nullptr);
    }
    return heap_when_idle();
  };
  // Pools still grow now and then, when more frames than before are in flight. A leak always does.
  const std::uint64_t warm = run(20'000);  // By then every cache is full.
  std::uint64_t last = warm;
  int flat_laps = 0;
  for (int lap = 0; lap < 8; ++lap) {
    const std::uint64_t before = std::exchange(last, run(10'000));
    flat_laps += last < before + (32 << 10) ? 1 : 0;
  }
  EXPECT_GE(flat_laps, 3);
  EXPECT_LT(last, warm + (16 << 20));
  EXPECT_EQ(counters().first_seen, 100'000U);
}

TEST_F(SoakOfWebGpu, ACachedProgramDoesNotKeepAReleasedBuffer) {
  constexpr std::uint64_t kSize = 64 << 20;
  WGPUComputePipeline increment = pipeline(kIncrement);
  const std::uint64_t before = address_space_in_use();
  for (int round = 0; round < 32; ++round) {
    WGPUBuffer words = new_buffer(kSize);
    for (int repeat = 0; repeat < 3; ++repeat) dispatch(increment, {words});
    wgpuBufferRelease(words);
    wgpuDevicePoll(device_, 1, nullptr);
  }
  EXPECT_EQ(counters().programs, 32U);
  EXPECT_LT(address_space_in_use(), before + (16 * kSize));
}

using WebGpuInAForkedChild = SoakOfWebGpu;

TEST_F(WebGpuInAForkedChild, TheDeviceIsLostAndTheChildCanExit) {
  WGPUComputePipeline increment = pipeline(kIncrement);
  WGPUBuffer words = buffer(4);
  for (int repeat = 0; repeat < 3; ++repeat) dispatch(increment, {words});  // It starts a thread.
  EXPECT_THAT(read(words), testing::ElementsAre(3));
  const pid_t child = fork();
  if (child == 0) {
    dispatch(increment, {words});
    wgpuQueueRelease(queue_);
    wgpuDeviceRelease(device_);
    std::exit(losses_.size() == 1 ? 0 : 1);  // NOLINT(concurrency-mt-unsafe): it has one thread
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  EXPECT_THAT(read(words), testing::ElementsAre(3));
}

}  // namespace
}  // namespace halyard::test
