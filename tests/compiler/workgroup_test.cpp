#include <algorithm>
#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;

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
      ElementsAre(SizeTerm{8}, SizeTerm{1}, SizeTerm{2}));
  EXPECT_THAT(Reflected(glsl("layout(local_size_x = 8, local_size_y_id = 7) in; void main() {}"))
                  ->group_size,
              ElementsAre(SizeTerm{8}, SizeTerm{1, 7}, SizeTerm{1}));
}

TEST(GroupSize, BuiltInOverridesTheExecutionMode) {
  const Reflected kernel(
      empty_kernel({.decorations = "OpDecorate %size BuiltIn WorkgroupSize", .declarations = R"(
                                     %n = OpConstant %uint 4
                                     %size = OpConstantComposite %uint3 %n %n %n)"}));
  EXPECT_THAT(kernel->group_size, testing::Each(SizeTerm{4}));
}

TEST(GroupSize, MayBeAMultipleOfOneConstant) {
  const Reflected kernel(sized_by("OpSpecConstantOp %uint IMul %two %b"));
  EXPECT_THAT(kernel->group_size, ElementsAre(SizeTerm{2, 5}, SizeTerm{2}, SizeTerm{1}));
  EXPECT_THAT(kernel.variant().capabilities, ElementsAre("local-size-id"));
  // Without an id, nothing can specialise it.
  EXPECT_EQ(Reflected(sized_by("OpSpecConstant %uint 3"))->group_size[0], SizeTerm{3});
}

TEST(GroupSize, OtherExpressionsAreRefused) {
  for (const std::string operation : {"IMul %a %b", "IAdd %a %one", "UDiv %a %two", "Not %a"}) {
    expect_refused(sized_by("OpSpecConstantOp %uint " + operation), ErrorCode::unsupported,
                   {"module.spv", "group size in x is an expression"});
  }
}

/// The workgroup memory of a kernel that uses `shared float s` with these dimensions.
std::vector<SizeTerm> memory_of(const std::string& dimensions) {
  const std::string element = std::ranges::count(dimensions, '[') == 1 ? "s[0]" : "s[0][0]";
  const std::string head = R"(
    layout(local_size_x_id = 0, local_size_y = 6) in;
    layout(constant_id = 1) const int N = 4;
    shared float s)";
  const Reflected kernel(glsl(head + dimensions + "; void main() { " + element + " = 1; }"));
  return kernel->workgroup_memory;
}

TEST(WorkgroupMemory, IsExactForMultiplesOfOneConstant) {
  EXPECT_THAT(memory_of("[10][3]"), ElementsAre(SizeTerm{120}));
  EXPECT_THAT(memory_of("[N]"), ElementsAre(SizeTerm{4, 1}));
  EXPECT_THAT(memory_of("[2][uint(N) << 2]"), ElementsAre(SizeTerm{32, 1}));
  EXPECT_THAT(memory_of("[gl_WorkGroupSize.x]"), ElementsAre(SizeTerm{4, 0}));
  EXPECT_THAT(memory_of("[gl_WorkGroupSize.x * gl_WorkGroupSize.y]"), ElementsAre(SizeTerm{24, 0}));
  EXPECT_THAT(memory_of("[(gl_WorkGroupSize.y + 5) / 2 - 1]"), ElementsAre(SizeTerm{16}));
}

TEST(WorkgroupMemory, IsALowerBoundOtherwise) {
  EXPECT_THAT(memory_of("[N][gl_WorkGroupSize.x]"), ElementsAre(SizeTerm{4, 1}));
  EXPECT_THAT(memory_of("[3][N - 2]"), ElementsAre(SizeTerm{12}));
  EXPECT_THAT(memory_of("[3][N * -1 + 9]"), ElementsAre(SizeTerm{12}));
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
  EXPECT_THAT(kernel->workgroup_memory, ElementsAre(SizeTerm{3 * 20 + 4}, SizeTerm{3 * 8 + 8, 1}));
}

TEST(WorkgroupMemory, AliasedBlocksAreNotAddedUp) {
  const Reflected kernel(glsl(R"(
    #extension GL_EXT_shared_memory_block : require
    shared Words { uint words[8]; };
    shared Floats { float floats[8]; };
    void main() { floats[0] = words[1]; })"));
  EXPECT_THAT(kernel->workgroup_memory, ElementsAre(SizeTerm{32}));
}

}  // namespace
}  // namespace halyard::compiler
