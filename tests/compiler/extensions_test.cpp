#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

Source declaring(const std::string& extension) {
  return empty_kernel({.capabilities = "OpExtension \"" + extension + "\""});
}

TEST(Extensions, ThoseInVulkanNeedNothing) {
  for (const char* name : {"SPV_KHR_storage_buffer_storage_class", "SPV_KHR_16bit_storage"}) {
    EXPECT_THAT(Reflected(declaring(name)).variant().capabilities, IsEmpty()) << name;
  }
}

TEST(Extensions, OthersAreRequiredByName) {
  for (const std::string name :
       {"SPV_KHR_subgroup_uniform_control_flow", "SPV_AMD_gcn_shader", "SPV_ACME_unheard_of"}) {
    EXPECT_THAT(Reflected(declaring(name)).variant().capabilities,
                ElementsAre("spirv-extension-" + name));
  }
  const Reflected kernel(glsl(R"(
    #extension GL_EXT_maximal_reconvergence : require
    void main() [[maximally_reconverges]] {})"));
  EXPECT_THAT(kernel.variant().capabilities,
              Contains("spirv-extension-SPV_KHR_maximal_reconvergence"));
}

TEST(Extensions, OneThatComesWithACapabilityNeedsItEvenIfUnused) {
  EXPECT_THAT(Reflected(declaring("SPV_KHR_shader_clock")).variant().capabilities,
              ElementsAre("shader-clock"));
}

TEST(Extensions, TheOldNameForBufferAddressesIsReplaced) {
  const Reflected kernel(declaring("SPV_EXT_physical_storage_buffer"));
  EXPECT_THAT(kernel.variant().capabilities, IsEmpty());
  EXPECT_THAT(disassembly(kernel.variant()), HasSubstr("\"SPV_KHR_physical_storage_buffer\""));
}

TEST(Extensions, HlslReflectionIsRemoved) {
  const Reflected kernel(empty_kernel({.capabilities = R"(
                                         OpExtension "SPV_GOOGLE_hlsl_functionality1"
                                         OpExtension "SPV_GOOGLE_user_type")",
                                       .decorations = R"(
                                         OpDecorateString %v UserTypeGOOGLE "counter")",
                                       .declarations = R"(
                                         %pointer = OpTypePointer Private %uint
                                         %v = OpVariable %pointer Private)"}));
  EXPECT_THAT(kernel.variant().capabilities, IsEmpty());
  EXPECT_THAT(disassembly(kernel.variant()), Not(HasSubstr("GOOGLE")));
}

TEST(Extensions, NonSemanticInstructionsAreRemoved) {
  const Reflected kernel(glsl(R"(
    #extension GL_EXT_debug_printf : require
    layout(binding = 0) buffer A { uint a; };
    void main() { debugPrintfEXT("%u", a); a = 1; })"));
  const std::vector<Variant>& variants = kernel->variants;
  ASSERT_EQ(variants.size(), 2U);
  EXPECT_TRUE(variants[0].prints);
  EXPECT_FALSE(variants[1].prints);
  EXPECT_THAT(variants[1].capabilities, ElementsAre("spirv-1.5"));
  for (const Variant& variant : variants) {
    EXPECT_THAT(disassembly(variant), AllOf(Not(HasSubstr("NonSemantic")), HasSubstr("OpStore")));
  }
}

}  // namespace
}  // namespace halyard::compiler
