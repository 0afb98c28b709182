#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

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
    OpCapability Geometry
    OpCapability Float16)"}));
  EXPECT_THAT(kernel.variant().capabilities,
              ElementsAre("float16", "int64", "spirv-capability-Geometry", "variable-pointers"));
}

TEST(Capabilities, NarrowStorageAndPackedDotProducts) {
  EXPECT_THAT(needs("GL_EXT_integer_dot_product", R"(
    layout(binding = 0) buffer B { int word; int8_t small; };
    layout(push_constant) uniform P { uint16_t half_word; };
    void main() { word = dotPacked4x8EXT(word, word); })"),
              testing::IsSupersetOf({"packed-dot", "storage8", "push16"}));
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
