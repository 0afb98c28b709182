// Freeing memory while handles to it remain.
#include <atomic>
#include <thread>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(DestroyedBuffers);
HALYARD_GRAPHICS_SUITE(DestroyedTextures);

std::uint64_t bytes_in_buffers(const Device& device) {
  must(device.wait_idle());
  std::uint64_t total = 0;
  for (const MemoryHeap& heap : must(device.memory())) total += heap.buffer_bytes;
  return total;
}

TEST_P(DestroyedBuffers, FinishTheirWorkAndThenFreeTheirMemory) {
  const Words start = random_words(1 << 18, 1);
  const Buffer doomed = holding("doomed", start);
  const Buffer result = zeroed("result", doomed.size());
  Graph graph;
  advance(graph, doomed, 3);
  graph.copy(doomed, result);
  const Program program = must(device_.compile(graph));
  const std::uint64_t before = bytes_in_buffers(device_);

  must(device_.submit(program));
  must(device_.submit(graph));
  EXPECT_OK(doomed.destroy());
  EXPECT_OK(doomed.destroy());
  EXPECT_LE(bytes_in_buffers(device_) + doomed.size(), before);
  EXPECT_SAME(words_in(result), advanced(advanced(start, 3), 3));
  for (const MemoryUse& use : must(device_.memory_by_label())) EXPECT_NE(use.label, "doomed");
  EXPECT_EQ(doomed.label(), "doomed");
}

TEST_P(DestroyedBuffers, AreRefusedByEveryUse) {
  const Buffer doomed = zeroed("doomed", 256, Intent::upload);
  const Kernel step = kernel("advance");
  const BindGroup group =
      must(device_.create_bind_group({.label = "set", .kernel = step, .bind = {doomed}}));
  Graph direct;
  direct.fill(doomed, 1);
  Graph grouped;
  grouped.dispatch(step, {.groups = {1}, .bind_group = group, .push = bytes_of(1U)});
  Graph slotted;
  const Slot slot = slotted.slot("slot", 256);
  slotted.fill(slot, 1);
  const Program direct_program = must(device_.compile(direct));
  const Program grouped_program = must(device_.compile(grouped));
  const Program slotted_program = must(device_.compile(slotted));
  run(slotted_program, {{slot, doomed}});

  must(doomed.destroy());
  const auto expect_refused = [](const auto& result) {
    EXPECT_ERROR(result, invalid_argument, "doomed", "destroyed");
  };
  Graph later;
  later.fill(doomed, 2);
  for (const Graph* graph : {&direct, &grouped, &later}) {
    expect_refused(device_.submit(*graph));
    expect_refused(device_.submit_all({*graph}));
    expect_refused(device_.compile(*graph));
  }
  expect_refused(device_.submit(direct_program));
  EXPECT_ERROR(device_.submit(grouped_program), invalid_argument, "set", "doomed", "destroyed");
  expect_refused(device_.submit(slotted, {{slot, doomed}}));
  expect_refused(device_.submit(slotted_program, {{slot, doomed}}));
  expect_refused(device_.create_bind_group({.kernel = step, .bind = {doomed}}));
  Words words(1);
  expect_refused(device_.upload(doomed, bytes_of(words)));
  expect_refused(device_.read(doomed, writable_bytes_of(words)));
  expect_refused(doomed.write(bytes_of(words)));
  expect_refused(doomed.read(writable_bytes_of(words)));
  expect_refused(doomed.map());
  expect_refused(doomed.map_async());
  expect_refused(doomed.address());
  EXPECT_ERROR(Buffer().destroy(), invalid_argument, "empty");

  const Buffer other = zeroed("other", 256);
  run(slotted_program, {{slot, other}});
  EXPECT_EQ(words_in(other), Words(64, 1));
}

TEST_P(DestroyedBuffers, KeepTheirMemoryWhileTheyAreMapped) {
  const Words contents = random_words(1 << 18, 2);
  const Buffer doomed = holding("doomed", contents, Intent::read_back);
  Mapping mapping = must(doomed.map());
  const std::uint64_t before = bytes_in_buffers(device_);
  must(doomed.destroy());
  EXPECT_EQ(bytes_in_buffers(device_), before);
  EXPECT_SAME(mapping.bytes(), contents);
  mapping = {};
  EXPECT_LE(bytes_in_buffers(device_) + doomed.size(), before);
}

TEST_P(DestroyedBuffers, EitherRunOrAreRefusedOnAnotherThread) {
  for (std::uint32_t round = 1; round <= 20; ++round) {
    const Buffer doomed = holding("doomed", Words(64, round));
    const Buffer result = zeroed("result", 256);
    Graph graph;
    graph.copy(doomed, result);
    const Program program = must(device_.compile(graph));
    std::atomic<bool> has_run = false;
    const std::jthread destroyer([&] {
      has_run.wait(false);
      EXPECT_OK(doomed.destroy());
    });
    Result<Fence> submitted;
    while (submitted) {
      submitted = round % 2 == 0 ? device_.submit(graph) : device_.submit(program);
      has_run = true;
      has_run.notify_one();
    }
    EXPECT_ERROR(submitted, invalid_argument, "doomed", "destroyed");
    EXPECT_EQ(words_in(result), Words(64, round));
  }
}

TEST_P(DestroyedTextures, FinishTheirWorkAndAreThenRefusedByEveryUse) {
  const Texture doomed =
      texture({.label = "doomed", .format = Format::rgba8unorm, .size = kCanvas});
  const Texture result = canvas();
  const RenderPipeline show = pipeline({.vertex = shader("cover"), .fragment = shader("show")});
  const Sampler nearest = sampler();
  const BindGroup group =
      must(device_.create_bind_group({.pipeline = show, .bind = {doomed, nearest}}));
  Graph painting;
  painting.begin_pass({.color = {{doomed, Color{0, 1, 0, 1}}}});
  painting.end_pass();
  Graph showing;
  begin_clearing(showing, result);
  showing.draw(show, {.count = 3, .bind_group = group});
  showing.end_pass();
  Graph slotted;
  const TextureSlot slot = slotted.texture_slot("slot", doomed.shape());
  slotted.copy(slot, result);
  const Program showing_program = must(device_.compile(showing));
  const Program slotted_program = must(device_.compile(slotted));
  must(device_.submit(slotted_program, {{slot, doomed}}));
  must(device_.submit(painting));
  must(device_.submit(showing_program));

  EXPECT_OK(doomed.destroy());
  EXPECT_OK(doomed.destroy());
  const auto expect_refused = [](const auto& outcome) {
    EXPECT_ERROR(outcome, invalid_argument, "doomed", "destroyed");
  };
  expect_refused(device_.submit(painting));
  expect_refused(device_.submit(showing));
  expect_refused(device_.submit(showing_program));
  expect_refused(device_.submit(slotted, {{slot, doomed}}));
  expect_refused(device_.submit(slotted_program, {{slot, doomed}}));
  expect_refused(device_.create_bind_group({.pipeline = show, .bind = {doomed, nearest}}));
  Words texels(16);
  expect_refused(device_.upload(doomed, bytes_of(texels)));
  expect_refused(device_.read(doomed, writable_bytes_of(texels)));
  EXPECT_ERROR(Texture().destroy(), invalid_argument, "empty");
  EXPECT_EQ(sketch_of(result), rows_of("GGGG"));
  for (const MemoryUse& use : must(device_.memory_by_label())) EXPECT_NE(use.label, "doomed");
}

}  // namespace
}  // namespace halyard::test
