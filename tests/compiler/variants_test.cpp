#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Each variant as "name: capability capability", without the SPIR-V version.
std::vector<std::string> variants_of(const EntryPoint& entry) {
  std::vector<std::string> lines;
  for (const Variant& variant : entry.variants) {
    std::string& line = lines.emplace_back(variant.name + ":");
    for (const std::string& name : variant.capabilities) {
      if (!name.starts_with("spirv-1.")) line += " " + name;
    }
  }
  return lines;
}

std::vector<std::string> variants_of(const Source& source) {
  return variants_of(Reflected(source).entries().at(0));
}

Source with_include(const std::string& body) {
  return glsl(R"(
    #include <halyard/packed.glsl>
    #include "halyard/packed.glsl"
    layout(set = 3, binding = 5) buffer A { uint a; };
    layout(set = 4, binding = 6) buffer B { uint b; ivec4 v; };
    void main() {)" +
              body + "}");
}

constexpr const char* kDotAndPack = "a = pack4xI8Clamp(v * dot4I8Packed(a, b));";

/// Two entry points, of which only "dots" has the code given, which may use %word and %bytes.
Source two_kernels(const std::string& declarations, const std::string& code, int minor = 3) {
  return assembly("OpCapability Shader\nOpCapability DotProduct\n" + declarations + R"(
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %dots "dots"
    OpEntryPoint GLCompute %idle "idle"
    OpExecutionMode %dots LocalSize 1 1 1
    OpExecutionMode %idle LocalSize 1 1 1
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %word = OpConstant %uint 7
    )" +
                      (code.contains("%bytes") ? R"(
    %byte = OpTypeInt 8 0
    %byte4 = OpTypeVector %byte 4
    %bytes = OpConstantNull %byte4)"
                                               : "") +
                      R"(
    %dots = OpFunction %void None %function
    %1 = OpLabel
    )" + code + R"(
    OpReturn
    OpFunctionEnd
    %idle = OpFunction %void None %function
    %2 = OpLabel
    OpReturn
    OpFunctionEnd)",
                  minor);
}

TEST(Variants, FollowFromASecondCompilationWithoutSubgroups) {
  const std::string start = R"(
    #ifndef HALYARD_NO_SUBGROUPS
    #extension GL_KHR_shader_subgroup_basic : require
    #define SIZE gl_SubgroupSize
    #else
    #define SIZE )";
  const std::string end = R"(
    #endif
    layout(binding = 0) buffer A { uint a, b; };
    layout(binding = 1) buffer C { uint c; };
    void main() { a = b + SIZE; })";
  EXPECT_THAT(variants_of(glsl(start + "1" + end)),
              ElementsAre("default: subgroup-basic", "default+no-subgroups:"));
  expect_refused(glsl(start + "c" + end), ErrorCode::invalid_shader,
                 {"kernel.comp", "HALYARD_NO_SUBGROUPS changes its bindings"});
}

TEST(Variants, IncludingCostsNothingUntilItIsUsed) {
  EXPECT_THAT(variants_of(with_include("a = b;")), ElementsAre("default:"));
  EXPECT_THAT(Reflected(with_include("")).packed().dependencies, testing::IsEmpty());
}

TEST(Variants, DotProductsGetAPortableOne) {
  for (const std::string call : {"dot4I8Packed", "dot4U8Packed"}) {
    const Reflected kernel(with_include("a = " + call + "(a, b);"));
    ASSERT_THAT(variants_of(kernel.entries()[0]),
                ElementsAre("native-dot: packed-dot", "portable-dot:"));
    EXPECT_THAT(disassembly(kernel->variants[0]), HasSubstr("SPV_KHR_integer_dot_product"));
    EXPECT_THAT(disassembly(kernel->variants[1]),
                AllOf(Not(HasSubstr("SPV_KHR_integer_dot_product")), Not(HasSubstr("Dot")),
                      HasSubstr("OpBitField")));
  }
}

TEST(Variants, PackingAndUnpackingGetOneWithShifts) {
  for (const char* code :
       {"a = pack4xI8(v);", "a = pack4xU8(v);", "a = pack4xI8Clamp(v);", "a = pack4xU8Clamp(v);",
        "v = unpack4xI8(a);", "v = ivec4(unpack4xU8(a));"}) {
    const Reflected kernel(with_include(code));
    ASSERT_THAT(variants_of(kernel.entries()[0]), ElementsAre("bitcast-pack: int8", "shift-pack:"))
        << code;
    EXPECT_THAT(disassembly(kernel->variants[1]), Not(HasSubstr("OpTypeInt 8")));
  }
}

TEST(Variants, ADeviceThatLacksOneThingLosesOnlyThat) {
  EXPECT_THAT(
      variants_of(with_include(kDotAndPack)),
      ElementsAre("native-dot+bitcast-pack: int8 packed-dot", "native-dot+shift-pack: packed-dot",
                  "portable-dot+bitcast-pack: int8", "portable-dot+shift-pack:"));
}

TEST(Variants, BytesUsedForOtherEndsAreStillNeeded) {
  for (const char* code : {"a = pack4xI8(v) + uint(uint8_t(a) * uint8_t(b));",
                           "u8vec4 kept = u8vec4(v); a = pack32(kept);", "a = unpack8(b).y;"}) {
    EXPECT_THAT(variants_of(with_include(code)), ElementsAre("default: int8")) << code;
  }
}

TEST(Variants, ADotProductOfUnpackedBytesCanDoWithoutBoth) {
  EXPECT_THAT(variants_of(with_include("a = dotEXT(unpack8(a), unpack8(b));")),
              ElementsAre("native-dot: int8 packed-dot", "portable-dot+bitcast-pack: int8",
                          "portable-dot+shift-pack:"));
}

TEST(Variants, NoneListsAnUnusedBindingInItsInterface) {
  const Reflected kernel(glsl(R"(
    #include <halyard/packed.glsl>
    layout(set = 4, binding = 6) buffer B { uint a; uint b; ivec4 v; };
    layout(set = 5, binding = 40) uniform Spare { int spare; };
    void main() {)" + std::string(kDotAndPack) +
                              "}"));
  EXPECT_EQ(kernel->bindings.back().access, Access::none);
  EXPECT_GT(kernel->variants.size(), 1);
  for (const Variant& variant : kernel->variants) {
    const std::string text = disassembly(variant);
    const std::size_t start = text.find("OpEntryPoint");
    const std::string line = text.substr(start, text.find('\n', start) - start);
    // The function, and the one buffer that it uses.
    EXPECT_EQ(std::ranges::count(line, '%'), 2) << line;
    EXPECT_EQ(words_of(variant).at(variant.binding_sites.back().set_word), 5);
    EXPECT_EQ(words_of(variant).at(variant.binding_sites.back().binding_word), 40);
  }
}

TEST(Variants, EachHasItsOwnBindingSites) {
  const Reflected kernel(with_include(kDotAndPack));
  for (const Variant& variant : kernel->variants) {
    const auto words = words_of(variant);
    ASSERT_EQ(variant.binding_sites.size(), 2);
    for (const BindingSite& site : variant.binding_sites) {
      EXPECT_EQ(words.at(site.set_word), 3 + site.index) << variant.name;
      EXPECT_EQ(words.at(site.binding_word), 5 + site.index) << variant.name;
    }
  }
}

TEST(Variants, AreReproducible) {
  EXPECT_EQ(Reflected(with_include(kDotAndPack)).packed().bytes,
            Reflected(with_include(kDotAndPack)).packed().bytes);
}

TEST(Variants, AnEntryPointWithoutDotProductsDoesNotNeedThem) {
  // From SPIR-V 1.6 on, they need no extension.
  for (const int minor : {0, 6}) {
    const Reflected module(
        two_kernels(std::string("OpCapability DotProductInput4x8BitPacked\n") +
                        (minor < 6 ? "OpExtension \"SPV_KHR_integer_dot_product\"" : ""),
                    "%3 = OpUDotAccSat %uint %word %word %word PackedVectorFormat4x8Bit", minor));
    EXPECT_THAT(variants_of(module.entries()[0]),
                ElementsAre("native-dot: packed-dot", "portable-dot:"));
    EXPECT_THAT(variants_of(module.entries()[1]), ElementsAre("default:"));
  }
}

TEST(Variants, DotProductsThatAreOnlyDeclaredAreNotNeeded) {
  EXPECT_THAT(variants_of(two_kernels("", "", 6)), ElementsAre("default:"));
}

TEST(Variants, BytesThatTheDotProductCapabilityImpliesStayDeclared) {
  EXPECT_THAT(variants_of(two_kernels("OpCapability DotProductInput4x8Bit",
                                      "%3 = OpUDot %uint %bytes %bytes", 6)),
              ElementsAre("native-dot: int8 packed-dot", "portable-dot: int8"));
}

TEST(Variants, NoneLeavesASaturatingSumThatMayOverflowToTheDevice) {
  const auto native_code = [](const std::string& vector) {
    return disassembly(Reflected(glsl(R"(#extension GL_EXT_integer_dot_product : require
      #extension GL_EXT_shader_explicit_arithmetic_types : require
      layout(binding = 0) buffer B { int x; };
      void main() { )" + vector +
                                      " v = " + vector + "(x); x = dotAccSatEXT(v, v, x); }"))
                           .variant());
  };
  EXPECT_THAT(native_code("i8vec4"), testing::HasSubstr("OpSDotAccSat"));
  EXPECT_THAT(native_code("ivec2"), testing::Not(testing::HasSubstr("OpSDotAccSat")));
}

}  // namespace
}  // namespace halyard::compiler
