// The host's waits for the device, and its copies to and from mappable buffers.

#include <atomic>
#include <future>
#include <thread>

#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using Waiting = OnFake;

TEST_F(Waiting, AnErrorFromTheCallbackEndsAnyCallThatWaits) {
  const auto stop = []() -> Result<> { return std::unexpected(Error{ErrorCode::io, "enough"}); };
  reopen({.staging_size = 64, .while_waiting = stop});
  const Buffer mapped = zeroed("mapped", 1024, Intent::read_back);
  Words words(256);
  const Fence fence = fill(mapped, 1);
  EXPECT_ERROR(fence.wait(), io, "enough");
  EXPECT_ERROR(device_.wait_idle(), io, "enough");
  EXPECT_ERROR(mapped.map(), io, "enough");
  EXPECT_ERROR(mapped.read(writable_bytes_of(words)), io, "enough");
  EXPECT_ERROR(device_.read(mapped, writable_bytes_of(words)), io, "enough");
  EXPECT_ERROR(device_.upload(mapped, bytes_of(words)), io, "enough");

  Graph graph;
  graph.fill(mapped, 2);
  Result<Fence> submitted;
  while (submitted) submitted = device_.submit(graph);
  EXPECT_ERROR(submitted, io, "enough");
  fake_.drain(Queue::main);
  EXPECT_TRUE(must(fence.poll()));
  must(mapped.read(writable_bytes_of(words)));
  EXPECT_EQ(words, Words(256, 2));
}

TEST_F(Waiting, ACopyInPlaceComesAfterTheWorkOnItsBytesAndSubmitsNothing) {
  const Buffer mapped = zeroed("mapped", 8, Intent::read_back);
  fill(mapped, 1);
  fake_.take_calls();
  must(mapped.write(bytes_of(2U), 4));
  Words words(2);
  must(mapped.read(writable_bytes_of(words)));
  EXPECT_EQ(words, (Words{1, 2}));
  EXPECT_EQ(take_count("submit"), 0);

  EXPECT_ERROR(mapped.write(bytes_of(words), 4), out_of_range, "mapped");
  EXPECT_ERROR(zeroed("far", 8).read(writable_bytes_of(words)), invalid_argument, "far");
}

TEST_F(Waiting, ACopyGoesThroughTheQueueIfMoreWorkComesWhileItWaits) {
  const Buffer mapped = zeroed("mapped", 4, Intent::read_back);
  fill(mapped, 1);
  fake_.before("wait", [&] { fill(mapped, 2); });
  must(mapped.write(bytes_of(3U)));
  EXPECT_EQ(words_in(mapped), Words{3});
}

TEST_F(Waiting, CopiesNeitherFailNorTearAnotherThreadsSubmissions) {
  const Buffer mapped = zeroed("mapped", 1 << 16, Intent::read_back);
  std::atomic<bool> done = false;
  auto copier = std::async(std::launch::async, [&] {
    Words words(mapped.size() / 4);
    while (!done) {
      must(mapped.read(writable_bytes_of(words)));
      EXPECT_EQ(words.front(), words.back());
      must(mapped.write(bytes_of(words)));
    }
  });
  for (std::uint32_t value = 0; value < 2000; ++value) {
    Graph graph;
    graph.fill(mapped, value);
    EXPECT_OK(device_.submit(graph));
    std::this_thread::yield();
  }
  done = true;
  copier.get();
}

}  // namespace
}  // namespace halyard::test
