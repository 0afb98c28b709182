#include <array>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "compiler/packing.hpp"
#include "halyard/capability.hpp"

namespace halyard::compiler {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

/// What a kernel needs besides the SPIR-V version that all GLSL compiles to.
std::vector<std::string> needs(const std::string& extension, const std::string& text) {
  const Reflected kernel(
      glsl("#extension GL_EXT_shader_explicit_arithmetic_types : require\n"
           "#extension " +
           extension + " : enable\n" + text));
  auto capabilities = kernel.variant().capabilities;
  EXPECT_EQ(std::erase(capabilities, "spirv-1.5"), 1);
  return capabilities;
}

TEST(Capabilities, FollowTheSpirvVersion) {
  for (int minor = 0; minor <= 6; ++minor) {
    std::vector<std::string> expected;
    if (minor > 3) expected.push_back("spirv-1." + std::to_string(minor));
    EXPECT_EQ(Reflected(empty_kernel({}, minor)).variant().capabilities, expected);
  }
}

TEST(Capabilities, DeclaredOnesAreSortedAndCommonOnesLeftOut) {
  const Reflected kernel(empty_kernel({.capabilities = R"(
    OpCapability Int64
    OpCapability Matrix
    OpCapability ImageQuery
    OpCapability VariablePointers
    OpCapability VariablePointersStorageBuffer
    OpCapability Tessellation
    OpCapability Float16)"}));
  EXPECT_THAT(kernel.variant().capabilities,
              ElementsAre("float16", "int64", "spirv-capability-Tessellation",
                          "variable-buffer-pointers", "variable-pointers"));
}

TEST(Capabilities, NarrowStorageAndPackedDotProducts) {
  EXPECT_THAT(needs("GL_EXT_integer_dot_product", R"(
    layout(binding = 0) buffer B { int word; int8_t small; };
    layout(push_constant) uniform P { uint16_t half_word; };
    void main() { word = dotPacked4x8EXT(word, word); })"),
              testing::IsSupersetOf({"packed-dot", "storage8", "push16"}));
}

TEST(Capabilities, NarrowStorageIsNeededEvenWhereItIsNotDeclared) {
  const auto in = [](const std::string& storage, const std::string& numbers) {
    return Reflected(empty_kernel({.capabilities = "OpCapability Int8 OpCapability Int16",
                                   .decorations = R"(
      OpDecorate %Block Block
      OpMemberDecorate %Block 0 Offset 0
      OpMemberDecorate %Block 1 Offset 2 )" + numbers,
                                   .declarations = fmt::format(R"(
      %short = OpTypeInt 16 0
      %byte = OpTypeInt 8 0
      %Block = OpTypeStruct %short %byte
      %pointer = OpTypePointer {0} %Block
      %block = OpVariable %pointer {0})",
                                                               storage)}))
        .variant()
        .capabilities;
  };
  const std::string bound = "OpDecorate %block DescriptorSet 0 OpDecorate %block Binding 0";
  EXPECT_THAT(in("StorageBuffer", bound), ElementsAre("int16", "int8", "storage16", "storage8"));
  EXPECT_THAT(in("Uniform", bound), ElementsAre("int16", "int8", "uniform16", "uniform8"));
  EXPECT_THAT(in("PushConstant", ""), ElementsAre("int16", "int8", "push16", "push8"));
}

TEST(Capabilities, ScalarLayoutOnlyWhereOtherRulesFail) {
  const auto with = [](const std::string& block) {
    return needs("GL_EXT_scalar_block_layout", block + "void main() { float x = v[1].x; }");
  };
  EXPECT_THAT(with("layout(binding = 0, scalar) buffer B { vec3 v[]; };"),
              ElementsAre("scalar-layout"));
  EXPECT_THAT(with("layout(binding = 0, scalar) buffer B { vec4 v[]; };"), IsEmpty());
  EXPECT_THAT(with("layout(binding = 0, std430) uniform B { vec2 v[2]; };"), IsEmpty());
}

TEST(Capabilities, WorkgroupInitialiser) {
  const auto with = [](const std::string& declaration) {
    return needs("GL_EXT_null_initializer", declaration + "void main() { s = 1; }");
  };
  EXPECT_THAT(with("shared uint s = {};"), ElementsAre("zeroed-workgroup-memory"));
  EXPECT_THAT(with("shared uint s;"), IsEmpty());
}

TEST(Capabilities, SubgroupOperationsOnExtendedTypes) {
  const auto on = [](const std::string& type) {
    return needs("GL_KHR_shader_subgroup_vote", R"(
      #extension GL_EXT_shader_subgroup_extended_types_int8 : require
      #extension GL_EXT_shader_subgroup_extended_types_int64 : require
      #extension GL_EXT_shader_subgroup_extended_types_float16 : require
      void main() { subgroupAllEqual()" + type + "(gl_LocalInvocationIndex)); }");
  };
  EXPECT_THAT(on("uint"), ElementsAre("subgroup-basic", "subgroup-vote"));
  EXPECT_THAT(on("double"), Not(Contains("subgroup-extended-types")));
  for (const char* type : {"int8_t", "uint64_t", "f16vec2"}) {
    EXPECT_THAT(on(type), Contains("subgroup-extended-types")) << type;
  }
}

/// What a call needs of atomics, given `stored` in a buffer, `held` in a workgroup and `image`.
std::vector<std::string> atomics_of(const std::string& type, const std::string& call) {
  auto names =
      needs("GL_EXT_shader_atomic_float2", R"(
    #extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_int64 : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 1, r32f) uniform image2D image;
    layout(binding = 0) buffer B { )" + type + " stored; }; shared " +
                                               type + " held; void main() { " + call + "; }");
  std::erase_if(names, [](const std::string& name) { return !name.contains("atomic"); });
  return names;
}

TEST(Capabilities, EachFloatAtomicNeedsItsOwnAlone) {
  const auto operations =
      std::to_array<std::pair<std::string, std::string>>({{"Exchange", "atomics"},
                                                          {"Add", "atomic-add"},
                                                          {"Min", "atomic-min-max"},
                                                          {"Max", "atomic-min-max"}});
  const auto expect = [](const std::string& type, const std::string& call,
                         const std::string& name) {
    EXPECT_THAT(atomics_of(type, call), ElementsAre(name));
    EXPECT_THAT(capability::all, Contains(name));
  };
  for (const auto& [verb, suffix] : operations) {
    expect("float", fmt::format("imageAtomic{}(image, ivec2(0), 1.0)", verb),
           "texture-float32-" + suffix);
    for (const int width : {16, 32, 64}) {
      const std::string type = fmt::format("float{}_t", width);
      const std::string name = fmt::format("float{}-{}", width, suffix);
      expect(type, fmt::format("atomic{}(stored, {}(1))", verb, type), name);
      expect(type, fmt::format("atomic{}(held, {}(1))", verb, type), "workgroup-" + name);
    }
  }
}

TEST(Capabilities, AtomicsGoByTypeOperationAndMemory) {
  const auto of = atomics_of;
  EXPECT_THAT(of("uint", "atomicAdd(stored, 1)"), IsEmpty());
  EXPECT_THAT(of("float", "atomicLoad(held, gl_ScopeWorkgroup, 0, 0)"),
              ElementsAre("workgroup-float32-atomics"));
  EXPECT_THAT(of("double", "atomicStore(stored, 1.0LF, gl_ScopeWorkgroup, 0, 0)"),
              ElementsAre("float64-atomics"));
  EXPECT_THAT(of("float", "imageAtomicAdd(image, ivec2(0), atomicAdd(stored, 1))"),
              ElementsAre("float32-atomic-add", "texture-float32-atomic-add"));
  EXPECT_THAT(of("int64_t", "atomicMax(held, 1L)"), ElementsAre("workgroup-int64-atomics"));
  EXPECT_THAT(of("int64_t", "atomicMax(held, atomicOr(stored, 1L))"),
              ElementsAre("int64-atomics", "workgroup-int64-atomics"));
}

TEST(Capabilities, EachClockHasItsOwn) {
  EXPECT_THAT(needs("GL_ARB_shader_clock", "void main() { clock2x32ARB(); }"),
              ElementsAre("subgroup-clock"));
  EXPECT_THAT(needs("GL_EXT_shader_realtime_clock", "void main() { clockRealtime2x32EXT(); }"),
              ElementsAre("shader-clock"));
}

TEST(Capabilities, FloatControlsGoByWidth) {
  const auto with = [](std::initializer_list<std::pair<std::string, int>> modes) {
    EmptyKernel kernel;
    for (const auto& [mode, width] : modes) {
      kernel.capabilities += "OpCapability " + mode + "\n";
      kernel.modes += "\nOpExecutionMode %main " + mode + " " + std::to_string(width);
    }
    auto names = Reflected(empty_kernel(kernel, 4)).variant().capabilities;
    std::erase(names, "spirv-1.4");
    for (const std::string& name : names) EXPECT_THAT(capability::all, Contains(name));
    return names;
  };
  EXPECT_THAT(
      with({{"DenormPreserve", 16}, {"RoundingModeRTE", 32}, {"SignedZeroInfNanPreserve", 64}}),
      ElementsAre("denorm-preserve16", "inf-nan-preserve64", "round-even32"));
  EXPECT_THAT(with({{"DenormPreserve", 16}, {"DenormFlushToZero", 32}}),
              ElementsAre("denorm-flush32", "denorm-preserve16", "mixed-denorms32"));
  EXPECT_THAT(with({{"RoundingModeRTZ", 16}, {"RoundingModeRTE", 64}}),
              ElementsAre("mixed-rounding", "round-even64", "round-zero16"));
}

TEST(Addresses, CountOnlyWhenTheCodeHandlesOne) {
  const std::string head = R"(
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Cell { uint value; };
    layout(push_constant) uniform P { Cell cell; uint number; };
    void store() { cell.value = number; })";
  const Reflected user(glsl(head + "void main() { store(); }"));
  EXPECT_TRUE(user->uses_addresses);
  EXPECT_THAT(user.variant().capabilities, Contains("buffer-address"));
  EXPECT_FALSE(Reflected(glsl(head + "void main() { uint n = number; }"))->uses_addresses);
}

}  // namespace
}  // namespace halyard::compiler
