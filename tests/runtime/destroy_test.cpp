// When a destroyed resource's memory goes. The fake fails a test that frees what work still uses.
#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using Destroying = OnFake;

TEST_F(Destroying, DoesNotWaitAndFreesOnceTheWorkHasFinished) {
  const Buffer doomed = zeroed("doomed", 64);
  settle();
  fill(doomed, 1);
  must(doomed.destroy());
  must(device_.poll());
  EXPECT_EQ(take_count("wait"), 0);
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 64U);
  fake_.drain(Queue::main);
  must(device_.poll());
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 0U);
}

TEST_F(Destroying, FreesATexturesViewsWithIt) {
  fake_.capabilities.push_back("graphics");
  reopen();
  const Texture doomed = must(device_.create_texture({.format = Format::rgba8unorm}));
  Graph graph;
  graph.begin_pass({.color = {{doomed, Color{}}}});
  graph.end_pass();
  must(device_.submit(graph));
  must(doomed.destroy());
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_VIEW), 1U);
  settle();
  EXPECT_EQ(fake_.live(HALYARD_OBJECT_VIEW) + fake_.live(HALYARD_OBJECT_TEXTURE), 0U);
}

TEST_F(Destroying, WhileASubmissionIsBeingRecordedLetsItRun) {
  const Buffer doomed = holding("doomed", Words{7});
  const Buffer result = zeroed("result", 4);
  settle();
  fake_.before("record", [&] { must(doomed.destroy()); });
  copy(doomed, result);
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 8U);
  EXPECT_EQ(words_in(result), Words{7});
  EXPECT_EQ(fake_.bytes(HALYARD_INTENT_DEVICE), 4U);
}

TEST_F(Destroying, WhileAProgramIsBeingCompiledStopsItsSubmission) {
  const Buffer doomed = zeroed("doomed", 4);
  Graph graph;
  graph.fill(doomed, 1);
  fake_.before("record", [&] { must(doomed.destroy()); });
  const Program program = must(device_.compile(graph));
  fake_.take_calls();
  EXPECT_ERROR(device_.submit(program), invalid_argument, "doomed", "destroyed");
  EXPECT_EQ(take_count("submit"), 0);
}

}  // namespace
}  // namespace halyard::test
