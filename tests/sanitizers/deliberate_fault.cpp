// Misuses Halyard in the way that its argument names. This file is never instrumented, so a report
// shows that the library is, and that the tests' settings do not hide it.
#include <array>
#include <atomic>
#include <cstdio>
#include <cstring>
#include <exception>
#include <memory>
#include <string_view>
#include <thread>

#include "halyard/halyard.hpp"

namespace {

using namespace halyard;

Device open_cpu() { return open_device({.name = "cpu"}).value(); }

void use_after_free() {
  auto desc = std::make_unique<BufferDesc>(BufferDesc{.size = 4});
  const BufferDesc* dangling = desc.get();
  const Device device = open_cpu();
  desc.reset();
  (void)device.create_buffer(*dangling);  // NOLINT(clang-analyzer-cplusplus.NewDelete)
}

void invalid_value() {
  BufferDesc desc{.size = 4};
  std::memset(&desc.uninitialized, 7, sizeof(bool));
  (void)open_cpu().create_buffer(desc);
}

/// On a thread of its own, so that no stack holds the address afterwards.
void leak() {
  std::thread([] {
    alignas(Graph) std::array<std::byte, sizeof(Graph)> never_destroyed{};
    (new (never_destroyed.data()) Graph)->transient("lost", 4);
    never_destroyed = {};
  }).join();
}

/// One thread records a Graph at a time. These take turns, by nothing that orders memory.
void race() {
  Graph graph;
  std::atomic<bool> done = false;
  std::thread other([&] {
    graph.transient("first", 4);
    done.store(true, std::memory_order_relaxed);
  });
  while (!done.load(std::memory_order_relaxed)) std::this_thread::yield();
  graph.transient("second", 4);
  other.join();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view fault = argc > 1 ? argv[1] : "";
  if (fault == "use_after_free") use_after_free();
  if (fault == "invalid_value") invalid_value();
  if (fault == "leak") leak();
  if (fault == "race") race();
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}
