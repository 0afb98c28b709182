// A program of its own, since it replaces operator new.
#include <array>
#include <cstdlib>
#include <new>

#include "runtime/fake_scene.hpp"
#include "runtime/on_fake.hpp"
#include "support/use_everything.hpp"

namespace {

/// Counts the allocations outside the fake backend while `watching`, and fails those it is told to.
struct Heap {
  bool watching = false;
  std::uint64_t allocations = 0;
  std::uint64_t first_failure = UINT64_MAX;
  std::uint64_t failures = 0;
};

thread_local Heap heap;

}  // namespace

void* operator new(std::size_t size) {
  if (heap.watching && !halyard::test::FakeBackend::is_running()) {
    const std::uint64_t index = heap.allocations++;
    if (index >= heap.first_failure && index - heap.first_failure < heap.failures)
      throw std::bad_alloc();
  }
  if (void* memory = std::malloc(size > 0 ? size : 1)) return memory;
  throw std::bad_alloc();
}
// A sanitizer's own would not go through the one above.
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

namespace halyard::test {
namespace {

template <class Work>
auto watched(const Work& work) {
  struct Watch {
    Watch() { heap.watching = true; }
    ~Watch() { heap.watching = false; }
  } const watch;
  return work();
}

class HostMemory : public OnFake {
 protected:
  HostMemory() { fake_.capabilities.push_back("graphics"); }

  /// Runs frames with three in flight. After some at the largest size, those of changing sizes
  /// must allocate nothing on the host or the device.
  void expect_steady(const std::function<Fence(std::uint32_t size)>& frame) {
    constexpr std::uint32_t kLargest = 60;
    std::array<Fence, 3> fences;
    const auto run_frames = [&](std::uint32_t step) {
      for (std::uint32_t i = 0; i < 600; ++i) {
        must(fences[i % 3].wait());
        fences[i % 3] = frame(kLargest - i * step % kLargest);
      }
    };
    heap = {};
    watched([&] { run_frames(0); });
    ASSERT_GT(heap.allocations, 0U) << "the library does not use this program's operator new";
    fake_.take_calls();
    heap = {};
    watched([&] { run_frames(37); });
    EXPECT_EQ(heap.allocations, 0U);
    for (const std::string_view call : fake_.take_calls()) {
      ASSERT_FALSE(call.starts_with("create") || call == "destroy") << call;
    }
  }

  /// Makes `failures` allocations in a row fail, starting at each one in turn.
  void fail_each_allocation(std::uint64_t failures, bool drawing = false) {
    const auto attempt = [&](const auto& call) {
      auto result = watched(call);
      if (result) return must(std::move(result));
      EXPECT_ERROR(result, out_of_memory);
      heap.failures = 0;
      return must(call());
    };
    const DeviceDesc desc{.name = "fake", .backends = {.extra = {&FakeBackend::table()}}};
    for (std::uint64_t first = 0; !HasFailure(); ++first) {
      SCOPED_TRACE("allocation " + std::to_string(first));
      close();
      heap = {.first_failure = first, .failures = failures};
      device_ = attempt([&] { return open_device(desc); });
      if (drawing) {
        draw_everything(device_, attempt);
      } else {
        use_everything(device_, attempt);
      }
      if (heap.allocations <= first) break;
    }
    EXPECT_GT(heap.allocations, 50U);
  }
};

TEST_F(HostMemory, IsNotAllocatedByOneShotFramesOfChangingSize) {
  const Kernel step = kernel("advance");
  const Buffer state = zeroed("state", 4096);
  const Buffer output = zeroed("output", 4096);
  const BindGroup group = must(device_.create_bind_group({.kernel = step, .bind = {state}}));
  const Words data(60);
  Graph graph;
  expect_steady([&](std::uint32_t size) {
    graph.clear();
    const Slot slot = graph.slot("a slot whose label would need the heap", 4096);
    const Range given = graph.data(bytes_of(data).first(4ULL * size));
    for (std::uint32_t i = 0; i < size; ++i) {
      const Range scratch = graph.transient("a transient whose label would too", 16ULL * size);
      graph.dispatch(step, {.label = "and a command with a label as long",
                            .bind_group = group,
                            .push = bytes_of(i)});
      combine(graph, given, state, scratch, i);
      graph.copy(scratch.slice(0, 8), slot.slice(16ULL * i, 8));
    }
    return must(device_.submit(graph, {{slot, output}}));
  });
}

TEST_F(HostMemory, IsNotAllocatedByOneShotFramesThatDraw) {
  const RenderPipeline pipeline = must(device_.create_render_pipeline(fake_pipeline()));
  const Sampler sampler = must(device_.create_sampler());
  const TextureDesc desc{.format = kFakeCanvas.format, .size = kFakeCanvas.size};
  const Texture picture = must(device_.create_texture(desc));
  const Texture canvas = must(device_.create_texture(desc));
  Graph graph;
  expect_steady([&](std::uint32_t size) {
    graph.clear();
    const TextureSlot slot = graph.texture_slot("slot", kFakeCanvas);
    const TextureView between = graph.transient_texture("between", kFakeCanvas);
    draw_fake_pass(graph, pipeline, {picture, sampler}, between, size);
    draw_fake_pass(graph, pipeline, {between, sampler}, slot);
    return must(device_.submit(graph, {{slot, canvas}}));
  });
}

TEST_F(HostMemory, IsNotAllocatedByReplaysUploadsOrReads) {
  const std::array buffers{zeroed("a", 256), zeroed("b", 256), zeroed("c", 256)};
  Graph graph;
  const Slot slot = graph.slot("slot", 256);
  advance(graph, slot, 1);
  const Program program = must(device_.compile(graph));
  Words words(60);
  std::size_t frame = 0;
  expect_steady([&](std::uint32_t size) {
    const Buffer& buffer = buffers[frame++ % 3];
    const auto bytes = writable_bytes_of(words).first(4ULL * size);
    must(device_.read(buffer, bytes));
    must(device_.upload(buffer, bytes, {.queue = Queue::transfer}));
    return must(device_.submit(program, {{slot, buffer}}));
  });
}

TEST_F(HostMemory, FailingOnceAnywhereIsAnErrorThatLeaksNothing) { fail_each_allocation(1); }

TEST_F(HostMemory, RunningOutAnywhereIsAnErrorThatLeaksNothing) {
  fail_each_allocation(UINT64_MAX);
}

TEST_F(HostMemory, RunningOutAnywhereInDrawingIsAnErrorThatLeaksNothing) {
  fail_each_allocation(UINT64_MAX, true);
}

TEST_F(HostMemory, IsNotNeededToDropHandlesWithWorkInFlight) {
  std::vector<Buffer> buffers;
  Graph graph;
  for (int i = 0; i < 100; ++i) advance(graph, buffers.emplace_back(zeroed("state", 16)), 1);
  Program program = must(device_.compile(graph));
  must(device_.submit(program));
  heap = {.first_failure = 0, .failures = UINT64_MAX};
  watched([&] {
    graph.clear();
    buffers.clear();
    program = {};
    close();
  });
  EXPECT_EQ(fake_.take_calls().back(), "destroy_instance");
}

}  // namespace
}  // namespace halyard::test
