#include <cstring>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/packing.hpp"
#include "support/memory_cap.hpp"

namespace halyard::compiler {
namespace {

/// `line` for each number below `count`, with that number as {0} and the next as {1}.
std::string numbered(std::string_view line, int count) {
  std::string text;
  for (int i = 0; i < count; ++i) text += fmt::format(fmt::runtime(line), i, i + 1) + '\n';
  return text;
}

void expect_over(const Source& source, std::string_view limit) {
  const PackDesc desc{.sources = {source}};
  const test::MemoryCap cap(32 << 20);
  expect_refused(desc, ErrorCode::limit_exceeded, {limit});
}

Source with_types(const std::string& declarations) {
  return empty_kernel(
      {.declarations = "%one = OpConstant %uint 1\n%t0 = OpTypeStruct %uint\n" + declarations});
}

TEST(SpirvLimits, SizeIsLimited) {
  std::string bytes = empty_kernel({}).contents.value_or("");
  bytes.resize((32 << 20) + 4);
  const test::MemoryCap cap(16 << 20);
  const auto reflected = reflect(bytes_of(bytes));
  ASSERT_FALSE(reflected);
  EXPECT_EQ(reflected.error().code, ErrorCode::limit_exceeded);
  EXPECT_EQ(reflected.error().message, "the module has more than 33554432 bytes");
}

TEST(SpirvLimits, IdsAreLimited) {
  std::string bytes = empty_kernel({}).contents.value_or("");
  std::memset(&bytes[12], 0xFF, 4);
  expect_over({"a.spv", bytes}, "more than 4194303 ids");
}

TEST(SpirvLimits, EntryPointsAreLimited) {
  const auto with = [](int more) {
    return empty_kernel(
        {.modes = numbered("OpEntryPoint GLCompute %main \"e{0}\"", more) + EmptyKernel{}.modes});
  };
  EXPECT_EQ(Reflected(with(1023)).entries().size(), 1024);
  expect_over(with(1024), "more than 1024 entry points");
}

TEST(SpirvLimits, NamesAreLimited) {
  const auto with = [](const std::string& start, std::size_t size) {
    return empty_kernel({.decorations = start + " \"" + std::string(size, 'n') + '"',
                         .declarations = "%S = OpTypeStruct %uint"});
  };
  for (const char* start : {"OpName %S", "OpMemberName %S 0"}) {
    EXPECT_TRUE(pack({.sources = {with(start, 4096)}}));
    expect_over(with(start, 4097), "more than 4096 bytes in a name");
  }
}

TEST(SpirvLimits, NestingIsLimited) {
  for (const char* line : {"%t{1} = OpTypeArray %t{0} %one", "%t{1} = OpTypeStruct %t{0}"}) {
    EXPECT_TRUE(pack({.sources = {with_types(numbered(line, 254))}}));
    expect_over(with_types(numbered(line, 255)), "more than 255 levels of nesting");
  }
}

TEST(SpirvLimits, TypesThatDoubleAreRefused) {
  expect_over(with_types(numbered("%t{1} = OpTypeStruct %t{0} %t{0}", 60)),
              "more than 65536 parts in a type");
}

TEST(SpirvLimits, ManyTypesAndManyLargeVariablesAreRefused) {
  expect_over(with_types(numbered("%s{0} = OpTypeStruct %uint", 65536)),
              "more than 65536 composite");
  expect_over(with_types(numbered("%t{1} = OpTypeStruct %t{0} %t{0}", 14) +
                         "%pointer = OpTypePointer Private %t14\n" +
                         numbered("%v{0} = OpVariable %pointer Private", 400)),
              "more than 16777216 parts in all");
}

TEST(SpirvLimits, PushConstantsThatTakeNoBytesAreCounted) {
  expect_over(empty_kernel({.decorations = R"(
                              OpDecorate %Block Block
                              OpMemberDecorate %Block 0 Offset 0
                              OpMemberDecorate %Wrapped 0 Offset 0
                              OpMemberDecorate %Wrapped 1 Offset 0
                              OpDecorate %Inner ArrayStride 1
                              OpDecorate %Outer ArrayStride 20000)",
                            .declarations = R"(
                              %three = OpConstant %uint 3
                              %many = OpConstant %uint 20000
                              %Empty = OpTypeStruct
                              %Wrapped = OpTypeStruct %Empty %Empty
                              %Inner = OpTypeArray %Wrapped %many
                              %Outer = OpTypeArray %Inner %three
                              %Block = OpTypeStruct %Outer
                              %pointer = OpTypePointer PushConstant %Block
                              %push = OpVariable %pointer PushConstant)"}),
              "more than 131072 members and elements");
}

TEST(SpirvLimits, CallsThatDoubleAreRefused) {
  // Each function passes on its twenty textures once as they are, and once with one replaced.
  constexpr int kDepth = 20;
  const auto listed = [](std::string_view item, int replaced) {
    std::string text;
    for (int i = 0; i < kDepth; ++i) {
      text += (i == 0 ? "" : ", ") + (i == replaced ? "b" : fmt::format(fmt::runtime(item), i));
    }
    return text;
  };
  std::string text =
      "layout(binding = 0) uniform sampler2D a;\n"
      "layout(binding = 1) uniform sampler2D b;\n";
  text += fmt::format("void f0({}) {{}}\n", listed("sampler2D p{}", -1));
  for (int i = 0; i < kDepth; ++i) {
    text += fmt::format("void f{1}({2}) {{ f{0}({3}); f{0}({4}); }}\n", i, i + 1,
                        listed("sampler2D p{}", -1), listed("p{}", -1), listed("p{}", i));
  }
  text += fmt::format("void main() {{ f{}({}); }}", kDepth, listed("a", -1));
  expect_refused(glsl(text), ErrorCode::limit_exceeded, {"more than 65536 calls"});
}

TEST(SpirvLimits, WhatNoBundleCouldHoldIsNotPacked) {
  expect_refused(empty_kernel({.decorations = numbered("OpDecorate %c{0} SpecId {0}", 4097),
                               .declarations = numbered("%c{0} = OpSpecConstant %uint 1", 4097)}),
                 ErrorCode::limit_exceeded, {"4097 constants, and the limit is 4096"});
  expect_refused(PackDesc{.interfaces = {{.name = "e", .push_size = 65537}}},
                 ErrorCode::limit_exceeded, {"65537 bytes of push constants"});
}

}  // namespace
}  // namespace halyard::compiler
