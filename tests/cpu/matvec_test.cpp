// The example CPU kernel, on every instruction set that this processor has.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>
#include <vector>

#include "matvec_int8.hpp"

namespace matvec {
namespace {

using Int8s = std::vector<std::int8_t>;

constexpr std::int8_t kUntouched = -128;  // Never a result.

/// Runs groups `first` to `end - 1`. Each array is exactly as long as its binding.
Int8s run(const Target& target, Int8s x, Int8s w, std::uint64_t shift, std::uint64_t rows_per_group,
          std::uint64_t first, std::uint64_t end) {
  Int8s y(w.size() / x.size(), kUntouched);
  const auto bindings = std::to_array<HalyardCpuBinding>(
      {{x.data(), x.size()}, {y.data(), y.size()}, {w.data(), w.size()}});
  const auto constants = std::to_array<std::uint64_t>({x.size(), shift, rows_per_group, 1});
  const HalyardCpuDispatch dispatch{.bindings = bindings.data(), .constants = constants.data()};
  target.kernel(&dispatch, first, end, nullptr);
  return y;
}

Int8s reference(const Int8s& x, const Int8s& w, int shift) {
  Int8s y;
  for (std::size_t row = 0; row < w.size(); row += x.size()) {
    const int sum = std::inner_product(x.begin(), x.end(), &w[row], 0);
    y.push_back(static_cast<std::int8_t>(std::clamp(sum >> shift, -127, 127)));
  }
  return y;
}

Int8s random_bytes(std::size_t count, int lowest, int highest) {
  std::minstd_rand random(count);
  Int8s values(count);
  for (std::int8_t& value : values) {
    value = static_cast<std::int8_t>(std::uniform_int_distribution(lowest, highest)(random));
  }
  return values;
}

class Matvec : public testing::TestWithParam<Target> {
 protected:
  void SetUp() override {
    if (!GetParam().is_supported) GTEST_SKIP() << "this processor has no " << GetParam().name;
  }

  /// At every shift, so that some see a sum's low bits and some its high ones.
  static void expect_exact(const Int8s& x, const Int8s& w) {
    for (int shift = 0; shift < 28; ++shift) {
      ASSERT_EQ(run(GetParam(), x, w, shift, 1, 0, w.size() / x.size()), reference(x, w, shift))
          << x.size() << " columns, shift " << shift;
    }
  }
};

constexpr auto kWidths = std::to_array<std::size_t>({1, 3, 15, 16, 17, 33, 63, 64, 65, 191, 4096});

TEST_P(Matvec, EqualsAPlainLoopAtAnyWidth) {
  for (const std::size_t width : kWidths) {
    expect_exact(random_bytes(width, -128, 127), random_bytes(width * 7, -128, 127));
    expect_exact(random_bytes(width, -1, 1), random_bytes(width * 7, -2, 2));
  }
}

TEST_P(Matvec, IsExactAtTheEndsOfTheRange) {
  for (const std::size_t width : kWidths) {
    for (const std::int8_t input : Int8s{-128, 127}) {
      for (const std::int8_t weight : Int8s{-128, 127}) {
        expect_exact(Int8s(width, input), Int8s(width * 4, weight));
      }
    }
  }
  // These large products cancel, and leave a sum that shows an error of one.
  Int8s x(256, -128), w(256, -128);
  std::fill_n(w.begin(), 128, 127);
  w.back() = 0;
  x.front() = -127;
  expect_exact(x, w);
}

TEST_P(Matvec, WritesOnlyItsOwnGroupsAndInsideTheBinding) {
  const Int8s x = random_bytes(48, -128, 127), w = random_bytes(x.size() * 20, -128, 127);
  const Int8s all = reference(x, w, 9);
  for (const auto& [first, end] : {std::pair(0, 1), {1, 4}, {2, 3}, {5, 9}, {7, 9}}) {
    Int8s expected(all.size(), kUntouched);
    for (int row = 3 * first; row < std::min(3 * end, 20); ++row) expected[row] = all[row];
    EXPECT_EQ(run(GetParam(), x, w, 9, 3, first, end), expected) << first << " to " << end;
  }
}

INSTANTIATE_TEST_SUITE_P(, Matvec, testing::ValuesIn(targets().begin(), targets().end()));

}  // namespace
}  // namespace matvec
