// The API's plain values, which need no device.
#include <limits>
#include <memory>

#include "halyard/kernel.hpp"
#include "halyard/list.hpp"
#include "support/expect.hpp"

namespace halyard::test {
namespace {

template <class Integer>
void expect_exactly_its_range(ScalarType type) {
  using Range = std::numeric_limits<Integer>;
  for (const Integer value : {Range::min(), Integer{0}, Range::max()}) {
    EXPECT_EQ(must(Scalar(value).to_bits(type)), static_cast<std::make_unsigned_t<Integer>>(value));
  }
  EXPECT_ERROR(Scalar(static_cast<double>(Range::max()) + 1).to_bits(type), invalid_argument);
  EXPECT_ERROR(Scalar(2 * static_cast<double>(Range::min()) - 1).to_bits(type), invalid_argument);
  EXPECT_ERROR(Scalar(0.5).to_bits(type), invalid_argument, "0.5");
  EXPECT_ERROR(Scalar(std::numeric_limits<double>::quiet_NaN()).to_bits(type), invalid_argument);
}

TEST(Scalars, FitAnIntegerTypeExactlyOrNotAtAll) {
  expect_exactly_its_range<std::int8_t>(ScalarType::int8);
  expect_exactly_its_range<std::uint8_t>(ScalarType::uint8);
  expect_exactly_its_range<std::int16_t>(ScalarType::int16);
  expect_exactly_its_range<std::uint16_t>(ScalarType::uint16);
  expect_exactly_its_range<std::int32_t>(ScalarType::int32);
  expect_exactly_its_range<std::uint32_t>(ScalarType::uint32);
  expect_exactly_its_range<std::int64_t>(ScalarType::int64);
  expect_exactly_its_range<std::uint64_t>(ScalarType::uint64);
  EXPECT_ERROR(Scalar(300).to_bits(ScalarType::int8), invalid_argument, 300, "int8");
}

TEST(Scalars, RoundToTheNearestFloatAndTiesToEven) {
  const auto half = [](double value) { return Scalar(value).to_bits(ScalarType::float16); };
  EXPECT_EQ(must(half(-0.0)), 0x8000U);
  EXPECT_EQ(must(half(0x1p-25)), 0U);
  EXPECT_EQ(must(half(0x1.8p-24)), 2U);
  EXPECT_EQ(must(half(0x1.ffcp-15)), 0x0400U);
  EXPECT_EQ(must(half(0x1.002p0)), 0x3C00U);
  EXPECT_EQ(must(half(-0x1.006p0)), 0xBC02U);
  EXPECT_EQ(must(half(0x1.ffep0)), 0x4000U);
  EXPECT_EQ(must(half(65519)), 0x7BFFU);
  EXPECT_EQ(must(half(std::numeric_limits<double>::infinity())), 0x7C00U);
  EXPECT_ERROR(half(65520), invalid_argument, 65520, "float16");

  EXPECT_EQ(must(Scalar(16'777'217).to_bits(ScalarType::float32)), 0x4B800000U);
  EXPECT_ERROR(Scalar(1e39).to_bits(ScalarType::float32), invalid_argument, "float32");
  EXPECT_EQ(must(Scalar(true).to_bits(ScalarType::float64)), 0x3FF0000000000000U);
}

TEST(Lists, FromBracesOwnTheirItemsThroughCopiesAndAssignments) {
  const auto item = std::make_shared<int>(1);
  using Items = List<std::shared_ptr<int>>;
  {
    const Items few{item, item};
    const Items many{item, item, item, item, item, item, item, item, item};
    Items copy = few;
    EXPECT_EQ(item.use_count(), 1 + 2 + 9 + 2);
    copy = many;
    EXPECT_EQ(item.use_count(), 1 + 2 + 9 + 9);
    EXPECT_EQ(copy[8], item);
    copy = few;
    EXPECT_EQ(item.use_count(), 1 + 2 + 9 + 2);
    EXPECT_EQ(copy.size(), 2U);
  }
  EXPECT_EQ(item.use_count(), 1);
}

TEST(Lists, FromAContainerBorrowIt) {
  const std::vector<int> items{1, 2, 3};
  const List<int> list = items;
  List<int> copy{4};
  copy = list;
  EXPECT_EQ(copy.begin(), items.data());
  EXPECT_EQ(copy.size(), 3U);
}

}  // namespace
}  // namespace halyard::test
