#include <array>

#include "stress/step_kernel.hpp"
#include "support/heap_in_use.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

constexpr std::uint32_t kSubmits = 100'000;
constexpr std::uint32_t kLap = 10'000;
constexpr std::uint32_t kCells = 500;

class Soak : public ThroughShim, public testing::WithParamInterface<std::string> {
 protected:
  struct Holdings {
    Tally handles;
    std::uint64_t device_bytes = 0;
    std::uint64_t host_bytes = 0;
  };

  void SetUp() override {
    shim().intercept = [this](std::string_view call) -> std::optional<VkResult> {
      sets_ += (call == "vkAllocateDescriptorSets") - (call == "vkFreeDescriptorSets");
      // Only a wait shows work to be done, so pools reach their full size in the first lap.
      return call == "vkGetSemaphoreCounterValue" ? std::optional(VK_SUCCESS) : std::nullopt;
    };
    device_ = must(open_device({.name = GetParam(), .backends = backends()}));
  }

  Holdings holdings() const {
    must(device_.wait_idle());
    Holdings now{.host_bytes = heap_in_use()};
    now.handles = live_handles();
    now.handles["vkAllocateDescriptorSets"] = sets_;
    for (const MemoryHeap& heap : must(device_.memory())) now.device_bytes += heap.buffer_bytes;
    return now;
  }

  std::int64_t sets_ = 0;
};

INSTANTIATE_TEST_SUITE_P(, Soak, testing::Values("vulkan", "cpu"),
                         [](const auto& device) { return device.param; });

TEST_P(Soak, OfSubmitsWithChangingBindingsKeepsMemoryAndHandlesFlat) {
  const std::uint64_t step = alignment();
  const std::uint64_t empty = heap_in_use();
  Words expected(kCells * step / 4);
  ASSERT_GE(heap_in_use(), empty + (kCells * step / 2)) << "the heap is not being measured";
  const Buffer cells = zeroed("cells", kCells * step);

  Graph graph;
  const Slot slot = graph.slot("slot", 4);
  graph.dispatch(must(device_.create_kernel(step_kernel(device_))),
                 {.bind = {slot}, .push = bytes_of(1U)});
  const Program program = must(device_.compile(graph));

  std::array<Fence, 3> in_flight;
  const auto submit = [&](std::uint32_t index) {
    Range range;
    if (index % 10 == 9) {  // A buffer that is dropped while it is in use.
      range = must(device_.create_buffer({.size = 4, .uninitialized = true}));
    } else {
      // A few that come back, between many that have been forgotten when they do.
      const std::uint64_t cell = index % 2 == 0 ? index % 8 : index * 37 % kCells;
      range = cells.slice(cell * step, 4);
      expected[cell * step / 4] = expected[cell * step / 4] * 3 + 1;
    }
    Fence& fence = in_flight[index % in_flight.size()];
    must(fence.wait());
    fence = must(index % 5 == 0 ? device_.submit(graph, {{slot, range}})
                                : device_.submit(program, {{slot, range}}));
  };

  Holdings first;
  for (std::uint32_t index = 0; index < kSubmits && !HasFailure();) {
    submit(index++);
    if (index % kLap != 0) continue;
    SCOPED_TRACE("after " + std::to_string(index));
    const Holdings now = holdings();
    if (index == kLap) first = now;
    EXPECT_EQ(now.handles, first.handles);
    EXPECT_EQ(now.device_bytes, first.device_bytes);
    // The least that malloc gives, leaked by every tenth submit, would be far more.
    EXPECT_LE(now.host_bytes, first.host_bytes + (kSubmits / 2));
    RecordProperty("host_growth", std::to_string(std::int64_t(now.host_bytes - first.host_bytes)));
  }
  EXPECT_GE(device_.counters().submissions, kSubmits);
  EXPECT_GT(program.counters().rebinds + program.counters().recordings, kSubmits / 4);
  EXPECT_SAME(words_in(cells), expected);
}

}  // namespace
}  // namespace halyard::test
