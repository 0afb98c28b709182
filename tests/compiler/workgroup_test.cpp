#include <array>
#include <optional>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "bundle/size.hpp"
#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;

Size constant(std::uint32_t id) { return {1, {{SizeOp::constant, id}}}; }

/// A kernel whose group size is (%x, 2, 1), where `x` defines %x from constants 4 and 5.
Source sized_by(const std::string& x) {
  return empty_kernel({.modes = "OpExecutionModeId %main LocalSizeId %x %two %one",
                       .decorations = "OpDecorate %a SpecId 4\nOpDecorate %b SpecId 5",
                       .declarations = R"(
                     %one = OpConstant %uint 1
                     %two = OpConstant %uint 2
                     %a = OpSpecConstant %uint 8
                     %b = OpSpecConstant %uint 8
                     %x = )" + x});
}

TEST(GroupSize, IsFixedOrSpecialisableByAxis) {
  EXPECT_THAT(
      Reflected(glsl("layout(local_size_x = 8, local_size_z = 2) in; void main() {}"))->group_size,
      ElementsAre(Size{8}, Size{1}, Size{2}));
  EXPECT_THAT(Reflected(glsl("layout(local_size_x = 8, local_size_y_id = 7) in; void main() {}"))
                  ->group_size,
              ElementsAre(Size{8}, constant(7), Size{1}));
}

TEST(GroupSize, BuiltInOverridesTheExecutionMode) {
  const Reflected kernel(
      empty_kernel({.decorations = "OpDecorate %size BuiltIn WorkgroupSize", .declarations = R"(
                                     %n = OpConstant %uint 4
                                     %size = OpConstantComposite %uint3 %n %n %n)"}));
  EXPECT_THAT(kernel->group_size, testing::Each(Size{4}));
}

TEST(GroupSize, MayBeAnExpression) {
  const Reflected kernel(sized_by("OpSpecConstantOp %uint IMul %two %b"));
  const Size twice(1, {{SizeOp::number, 2}, {SizeOp::constant, 5}, {SizeOp::multiply}});
  EXPECT_THAT(kernel->group_size, ElementsAre(twice, Size{2}, Size{1}));
  EXPECT_THAT(kernel.variant().capabilities, ElementsAre("local-size-id"));
  // Without an id, nothing can specialise it.
  EXPECT_EQ(Reflected(sized_by("OpSpecConstant %uint 3"))->group_size[0], Size{3});
}

using Value = std::optional<std::uint32_t>;

Value value_of(const Size& size, std::int32_t a, std::int32_t b) {
  const std::array<bundle::ConstantValue, 2> constants{
      {{4, static_cast<std::uint32_t>(a)}, {5, static_cast<std::uint32_t>(b)}}};
  return bundle::evaluate(size, constants);
}

TEST(Sizes, FollowTheArithmeticOfSpirv) {
  struct Case {
    std::string operation;
    std::int32_t a, b;
    Value expected;
  };
  const std::vector<Case> cases{{"IAdd", -1, 3, 2},
                                {"ISub", 1, 3, -2},
                                {"IMul", 65537, 65536, 65536},
                                {"UDiv", -8, 2, 0x7FFFFFFC},
                                {"SDiv", -7, 2, -3},
                                {"UMod", -1, 10, 5},
                                {"SRem", -7, 3, -1},
                                {"SMod", -7, 3, 2},
                                {"SMod", 7, -3, -2},
                                {"SMod", -6, 3, 0},
                                {"ShiftLeftLogical", 3, 4, 48},
                                {"ShiftRightLogical", -1, 28, 15},
                                {"ShiftRightArithmetic", -16, 2, -4},
                                {"BitwiseAnd", 6, 3, 2},
                                {"BitwiseOr", 6, 3, 7},
                                {"BitwiseXor", 6, 3, 5},
                                {"UDiv", 1, 0, {}},
                                {"UMod", 1, 0, {}},
                                {"SMod", 1, 0, {}},
                                {"SDiv", INT32_MIN, -1, {}},
                                {"ShiftLeftLogical", 1, 32, {}}};
  for (const auto& [operation, a, b, expected] : cases) {
    const Reflected kernel(sized_by("OpSpecConstantOp %uint " + operation + " %a %b"));
    EXPECT_EQ(value_of(kernel->group_size[0], a, b), expected) << operation << " " << a << " " << b;
  }
}

Source with_length(const std::string& type, const std::string& length) {
  return glsl(
      "#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
      "layout(constant_id = 4) const " +
      type + " A = " + type +
      "(8);\n"
      "layout(constant_id = 5) const int B = 2;\n"
      "void main() { float items[" +
      length + "]; items[0] = 1; }");
}

Value length_of(const std::string& type, const std::string& length, int a, int b) {
  return value_of(Reflected(with_length(type, length))->array_lengths.at(0), a, b);
}

TEST(ArrayLengths, MayChooseCompareAndConvert) {
  const std::string comparisons =
      "(A < B ? 1 : 0) + (A <= B ? 2 : 0) + (A > B ? 4 : 0) + (A >= B ? 8 : 0) + (A != B ? 16 : 0)";
  EXPECT_EQ(length_of("int", comparisons, 3, 3), 2 + 8);
  EXPECT_EQ(length_of("uint", comparisons, 3, 3), 2 + 8);
  EXPECT_EQ(length_of("int", comparisons, -1, 3), 1 + 2 + 16);
  EXPECT_EQ(length_of("uint", comparisons, -1, 3), 4 + 8 + 16);
  EXPECT_EQ(length_of("int", "B > 0 ? A / B : 7", 8, 0), 7);
  EXPECT_EQ(length_of("int", "-A * ~B", 3, 4), 15);
  EXPECT_EQ(length_of("int", "(ivec2(A, B) * ivec2(2, 3)).yx.x", 1, 5), 15);
  EXPECT_EQ(length_of("bool", "!A || B == 3 ? 4 : 9", 1, 2), 9);
  EXPECT_EQ(length_of("int16_t", "int(A) + B", 0xFFFF, 5), 4);
  EXPECT_EQ(length_of("uint16_t", "int(A) + B", 0xFFFF, 5), 65540);
  EXPECT_EQ(length_of("int64_t", "int(A) + B", 6, 5), 11);
}

TEST(ArrayLengths, ThatCannotBeCheckedAreRefused) {
  expect_refused(with_length("int64_t", "int(A * A)"), ErrorCode::unsupported,
                 {"kernel.comp", "array's length", "32-bit"});
}

TEST(ArrayLengths, AreListedOnceWhereverTheArrayIs) {
  const Reflected kernel(glsl(R"(
    layout(constant_id = 1) const int N = 4;
    layout(constant_id = 2) const int M = 4;
    layout(constant_id = 3) const int K = 4;
    layout(binding = 0) buffer B { float stored[N]; };
    shared float unused[M];
    vec2 global[K];
    void main() { uint local[K][3]; float plain[9]; local[0][0] = 1; plain[0] = global[0].x; })"));
  EXPECT_THAT(kernel->array_lengths, ElementsAre(constant(1), constant(2), constant(3)));
  EXPECT_THAT(kernel->private_memory, ElementsAre(MemoryTerm{8 + 12, {constant(3)}}));
}

/// The workgroup memory of a kernel that uses `shared float s` with two dimensions.
std::vector<MemoryTerm> memory_of(const std::string& dimensions) {
  const std::string head = R"(
    layout(local_size_x_id = 0, local_size_y = 6) in;
    layout(constant_id = 1) const int N = 4;
    shared float s)";
  return Reflected(glsl(head + dimensions + "; void main() { s[0][0] = 1; }"))->workgroup_memory;
}

TEST(WorkgroupMemory, HasAFactorForEachSpecialisedLength) {
  EXPECT_THAT(memory_of("[10][3]"), ElementsAre(MemoryTerm{120}));
  EXPECT_THAT(memory_of("[2][uint(N)]"), ElementsAre(MemoryTerm{8, {constant(1)}}));
  EXPECT_THAT(memory_of("[1][(gl_WorkGroupSize.y + 5) / 2 - 1]"), ElementsAre(MemoryTerm{16}));
  EXPECT_THAT(memory_of("[N][gl_WorkGroupSize.x]"),
              ElementsAre(MemoryTerm{4, {constant(1), constant(0)}}));
}

TEST(WorkgroupMemory, SumsTheVariablesThatAreUsed) {
  const Reflected kernel(glsl(R"(
    layout(constant_id = 1) const int N = 4;
    struct Item { mat2 m; bool flag; double tail[N]; };
    shared Item items[3];
    shared uvec2 pairs[N];
    shared uint counter;
    shared float unused[1000];
    void main() { items[0].flag = pairs[0].x == counter; })"));
  EXPECT_THAT(kernel->workgroup_memory,
              ElementsAre(MemoryTerm{3 * 24 + 8}, MemoryTerm{3 * 8 + 8, {constant(1)}}));
}

/// The bytes that a kernel's `shared` declarations take where N is `n`.
std::uint64_t bytes_in(const std::string& declarations, const std::string& uses, int n = 1) {
  const Reflected kernel(glsl("layout(constant_id = 4) const int N = 4;" + declarations +
                              "void main() {" + uses + "}"));
  std::uint64_t sum = 0;
  for (auto [bytes, lengths] : kernel->workgroup_memory) {
    for (const Size& length : lengths) bytes *= value_of(length, n, 0).value_or(0);
    sum += bytes;
  }
  return sum;
}

TEST(WorkgroupMemory, IsPaddedAsInStd430) {
  EXPECT_EQ(bytes_in("shared vec3 s[100];", "s[0].x = 1;"), 1600);
  EXPECT_EQ(bytes_in("shared vec3 s[N];", "s[0].x = 1;", 7), 7 * 16);
  EXPECT_EQ(bytes_in("shared mat3 s[2];", "s[0][0].x = 1;"), 2 * 48);
  EXPECT_EQ(bytes_in("shared dvec3 s[2];", "s[0].x = 1;"), 2 * 32);
  EXPECT_EQ(bytes_in("shared struct { vec3 v; float f; } s[10];", "s[0].f = 1;"), 160);
  EXPECT_EQ(bytes_in("shared struct { float f; vec3 v; } s[10];", "s[0].f = 1;"), 320);
  EXPECT_EQ(bytes_in("shared struct { double d; bool b; } s[10];", "s[0].d = 1;"), 160);
}

TEST(WorkgroupMemory, HasRoomForVariablesInAnyOrderAndNoMoreWhereTheyFitExactly) {
  const std::string both = "shared float f[N]; shared vec4 v[10];";
  for (const int n : {1, 4, 5, 8, 4096}) {
    EXPECT_EQ(bytes_in(both, "f[0] = v[0].x;", n), ((4 * n + 15) / 16 * 16) + 160) << n;
  }
  EXPECT_EQ(bytes_in("shared float f[N]; shared uint u;", "f[0] = u;", 5), 24);
}

TEST(WorkgroupMemory, AliasedBlocksAreNotAddedUp) {
  const Reflected kernel(glsl(R"(
    #extension GL_EXT_shared_memory_block : require
    shared Words { uint words[8]; };
    shared Floats { float floats[8]; };
    void main() { floats[0] = words[1]; })"));
  EXPECT_THAT(kernel->workgroup_memory, ElementsAre(MemoryTerm{32}));
}

}  // namespace
}  // namespace halyard::compiler
