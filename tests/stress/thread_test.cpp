#include <atomic>
#include <functional>
#include <future>
#include <latch>

#include "runtime/fake_backend.hpp"
#include "stress/step_kernel.hpp"
#include "support/device_test.hpp"
#include "support/inking.hpp"
#include "support/scratch_folder.hpp"

namespace halyard::test {
namespace {

constexpr std::uint32_t kThreads = 8;
constexpr std::uint32_t kRounds = 12;
constexpr std::uint32_t kWords = 4 * kGroupSize;

void on_all_threads(const std::function<void(std::uint32_t thread)>& work) {
  std::latch start(kThreads);
  std::vector<std::future<void>> threads;
  threads.reserve(kThreads);
  for (std::uint32_t thread = 0; thread < kThreads; ++thread) {
    threads.push_back(std::async(std::launch::async, [&, thread] {
      start.arrive_and_wait();
      work(thread);
    }));
  }
  for (auto& thread : threads) thread.get();
}

class EightThreads : public DeviceTest, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override {
    fake_.capabilities.insert(fake_.capabilities.end(), {"graphics", "profiling"});
    fake_.info.rebinds = HALYARD_USAGE_TRANSFER;
    device_ = must(open_device(validated({.name = GetParam(),
                                          .staging_size = 4096,
                                          .backends = {.extra = {&FakeBackend::table()}},
                                          .cache_directory = cache_.path()})));
  }

  /// The fake copies and fills, and its kernels and draws do nothing.
  static bool runs_shaders() { return GetParam() != "fake"; }
  static Words stepped(const Words& words, std::uint32_t salt) {
    return runs_shaders() ? advanced(words, salt) : words;
  }

  /// One step on the slot, by way of a transient.
  Graph step_graph(Slot& slot, std::uint32_t salt, Build build = Build::now) const {
    Graph graph;
    slot = graph.slot("state", 4ULL * kWords);
    const Range scratch = graph.transient("scratch", slot.size());
    const Kernel step = must(device_.create_kernel(step_kernel(device_, build)));
    graph.copy(slot, scratch);
    graph.dispatch(step, {.groups = groups_over(slot), .bind = {scratch}, .push = bytes_of(salt)});
    graph.copy(scratch, slot);
    return graph;
  }

  FakeBackend fake_;
  ScratchFolder cache_;
};

INSTANTIATE_TEST_SUITE_P(, EightThreads, testing::Values("fake", "cpu", "vulkan"),
                         [](const auto& device) { return device.param; });

// Their kernels are equal, so they share pipelines that each may be the last to drop.
TEST_P(EightThreads, CreateCompileSubmitAndDrop) {
  on_all_threads([&](std::uint32_t thread) {
    const Buffer result = zeroed("result", 4ULL * kWords, Intent::read_back);
    for (std::uint32_t round = 0; round < kRounds; ++round) {
      const Words first = random_words(kWords, thread * kRounds + round);
      {
        const Buffer state = zeroed("state", result.size());
        const Queue queue = round % 2 == 0 ? Queue::main : Queue::transfer;
        must(device_.upload(state, bytes_of(first), {.queue = queue}));
        Slot slot;
        Graph graph = step_graph(slot, thread, static_cast<Build>(round % 3));
        must(device_.submit(must(device_.compile(graph)), {{slot, state}}));

        const Kernel step = must(device_.create_kernel(step_kernel(device_)));
        graph.clear();
        graph.dispatch(
            step, {.groups = groups_over(state),
                   .bind_group = must(device_.create_bind_group({.kernel = step, .bind = {state}})),
                   .push = bytes_of(round)});
        graph.copy(state, result);
        must(device_.submit(graph));
      }
      EXPECT_SAME(must(result.map()).bytes(), stepped(stepped(first, thread), round));
      EXPECT_OK(device_.memory());
      EXPECT_OK(device_.memory_by_label());
      EXPECT_OK(device_.workers());
      EXPECT_OK(device_.save_cache());
      EXPECT_GT(device_.counters().submissions, round);
    }
  });
}

TEST_P(EightThreads, ShareProgramsAndAProfiler) {
  const Profiler profiler = must(device_.create_profiler({.mode = ProfileMode::isolated}));
  Slot slot;
  const Graph graph = step_graph(slot, 1);
  // Fewer recordings than threads, so that they take them from each other.
  const Program plain = must(device_.compile(graph, {.max_recordings = 3}));
  const Program timed = must(device_.compile(graph, {.max_recordings = 3, .profiler = profiler}));
  std::atomic<std::uint32_t> dispatches = 0;
  const auto collect = [&] {
    for (const Zone& zone : must(profiler.collect()).zones) {
      dispatches += zone.kind == ZoneKind::dispatch;
    }
  };
  on_all_threads([&](std::uint32_t thread) {
    Words expected = random_words(kWords, thread);
    const Buffer state = holding("state", expected);
    for (std::uint32_t round = 0; round < kRounds; ++round) {
      const HostScope scope = profiler.scope("round");
      must(device_.submit(plain, {{slot, state}}));
      must(device_.submit(graph, {{slot, state}}, {.profiler = profiler}));
      const Fence fence = must(device_.submit(timed, {{slot, state}}));
      if (round % 3 == 0) must(fence.wait());
      if (round % 4 == 0) collect();
      expected = stepped(stepped(stepped(expected, 1), 1), 1);
    }
    EXPECT_SAME(words_in(state), expected);
  });
  collect();
  EXPECT_EQ(dispatches, 2 * kThreads * kRounds);
  EXPECT_EQ(plain.counters().submissions, kThreads * kRounds);
}

TEST_P(EightThreads, MakeTexturesAndPipelinesAndDraw) {
  if (!device_.info().has(capability::graphics)) GTEST_SKIP() << "the device does not draw";
  on_all_threads([&](std::uint32_t thread) {
    for (std::uint32_t round = 0; round < kRounds / 2; ++round) {
      const std::uint32_t texel = 0x01010101 * (thread * kRounds + round);
      RenderPipelineDesc desc = inking_pipeline();
      desc.build = static_cast<Build>((thread + round) % 3);
      const RenderPipeline pipeline = must(device_.create_render_pipeline(desc));
      const Sampler sampler = must(device_.create_sampler());
      const Texture ink =
          must(device_.create_texture({.format = kInkedShape.format, .data = bytes_of(texel)}));
      const Texture canvas =
          must(device_.create_texture({.format = kInkedShape.format, .size = kInkedShape.size}));
      Graph graph;
      const TextureView between = graph.transient_texture("between", kInkedShape);
      add_inking(graph, pipeline, {ink, sampler}, between);
      add_inking(graph, pipeline, {between, sampler}, canvas);
      must(round % 2 == 0 ? device_.submit(graph) : device_.submit(must(device_.compile(graph))));
      Words pixels(16);
      must(device_.read(canvas, writable_bytes_of(pixels)));
      if (runs_shaders()) {
        EXPECT_EQ(pixels, Words(16, texel));
      }
    }
  });
}

// The fixture checks that it has closed.
TEST_P(EightThreads, LeaveTheLastOfThemToCloseTheDevice) {
  std::vector<Device> copies(kThreads, device_);
  close();
  on_all_threads([&](std::uint32_t thread) {
    const Device device = std::move(copies[thread]);
    const Buffer state = must(device.create_buffer({.size = 4ULL * kWords}));
    Graph graph;
    graph.dispatch(must(device.create_kernel(step_kernel(device, Build::background))),
                   {.groups = groups_over(state), .bind = {state}, .push = bytes_of(thread)});
    EXPECT_OK(device.submit(graph));
  });
}

}  // namespace
}  // namespace halyard::test
