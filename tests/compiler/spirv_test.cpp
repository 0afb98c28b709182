#include <algorithm>
#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using enum Access;
using enum BindingKind;

std::string bytes_in(const Source& source) { return source.contents.value_or(""); }

/// A stripped SPIR-V 1.0 module with two entry points. "first" uses %a and %push_a; "second" uses
/// %b, which has %a's numbers, and %push_b; nothing uses %spare.
Source two_kernels() {
  return assembly(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %first "first"
    OpEntryPoint GLCompute %second "second"
    OpExecutionMode %first LocalSize 8 1 1
    OpExecutionMode %second LocalSize 2 3 4
    OpDecorate %Storage BufferBlock
    OpMemberDecorate %Storage 0 Offset 0
    OpDecorate %Near Block
    OpMemberDecorate %Near 0 Offset 0
    OpDecorate %Far Block
    OpMemberDecorate %Far 0 Offset 16
    OpDecorate %a DescriptorSet 4000000000
    OpDecorate %a Binding 1
    OpDecorate %a NonReadable
    OpDecorate %b DescriptorSet 4000000000
    OpDecorate %b Binding 1
    OpDecorate %spare DescriptorSet 0
    OpDecorate %spare Binding 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %Storage = OpTypeStruct %uint
    %Near = OpTypeStruct %uint
    %Far = OpTypeStruct %uint
    %to_uint = OpTypePointer Uniform %uint
    %to_storage = OpTypePointer Uniform %Storage
    %to_uniform = OpTypePointer Uniform %Far
    %to_push_a = OpTypePointer PushConstant %Near
    %to_push_b = OpTypePointer PushConstant %Far
    %a = OpVariable %to_storage Uniform
    %b = OpVariable %to_uniform Uniform
    %spare = OpVariable %to_storage Uniform
    %push_a = OpVariable %to_push_a PushConstant
    %push_b = OpVariable %to_push_b PushConstant
    %first = OpFunction %void None %function
    %1 = OpLabel
    %2 = OpLoad %Near %push_a
    %3 = OpAccessChain %to_uint %a %zero
    OpStore %3 %zero
    OpReturn
    OpFunctionEnd
    %second = OpFunction %void None %function
    %4 = OpLabel
    %5 = OpLoad %Far %b
    %6 = OpLoad %Far %push_b
    OpReturn
    OpFunctionEnd)",
                  0);
}

TEST(Spirv, EachEntryPointHasItsOwnInterface) {
  const Reflected module(two_kernels());
  ASSERT_EQ(module.entries().size(), 2);
  const BindingInfo spare{{}, storage_buffer, none, 0, 0, 4};

  const EntryPoint& first = module.entries()[0];
  EXPECT_EQ(first.name, "first");
  EXPECT_THAT(first.bindings,
              ElementsAre(spare, BindingInfo{{}, storage_buffer, write, 4000000000, 1, 4}));
  EXPECT_THAT(first.push_members, ElementsAre(PushMember{"", ScalarType::uint32, {0}}));
  EXPECT_THAT(first.group_size, ElementsAre(Size{8}, Size{1}, Size{1}));

  const EntryPoint& second = module.entries()[1];
  EXPECT_EQ(second.variants[0].symbol, "second");
  EXPECT_THAT(second.bindings,
              ElementsAre(spare, BindingInfo{{}, uniform_buffer, read, 4000000000, 1, 20}));
  EXPECT_EQ(second.push_size, 20);
  EXPECT_THAT(second.group_size, ElementsAre(Size{2}, Size{3}, Size{4}));

  EXPECT_EQ(first.variants[0].code.data(), second.variants[0].code.data());
}

TEST(Spirv, UnusedVariableBelongsToTheEntryPointThatListsIt) {
  const Reflected module(assembly(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "lists" %buffer
    OpEntryPoint GLCompute %main "does_not"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %buffer DescriptorSet 0
    OpDecorate %buffer Binding 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %Block = OpTypeStruct %float
    %pointer = OpTypePointer StorageBuffer %Block
    %buffer = OpVariable %pointer StorageBuffer
    %main = OpFunction %void None %function
    %1 = OpLabel
    OpReturn
    OpFunctionEnd)",
                                  4));
  EXPECT_THAT(module.entries()[0].bindings,
              ElementsAre(testing::Field(&BindingInfo::access, none)));
  EXPECT_THAT(module.entries()[1].bindings, testing::IsEmpty());
}

TEST(Spirv, IsStoredUnchangedAndLittleEndian) {
  const Reflected little(two_kernels());
  std::string bytes = bytes_in(two_kernels());
  EXPECT_TRUE(std::ranges::equal(little.variant().code, bytes_of(bytes)));

  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(Reflected(Source{"big.spv", bytes}).packed().bytes, little.packed().bytes);
}

TEST(Spirv, VariablesInADecorationGroupGetSitesOfTheirOwn) {
  const Reflected kernel(empty_kernel({.decorations = R"(
                                     OpDecorate %Block Block
                                     OpMemberDecorate %Block 0 Offset 0
                                     OpDecorate %a Binding 0
                                     OpDecorate %b Binding 1
                                     OpDecorate %group DescriptorSet 2
                                     %group = OpDecorationGroup
                                     OpGroupDecorate %group %a %b)",
                                       .declarations = R"(
                                     %Block = OpTypeStruct %uint
                                     %pointer = OpTypePointer StorageBuffer %Block
                                     %a = OpVariable %pointer StorageBuffer
                                     %b = OpVariable %pointer StorageBuffer)"}));
  const auto& sites = kernel.variant().binding_sites;
  ASSERT_EQ(sites.size(), 2);
  EXPECT_NE(sites[0].set_word, sites[1].set_word);
  for (const BindingSite& site : sites) EXPECT_EQ(kernel.words().at(site.set_word), 2);
}

TEST(Spirv, DecorationInAGroupHasToSuitItsTarget) {
  expect_refused(empty_kernel({.decorations = R"(
                                OpDecorate %group SpecId 0
                                %group = OpDecorationGroup
                                OpGroupDecorate %group %uint)"}),
                 ErrorCode::invalid_shader, {"module.spv: invalid SPIR-V", "SpecId"});
}

TEST(Spirv, UndefinedSamplerIsRefused) {
  expect_refused(empty_kernel({.decorations = R"(
                                OpDecorate %image DescriptorSet 0
                                OpDecorate %image Binding 5)",
                               .declarations = R"(
                                %Image = OpTypeImage %uint 2D 0 0 0 1 Unknown
                                %Sampler = OpTypeSampler
                                %Both = OpTypeSampledImage %Image
                                %pointer = OpTypePointer UniformConstant %Image
                                %image = OpVariable %pointer UniformConstant
                                %sampler = OpUndef %Sampler)",
                               .code = R"(
                                %loaded = OpLoad %Image %image
                                %both = OpSampledImage %Both %loaded %sampler)"}),
                 ErrorCode::unsupported, {"binding 5) is used with a sampler that is no binding"});
}

TEST(Spirv, NullConstantIndexesTheFirstMember) {
  const Reflected vertex(assembly(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %out
    OpDecorate %Out Block
    OpMemberDecorate %Out 0 BuiltIn PointSize
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %float = OpTypeFloat 32
    %null = OpConstantNull %uint
    %one = OpConstant %float 1
    %Out = OpTypeStruct %float
    %to_out = OpTypePointer Output %Out
    %to_float = OpTypePointer Output %float
    %out = OpVariable %to_out Output
    %main = OpFunction %void None %function
    %1 = OpLabel
    %size = OpAccessChain %to_float %out %null
    OpStore %size %one
    OpReturn
    OpFunctionEnd)"));
  EXPECT_TRUE(vertex->writes_point_size);
}

TEST(Spirv, LengthOfEmptyStructsIsNotTranslatedToGlslEs) {
  const Source source = empty_kernel({.decorations = R"(
                                       OpDecorate %buffer DescriptorSet 0
                                       OpDecorate %buffer Binding 0
                                       OpDecorate %Block Block
                                       OpMemberDecorate %Block 0 Offset 0
                                       OpDecorate %Array ArrayStride 4)",
                                      .declarations = R"(
                                       %Empty = OpTypeStruct
                                       %Array = OpTypeRuntimeArray %Empty
                                       %Block = OpTypeStruct %Array
                                       %pointer = OpTypePointer StorageBuffer %Block
                                       %buffer = OpVariable %pointer StorageBuffer)",
                                      .code = "%length = OpArrayLength %uint %buffer 0"});
  expect_refused(PackDesc{.sources = {source}, .glsl_es = true}, ErrorCode::unsupported,
                 {"GLSL ES: a buffer holds an empty struct"});
}

TEST(Spirv, AVastArrayOfTexturesIsNotTranslatedToGlslEs) {
  const Source source{"a.comp", R"(#version 450
    layout(binding = 0) uniform sampler2D all[1000000];
    layout(binding = 1) buffer B { int which; vec4 texel; };
    void main() { texel = texelFetch(all[which], ivec2(0), 0); })"};
  expect_refused(PackDesc{.sources = {source}, .glsl_es = true}, ErrorCode::limit_exceeded,
                 {"GLSL ES: its arrays of textures and samplers have more than 256 elements"});
}

TEST(Spirv, WhatIsNotSpirvIsRefused) {
  expect_refused(Source{"a.spv", ""}, ErrorCode::invalid_shader, {"a.spv: not SPIR-V"});
  expect_refused(Source{"a.spv", std::string(64, 'x')}, ErrorCode::invalid_shader, {"magic"});
}

TEST(Spirv, NewerVersionIsRefused) {
  std::string bytes = bytes_in(empty_kernel({}));
  bytes[5] = 7;
  expect_refused(Source{"a.spv", bytes}, ErrorCode::unsupported, {"SPIR-V 1.7"});
}

TEST(Spirv, IsValidatedForVulkan) {
  expect_refused(empty_kernel({.capabilities = "OpCapability Kernel"}), ErrorCode::invalid_shader,
                 {"module.spv: invalid SPIR-V", "Kernel"});
  expect_refused(empty_kernel({.modes = ""}), ErrorCode::invalid_shader, {"LocalSize"});
  expect_refused(empty_kernel({.modes = "OpExecutionMode %main LocalSize 0 1 1"}),
                 ErrorCode::invalid_shader, {"module.spv"});
}

TEST(Spirv, OtherStagesAreRefused) {
  expect_refused(assembly(R"(
    OpCapability Geometry
    OpMemoryModel Logical GLSL450
    OpEntryPoint Geometry %main "expand"
    OpExecutionMode %main InputPoints
    OpExecutionMode %main OutputPoints
    OpExecutionMode %main OutputVertices 1
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %main = OpFunction %void None %function
    %1 = OpLabel
    OpReturn
    OpFunctionEnd)"),
                 ErrorCode::unsupported, {"'expand'", "Geometry stage"});
}

TEST(Spirv, EveryTruncationIsRefused) {
  const std::string bytes = bytes_in(two_kernels());
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    SCOPED_TRACE(size);
    expect_refused(Source{"cut.spv", bytes.substr(0, size)}, ErrorCode::invalid_shader,
                   {"cut.spv"});
  }
}

}  // namespace
}  // namespace halyard::compiler
