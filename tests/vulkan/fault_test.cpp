#include <array>
#include <cstdlib>
#include <future>
#include <latch>
#include <semaphore>

#include "support/inking.hpp"
#include "support/scratch_folder.hpp"
#include "vulkan/fault_sweep.hpp"

namespace halyard::test {
namespace {

template <class T>
Result<> outcome_of(const Result<T>& result) {
  return result ? Result<>() : std::unexpected(result.error());
}

class EachCallFailing : public FaultSweep {
 protected:
  EachCallFailing() { shim().devices = {{.copy_engine = true, .code_statistics = true}}; }

  void start() {
    open_it();
    arm();
  }

  Buffer buffer_of(const Words& words, Intent intent = Intent::device) {
    return attempt([&] {
      return device_.create_buffer({.label = "words", .data = bytes_of(words), .intent = intent});
    });
  }

  Kernel step(Build build = Build::now) {
    return attempt(
        [&] { return device_.create_kernel({.bundle = bundle_named("advance"), .build = build}); });
  }

  /// For a Range or a Texture.
  void expect_words(const auto& source, const Words& expected) {
    Words words(expected.size());
    attempt([&] { return device_.read(source, writable_bytes_of(words)); });
    EXPECT_EQ(words, expected);
  }

  void finish(const Fence& fence) {
    attempt([&] { return fence.wait(); });
  }
};

INSTANTIATE_TEST_SUITE_P(, EachCallFailing,
                         testing::Values(VK_ERROR_OUT_OF_DEVICE_MEMORY, VK_ERROR_DEVICE_LOST),
                         [](const auto& fault) {
                           return fault.param == VK_ERROR_DEVICE_LOST ? "lost" : "out_of_memory";
                         });

TEST_P(EachCallFailing, InOpeningAndClosing) {
  const ScratchFolder folder;
  const DeviceDesc desc{.name = "vulkan", .cache_directory = folder.path()};
  open_it(desc);
  step();
  close();
  sweep(
      [&] {
        arm();
        open_it(desc);
        EXPECT_GT(device_.counters().cache_bytes_loaded, 0U);
      },
      {"vkEnumerateInstanceVersion", "vkEnumerateInstanceExtensionProperties", "vkCreateInstance",
       "vkEnumeratePhysicalDevices", "vkEnumerateDeviceExtensionProperties", "vkCreateDevice",
       "vkGetPhysicalDeviceToolProperties", "vkGetPhysicalDeviceImageFormatProperties",
       "vkCreateSemaphore", "vkCreatePipelineCache"});
}

TEST_P(EachCallFailing, InTransfersOnBothQueues) {
  const Words first = random_words(4, 1);
  const Words large = random_words(1500, 2);
  sweep(
      [&] {
        open_it({.name = "vulkan", .staging_size = 8192});
        arm();
        const Buffer given = buffer_of(first, Intent::upload);
        const Buffer middle = attempt([&] { return device_.create_buffer({.size = 6000}); });
        const Buffer taken = buffer_of(Words(4), Intent::read_back);
        attempt(
            [&] { return device_.upload(middle, bytes_of(large), {.queue = Queue::transfer}); });
        expect_words(middle, large);

        Graph graph;
        graph.copy(given, taken);
        graph.fill(taken.slice(1, 2), 0);
        const Fence fence = attempt([&] { return device_.submit(graph); });
        attempt([&] { return fence.poll(); });
        Words expected = first;
        expected[0] &= 0xFF0000FF;
        EXPECT_SAME(attempt([&] { return taken.map(); }).bytes(), expected);
        attempt([&] { return device_.memory(); });
        attempt([&] { return device_.wait_idle(); });
      },
      {"vkCreateBuffer", "vkAllocateMemory", "vkBindBufferMemory", "vkMapMemory",
       "vkCreateCommandPool", "vkAllocateCommandBuffers", "vkResetCommandPool",
       "vkBeginCommandBuffer", "vkEndCommandBuffer", "vkQueueSubmit2", "vkGetSemaphoreCounterValue",
       "vkWaitSemaphores"});
}

// `advance` shows a submission that ran although it failed, or that was lost although it did not.
TEST_P(EachCallFailing, InKernelsProgramsAndRebinding) {
  const Words first = random_words(4, 1);
  sweep(
      [&] {
        start();
        const Kernel add = attempt([&] {
          return device_.create_kernel(
              {.bundle = bundle_named("add_terms"), .build = Build::deferred});
        });
        const Kernel advance = step();
        const Buffer fixed = buffer_of(first, Intent::upload);
        const BindGroup group = attempt(
            [&] { return device_.create_bind_group({.kernel = advance, .bind = {fixed}}); });

        Graph graph;
        const Slot slot = graph.slot("slot", 16);
        const Range scratch = graph.transient("scratch", 16);
        graph.dispatch(advance, {.bind_group = group, .push = bytes_of(1U)});
        graph.copy(graph.data(bytes_of(first)), scratch);
        graph.dispatch(add, {.bind = {scratch, slot}});
        const Program program =
            attempt([&] { return device_.compile(graph, {.max_recordings = 1}); });

        const std::array slots{buffer_of(first, Intent::upload), buffer_of(first, Intent::upload)};
        finish(attempt([&] { return device_.submit(program, {{slot, slots[0]}}); }));
        attempt([&] { return device_.submit(program, {{slot, slots[1]}}); });  // It is rebound.
        attempt([&] { return device_.submit(program, {{slot, slots[0]}}); });  // It is replaced.
        attempt([&] { return device_.submit(graph, {{slot, slots[1]}}); });

        const Words twice = with_terms(with_terms(first, first), first);
        for (const Buffer& each : slots)
          EXPECT_SAME(attempt([&] { return each.map(); }).bytes(), twice);
        expect_words(fixed, advanced(advanced(advanced(advanced(first, 1), 1), 1), 1));
      },
      {"vkCreateShaderModule", "vkCreateDescriptorSetLayout", "vkCreatePipelineLayout",
       "vkCreateComputePipelines", "vkCreateDescriptorPool", "vkAllocateDescriptorSets"});
}

TEST_P(EachCallFailing, InTexturesAndDrawing) {
  constexpr std::uint32_t kTexel = 0x40302010;
  sweep(
      [&] {
        start();
        const Texture ink = attempt([&] {
          return device_.create_texture({.format = kInkedShape.format, .data = bytes_of(kTexel)});
        });
        const Texture canvas = attempt([&] {
          return device_.create_texture({.format = kInkedShape.format, .size = kInkedShape.size});
        });
        const Sampler sampler = attempt([&] { return device_.create_sampler(); });
        const RenderPipeline pipeline =
            attempt([&] { return device_.create_render_pipeline(inking_pipeline()); });

        Graph graph;
        const TextureSlot slot = graph.texture_slot("slot", kInkedShape);
        const TextureView between = graph.transient_texture("between", kInkedShape);
        add_inking(graph, pipeline, {ink, sampler}, between);
        add_inking(graph, pipeline, {between, sampler}, slot);
        const Program program = attempt([&] { return device_.compile(graph); });
        attempt([&] { return device_.submit(program, {{slot, canvas}}); });
        expect_words(canvas, Words(16, kTexel));
        attempt([&] { return device_.upload(ink, bytes_of(~kTexel)); });
        attempt([&] { return device_.submit(graph, {{slot, canvas}}); });
        expect_words(canvas, Words(16, ~kTexel));
      },
      {"vkGetPhysicalDeviceImageFormatProperties", "vkCreateImage", "vkBindImageMemory",
       "vkCreateImageView", "vkCreateSampler", "vkCreateGraphicsPipelines"});
}

TEST_P(EachCallFailing, InProfiling) {
  const Words first = random_words(4, 1);
  sweep(
      [&] {
        open_it();
        const Kernel advance = step();
        const Buffer state = buffer_of(first);
        arm();
        attempt([&] { return advance.statistics(); });
        const Profiler overlap =
            attempt([&] { return device_.create_profiler({.host_zones = false}); });
        const Profiler isolated = attempt([&] {
          return device_.create_profiler(
              {.mode = ProfileMode::isolated, .host_zones = false, .statistics = true});
        });

        Graph graph;
        graph.dispatch(advance, {.bind = {state}, .push = bytes_of(1U)});
        const Program program =
            attempt([&] { return device_.compile(graph, {.profiler = overlap}); });
        finish(attempt([&] { return device_.submit(program); }));
        attempt([&] { return device_.submit(program); });
        attempt([&] { return device_.submit(graph, {}, {.profiler = isolated}); });
        expect_words(state, advanced(advanced(advanced(first, 1), 1), 1));

        for (const auto& each : {std::pair(overlap, 2U), std::pair(isolated, 1U)}) {
          const Profile profile = attempt([&] { return each.first.collect(); });
          EXPECT_EQ(profile.zones.size() + profile.dropped, each.second);
        }
      },
      {"vkGetPipelineExecutablePropertiesKHR", "vkGetPipelineExecutableStatisticsKHR",
       "vkCreateQueryPool"});
}

TEST_P(EachCallFailing, InBackgroundBuildsAndTheCache) {
  sweep(
      [&] {
        const ScratchFolder folder;
        open_it({.name = "vulkan", .cache_directory = folder.path()});
        arm();
        attempt([&] {
          const Result<Kernel> idle =
              device_.create_kernel({.bundle = bundle_named("idle"), .build = Build::background});
          return idle ? idle->wait() : outcome_of(idle);
        });
        attempt([&] { return device_.save_cache(); });
        EXPECT_EQ(folder.files().size(), 1U);
        step();  // Closing has this one to save.
      },
      {"vkCreateComputePipelines", "vkGetPipelineCacheData"});
}

TEST_P(EachCallFailing, InPresenting) {
  const NamedDisplay display;
  shim().headless = true;
  sweep(
      [&] {
        start();
        const Surface surface = attempt([&] {
          return device_.create_surface({.window = XlibWindow{this, 1}, .size = {8, 8}});
        });
        const auto show_frame = [&]() -> Result<> {
          const Result<Texture> target = surface.acquire();
          if (!target) return outcome_of(target);
          Graph graph;
          graph.begin_pass({.color = {{*target, Color{}}}});
          graph.end_pass();
          const Result<Fence> drawn = device_.submit(graph);
          return drawn ? surface.present() : outcome_of(drawn);
        };
        attempt(show_frame);
        attempt(show_frame);
        surface.resize({9, 8});
        attempt(show_frame);
        // The surface goes with a texture that has been acquired and never used.
        EXPECT_EQ(attempt([&] { return surface.acquire(); }).shape().size.width, 9U);
      },
      {"vkCreateXlibSurfaceKHR", "vkGetPhysicalDeviceSurfaceSupportKHR",
       "vkGetPhysicalDeviceSurfaceCapabilitiesKHR", "vkGetPhysicalDeviceSurfaceFormatsKHR",
       "vkGetPhysicalDeviceSurfacePresentModesKHR", "vkCreateSwapchainKHR",
       "vkGetSwapchainImagesKHR", "vkCreateFence", "vkGetFenceStatus", "vkAcquireNextImageKHR",
       "vkResetFences", "vkQueuePresentKHR"});
}

using LosingTheDevice = ThroughShim;

TEST_F(LosingTheDevice, WakesEveryKindOfWaiterWithTheError) {
  device_ = must(open_device({.name = "vulkan", .backends = backends()}));
  bool lost = false;
  shim().intercept = [&](std::string_view call) -> std::optional<VkResult> {
    if (call == "vkGetSemaphoreCounterValue") return lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
    if (lost && (call == "vkQueueSubmit2" || call == "vkWaitSemaphores")) {
      finish_real_work();
      return VK_ERROR_DEVICE_LOST;
    }
    return std::nullopt;
  };
  {
    const Buffer buffer = zeroed("buffer", 4, Intent::read_back);
    Graph graph;
    graph.fill(buffer, 1);
    const Program program = must(device_.compile(graph));
    const Fence fence = must(device_.submit(program));

    std::counting_semaphore<> blocked(0);
    std::latch loss(1);
    shim().before_wait = [&] {
      blocked.release();
      loss.wait();
    };
    std::vector<std::future<Result<>>> waiters;
    const auto block = [&](const std::function<Result<>()>& call) {
      waiters.push_back(std::async(std::launch::async, call));
      blocked.acquire();
    };
    Words word(1);
    block([&] { return fence.wait(); });
    block([&] { return device_.wait_idle(); });
    block([&] { return outcome_of(buffer.map()); });
    block([&] { return device_.read(buffer, writable_bytes_of(word)); });
    block([&]() -> Result<> {
      for (;;) {  // Until the queue is full.
        if (const auto more = device_.submit(program); !more) return outcome_of(more);
      }
    });

    lost = true;
    EXPECT_ERROR(fence.poll(), device_lost, "vkGetSemaphoreCounterValue");
    loss.count_down();
    for (auto& waiter : waiters) EXPECT_ERROR(waiter.get(), device_lost);
    shim().before_wait = {};
  }
  close();
  EXPECT_EQ(live_handles(), Tally());
}

}  // namespace
}  // namespace halyard::test
