// Which command buffers are replayed. test_sequences.py checks that they give the right results.
#include <thread>

#include "webgpu/session.hpp"

namespace halyard::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class WebGpuReplay : public WebGpuSession {
 protected:
  /// Repeats a dispatch until it has been replayed, and returns how often it ran.
  std::uint32_t repeat_until_replayed(WGPUComputePipeline increment, WGPUBuffer words) const {
    std::uint32_t runs = 0;
    for (const std::uint64_t before = counters().replayed;
         counters().replayed == before && runs < 5000; ++runs) {
      dispatch(increment, {words});
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    return runs;
  }
};

TEST_F(WebGpuReplay, ARepeatIsFoundThoughItsBindGroupIsNew) {
  WGPUBuffer words = buffer(4);
  const std::uint32_t runs = repeat_until_replayed(pipeline(kIncrement), words);
  EXPECT_THAT(counters(), testing::FieldsAre(runs, 1, 1, runs - 2, 0, 0, 0, 0, 1, testing::Gt(0)));
  EXPECT_THAT(read(words), ElementsAre(runs));
}

TEST_F(WebGpuReplay, ARepeatIsRefusedOnceItsBufferIsDestroyed) {
  WGPUComputePipeline increment = pipeline(kIncrement);
  WGPUBuffer words = buffer(4);
  repeat_until_replayed(increment, words);
  wgpuBufferDestroy(words);
  EXPECT_THAT(error_of([&] { dispatch(increment, {words}); }),
              HasSubstr("buffer 'cargo' is destroyed"));
}

TEST_F(WebGpuReplay, ANewBufferAtTheAddressOfAnOldOneIsNoRepeat) {
  WGPUComputePipeline increment = pipeline(kIncrement);
  for (int round = 0; round < 4; ++round) {
    WGPUBuffer words = new_buffer(4);
    const std::uint32_t runs = repeat_until_replayed(increment, words);
    EXPECT_THAT(read(words), ElementsAre(runs));
    wgpuBufferRelease(words);
  }
}

TEST_F(WebGpuReplay, FramesThatComeInPairsStopBeingCompiled) {
  WGPUBuffer words = buffer(4096);
  for (std::uint64_t frame = 0; frame < 1200; ++frame) {
    submit([&](WGPUCommandEncoder encoder) {
      wgpuCommandEncoderClearBuffer(encoder, words, frame / 2 * 4, 4);
    });
  }
  EXPECT_GT(counters().backed_off, 300U);
  EXPECT_LE(counters().programs, 256U);
}

}  // namespace
}  // namespace halyard::test
