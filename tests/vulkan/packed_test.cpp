#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>
#include <span>

#include "conformance/conformance.hpp"
#include "support/wgsl.hpp"
#include "vulkan/dot_reference.hpp"

namespace halyard::test {
namespace {

using Quad = std::array<std::uint32_t, 4>;
using Names = std::vector<std::string>;
using SixDots = std::array<DotResult, 6> (*)(const DotOperands&);

/// Each pair of edge words with each edge word as the third, then random words of every magnitude.
std::vector<Quad> edge_and_random_quads() {
  const Words edges{0,          1,          127,        128,        255,        256,
                    -1U,        -128U,      -129U,      0x7F7F7F7F, 0x80808080, 0x807F01FF,
                    0x7FFFFFFF, 0x7FFF0000, 0x80000000, 0x8000FFFF};
  std::vector<Quad> quads;
  for (const auto x : edges) {
    for (const auto y : edges) {
      for (const auto z : edges) quads.push_back({x, y, z, edges[quads.size() % 13]});
    }
  }
  const Words random = random_words(std::size_t{4} * 4096, 1);
  for (std::size_t i = 0; i < random.size(); ++i) {
    if (i % 4 == 0) quads.emplace_back();
    const int shift = i < random.size() / 2 ? 0 : static_cast<int>(random[i - 1] % 32);
    quads.back()[i % 4] = static_cast<std::uint32_t>(static_cast<int>(random[i]) >> shift);
  }
  return quads;
}

/// Values at and near the ends of their types' ranges, with small ones that do not overflow.
std::vector<DotOperands> edge_and_random_operands(int component_bits, int sum_bits) {
  std::mt19937_64 random(2);
  const auto draw = [&](int bits) -> std::uint64_t {
    const std::uint64_t lowest = std::uint64_t{1} << (bits - 1);
    const std::uint64_t base = std::array<std::uint64_t, 3>{0, 0, lowest}[random() % 3];
    const std::uint64_t offset = random() >> (64 - bits);
    const std::uint64_t near = offset >> (random() % 64 < 24 ? bits - 2 : random() % bits);
    return random() % 4 == 0 ? base - 1 - near : base + near;
  };
  std::vector<DotOperands> all(std::size_t{256} * kGroupSize);
  for (DotOperands& operands : all) {
    for (auto& each : operands.a) each = draw(component_bits);
    for (auto& each : operands.b) each = draw(component_bits);
    operands.accumulator = draw(sum_bits);
  }
  return all;
}

/// x and y as bytes, and z to add to.
DotOperands unpacked(const Quad& quad) {
  DotOperands operands{.accumulator = quad[2]};
  std::ranges::copy(std::bit_cast<std::array<std::uint8_t, 4>>(quad[0]), operands.a.begin());
  std::ranges::copy(std::bit_cast<std::array<std::uint8_t, 4>>(quad[1]), operands.b.begin());
  return operands;
}

/// What the kernel `packed_bytes` gives for one input.
Words bytes_results(const Quad& v) {
  Words results;
  for (const auto byte : std::bit_cast<std::array<std::int8_t, 4>>(v[0])) {
    results.push_back(static_cast<std::uint32_t>(int{byte}));
  }
  for (const auto byte : std::bit_cast<std::array<std::uint8_t, 4>>(v[0])) results.push_back(byte);
  const auto pack = [&](auto narrow) {
    std::array<std::uint8_t, 4> bytes{};
    for (std::size_t i = 0; i < 4; ++i) bytes[i] = static_cast<std::uint8_t>(narrow(v[i]));
    results.push_back(std::bit_cast<std::uint32_t>(bytes));
  };
  pack(std::identity());
  pack(std::identity());
  pack([](std::uint32_t each) { return std::clamp(static_cast<int>(each), -128, 127); });
  pack([](std::uint32_t each) { return std::min(each, 255U); });
  const auto dots = six_dots<std::int8_t, 4, std::int32_t>(unpacked(v));
  for (const DotResult& dot : {dots[0], dots[1], DotResult{}, DotResult{}}) {
    results.push_back(static_cast<std::uint32_t>(dot.bits.value_or(0)));
  }
  return results;
}

/// Compares six results for each input, all of which must have been put to the test.
template <class Bits>
void expect_dots(const std::vector<Bits>& actual, const std::vector<DotOperands>& inputs,
                 SixDots reference) {
  std::array<int, 6> exact{};
  std::array<int, 6> saturated{};
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const auto expected = reference(inputs[i]);
    for (std::size_t form = 0; form < expected.size(); ++form) {
      const auto [bits, saturates] = expected[form];
      if (!bits) continue;
      ASSERT_EQ(actual[6 * i + form], *bits) << "input " << i << ", form " << form;
      ++(saturates ? saturated : exact)[form];
    }
  }
  EXPECT_THAT(exact, testing::Each(testing::Gt(0)));
  EXPECT_THAT(std::span(saturated).last(3), testing::Each(testing::Gt(0)));
}

class PackedArithmetic : public Conformance {
 protected:
  /// Runs one invocation for each input, which gives `each` outputs.
  template <class Output, class Input>
  std::vector<Output> outputs_of(const Kernel& kernel, const std::vector<Input>& inputs,
                                 std::size_t each) {
    std::vector<Output> outputs(each * inputs.size());
    const Buffer buffer = zeroed("outputs", bytes_of(outputs).size());
    Graph graph;
    graph.dispatch(kernel, {.groups = {static_cast<std::uint32_t>(inputs.size() / kGroupSize)},
                            .bind = {holding("inputs", inputs), buffer}});
    run(graph);
    must(device_.read(buffer, writable_bytes_of(outputs)));
    return outputs;
  }

  std::string dot_variant() const {
    return device_.info().has(capability::packed_dot) ? "native-dot" : "portable-dot";
  }

  void expect_exact_bytes(std::string_view name) {
    const std::vector<Quad> inputs = edge_and_random_quads();
    Words expected;
    for (const Quad& input : inputs)
      std::ranges::copy(bytes_results(input), back_inserter(expected));
    for (const Names& disable :
         {Names{}, Names{"int8"}, Names{"packed-dot"}, Names{"int8", "packed-dot"}}) {
      reopen({.disable = disable});
      const Kernel bytes = kernel(name);
      const bool has_int8 = device_.info().has(capability::int8);
      EXPECT_EQ(bytes.variant().name, dot_variant() + (has_int8 ? "+bitcast-pack" : "+shift-pack"));
      for (const std::string& capability : disable) {
        EXPECT_THAT(bytes.variant().capabilities, testing::Not(testing::Contains(capability)));
      }
      const Words actual = outputs_of<std::uint32_t>(bytes, inputs, 16);
      EXPECT_SAME(actual, expected) << bytes.variant().name;
    }
  }

  template <class Component, std::size_t kCount, class Sum>
  void expect_exact_shape(int shape) {
    const Kernel dots = kernel("shaped_dots", {{"shape", shape}});
    EXPECT_EQ(dots.variant().name, dot_variant());
    SCOPED_TRACE(dots.variant().name + ", shape " + std::to_string(shape));
    const auto inputs = edge_and_random_operands(8 * sizeof(Component), 8 * sizeof(Sum));
    expect_dots(outputs_of<std::uint64_t>(dots, inputs, 6), inputs,
                six_dots<Component, kCount, Sum>);
  }
};
INSTANTIATE_TEST_SUITE_P(, PackedArithmetic, testing::Values("vulkan"), device_suffix);

TEST_P(PackedArithmetic, TheChoiceSaysWhyTheDotProductIsNotNative) {
  SKIP_WITHOUT(capability::packed_dot);
  EXPECT_EQ(kernel("packed_dots").variant().name, "native-dot");
  EXPECT_TRUE(kernel("packed_dots").choice().passed_over.empty());

  reopen({.disable = {"packed-dot"}});
  const Kernel dots = kernel("packed_dots");
  EXPECT_EQ(dots.variant().name, "portable-dot");
  ASSERT_EQ(dots.choice().passed_over.size(), 1U);
  EXPECT_EQ(dots.choice().passed_over[0].variant, "native-dot");
  EXPECT_EQ(dots.choice().passed_over[0].missing, Names{"packed-dot"});
}

TEST_P(PackedArithmetic, TheLargestDotProductsDoNotWrap) {
  std::vector<Quad> inputs{{0x7F7F7F7F, 0x7F7F7F7F}, {0x80808080, 0x80808080}, {~0U, ~0U}};
  inputs.resize(kGroupSize);
  for (const Names& disable : {Names{}, Names{"packed-dot"}}) {
    reopen({.disable = disable});
    const Words dots = outputs_of<std::uint32_t>(kernel("packed_dots"), inputs, 6);
    EXPECT_EQ((Words{dots[0], dots[6], dots[13]}), (Words{64516, 65536, 260100})) << dot_variant();
  }
}

TEST_P(PackedArithmetic, EveryPackedDotProductIsExactOnBothPaths) {
  const std::vector<Quad> quads = edge_and_random_quads();
  std::vector<DotOperands> operands(quads.size());
  std::ranges::transform(quads, operands.begin(), unpacked);
  for (const Names& disable : {Names{}, Names{"packed-dot"}}) {
    reopen({.disable = disable});
    const Kernel dots = kernel("packed_dots");
    EXPECT_EQ(dots.variant().name, dot_variant());
    SCOPED_TRACE(dots.variant().name);
    expect_dots(outputs_of<std::uint32_t>(dots, quads, 6), operands,
                six_dots<std::int8_t, 4, std::int32_t>);
  }
}

TEST_P(PackedArithmetic, DotProductsOfVectorsAndOfOtherWidthsAreExactOnBothPaths) {
  SKIP_WITHOUT(capability::int8);
  SKIP_WITHOUT(capability::int16);
  SKIP_WITHOUT(capability::int64);
  for (const Names& disable : {Names{}, Names{"packed-dot"}}) {
    reopen({.disable = disable});
    expect_exact_shape<std::int8_t, 4, std::int8_t>(0);
    expect_exact_shape<std::int8_t, 4, std::int16_t>(1);
    expect_exact_shape<std::int8_t, 4, std::int64_t>(2);
    expect_exact_shape<std::int8_t, 4, std::int8_t>(3);
    expect_exact_shape<std::int8_t, 4, std::int32_t>(4);
    expect_exact_shape<std::int8_t, 3, std::int16_t>(5);
    expect_exact_shape<std::int16_t, 2, std::int32_t>(6);
    expect_exact_shape<std::int16_t, 4, std::int64_t>(7);
    expect_exact_shape<std::int32_t, 3, std::int32_t>(8);
    expect_exact_shape<std::int64_t, 2, std::int64_t>(9);
  }
}

TEST_P(PackedArithmetic, TheGlslIncludeIsExactOnEveryPath) { expect_exact_bytes("packed_bytes"); }

TEST_P(PackedArithmetic, WgslIsExactOnEveryPath) {
  SKIP_WITHOUT_NAGA();
  expect_exact_bytes("packed_bytes_wgsl");
}

}  // namespace
}  // namespace halyard::test
