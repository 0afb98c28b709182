#pragma once

#include <array>
#include <cstdint>

#include "halyard/halyard.hpp"
#include "support/catalogue.hpp"
#include "support/expect.hpp"

namespace halyard::test {

/// Makes every kind of call that allocates, and checks the result. Each goes through `attempt`,
/// which is given a function that returns a Result, and returns the value.
template <class Attempt>
void use_everything(const Device& device, const Attempt& attempt) {
  const std::array<std::uint32_t, 4> words{1, 2, 3, 4};
  const KernelDesc kernel_desc{.bundle = bundle_named("count_invocations"), .constants = {{0, 4}}};
  const Kernel kernel = attempt([&] { return device.create_kernel(kernel_desc); });
  const Buffer state = attempt([&] {
    return device.create_buffer(
        {.label = "a label that needs the heap", .size = 512, .data = bytes_of(words)});
  });
  const Buffer result =
      attempt([&] { return device.create_buffer({.size = 32, .intent = Intent::read_back}); });
  const BindGroup group = attempt(
      [&] { return device.create_bind_group({.kernel = kernel, .bind = {state.slice(256)}}); });

  Graph graph;
  Slot slot;
  attempt([&] {
    graph.clear();
    slot = graph.slot("slot", 16);
    const Range scratch = graph.transient("scratch", 16);
    graph.dispatch(kernel, {.bind_group = group});
    graph.dispatch(kernel,
                   {.label = "another label that needs the heap", .bind = {state.slice(256)}});
    graph.copy(state.slice(0, 16), scratch);
    graph.copy(graph.data(bytes_of(9U)), scratch.slice(0, 4));
    graph.copy(scratch, slot);
    return graph.validate();
  });
  const Program program = attempt([&] { return device.compile(graph); });
  attempt([&] { return device.submit(program, {{slot, result.slice(0, 16)}}); });
  attempt([&] { return device.upload(state.slice(4), bytes_of(8U), {.queue = Queue::transfer}); });
  const Fence fence = attempt([&] { return device.submit(graph, {{slot, result.slice(16)}}); });
  attempt([&] { return fence.wait(); });

  const std::array<std::uint32_t, 8> expected{9, 2, 3, 4, 9, 8, 3, 4};
  std::array<std::uint32_t, 8> read{};
  attempt([&] { return device.read(result, writable_bytes_of(read)); });
  EXPECT_SAME(read, expected);
  EXPECT_SAME(attempt([&] { return result.map(); }).bytes(), expected);
  attempt([&] { return device.memory(); });
  attempt([&] { return device.wait_idle(); });
}

}  // namespace halyard::test
