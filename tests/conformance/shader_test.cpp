#include <vector>

#include "conformance/conformance.hpp"

namespace halyard::test {
namespace {

HALYARD_CONFORMANCE_SUITE(SpecialisedArrays);
HALYARD_CONFORMANCE_SUITE(ShaderFeatures);

using Floats = std::vector<float>;

Result<Kernel> sized(const Device& device, std::vector<Constant> constants) {
  return device.create_kernel(
      {.bundle = bundle_named("sized_arrays"), .constants = std::move(constants)});
}

TEST_P(SpecialisedArrays, MayFillWorkgroupMemoryAndNoMore) {
  const std::uint32_t limit = limits().max_workgroup_memory;
  const std::uint32_t half = limit / 8;
  EXPECT_ERROR(sized(device_, {{"rows", 4096}, {"columns", 4096}}), limit_exceeded, "rows",
               "columns", (4096 * 4096 + 4) * 4, limit);
  EXPECT_ERROR(sized(device_, {{"width", 4096}, {"height", 4096}}), limit_exceeded, "width",
               "height", (4096 * 4096 + 4) * 4, limit);
  EXPECT_ERROR(sized(device_, {{"rows", 65536}, {"columns", 65536}}), limit_exceeded, limit);
  EXPECT_ERROR(sized(device_, {{"rows", half / 2}, {"width", half / 2 + 1}}), limit_exceeded,
               limit + 8);

  const Buffer state = holding("state", Words{100});
  Graph graph;
  graph.dispatch(
      must(sized(device_, {{"rows", half / 2}, {"width", half / 2}, {"own", 21}, {"parts", 3}})),
      {.bind = {state}});
  run(graph);
  EXPECT_EQ(words_in(state), Words{107});
}

TEST_P(SpecialisedArrays, MustHaveASensibleLength) {
  EXPECT_ERROR(sized(device_, {{"columns", 0}}), invalid_argument, "sized_arrays", "columns",
               "is 0");
  EXPECT_ERROR(sized(device_, {{"own", -1}}), invalid_argument, "own", "is -1");
  EXPECT_ERROR(sized(device_, {{"parts", 3}}), invalid_argument, "own", "parts", "is 0");
  EXPECT_ERROR(sized(device_, {{"parts", 0}}), invalid_argument, "parts", "undefined");
  // The product wraps, as it would in the driver.
  EXPECT_ERROR(sized(device_, {{"width", 65536}, {"height", 65536}}), invalid_argument, "width",
               "is 0");
  EXPECT_ERROR(sized(device_, {{"own", INT32_MAX}}), limit_exceeded, "own", 4LL * INT32_MAX);
}

TEST_P(ShaderFeatures, CooperativeMatricesGetFullSubgroups) {
  SKIP_WITHOUT(capability::cooperative_matrix);
  const std::uint32_t lanes = limits().max_subgroup_size;
  const std::vector<MatrixShape>& shapes = device_.info().matrix_shapes;
  const auto shape = std::ranges::find(shapes, ScalarType::float16, &MatrixShape::a);
  if (shape == shapes.end()) GTEST_SKIP() << "the device lists no shape for matrices of halves";
  const auto create = [&](std::uint32_t width, std::uint32_t rows) {
    return device_.create_kernel(
        {.bundle = bundle_named("copy_matrix"),
         .constants = {{0, width}, {"rows", rows}, {"columns", shape->k}}});
  };
  EXPECT_ERROR(create(lanes, 3), unsupported, "copy_matrix", "3x" + std::to_string(shape->k),
               to_string(*shape));
  EXPECT_ERROR(create(lanes + 1, shape->m), invalid_argument, "copy_matrix", "cooperative",
               lanes + 1, lanes);

  Words halves = random_words(shape->m * shape->k / 2, 1);
  for (std::uint32_t& pair : halves) pair = (pair & 0x3FFF3FFF) | 0x04000400;  // Normal numbers.
  const Buffer source = holding("source", halves);
  const Buffer target = zeroed("target", source.size());
  Graph graph;
  graph.dispatch(must(create(2 * lanes, shape->m)), {.bind = {source, target}});
  run(graph);
  EXPECT_SAME(words_in(target), halves);
}

TEST_P(ShaderFeatures, FloatsAreExchangedAtomically) {
  SKIP_WITHOUT(capability::float32_atomics);
  SKIP_WITHOUT(capability::workgroup_float32_atomics);
  const Buffer state = holding("state", Floats{1, 2});
  Graph graph;
  graph.dispatch(kernel("exchange_floats"), {.bind = {state}});
  run(graph);
  EXPECT_SAME(words_in(state), (Floats{2, 4}));
}

TEST_P(ShaderFeatures, FloatControlsHold) {
  SKIP_WITHOUT(capability::round_even32);
  const Buffer state = holding("state", Floats{0x1p24F, 3});
  Graph graph;
  graph.dispatch(kernel("round_even"), {.bind = {state}});
  run(graph);
  EXPECT_SAME(words_in(state), (Floats{0x1p24F + 4, 3}));
}

}  // namespace
}  // namespace halyard::test
