// What packed code declares of its bindings, which is what Vulkan judges it by.
#include <regex>
#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string code_of(const Source& source) { return disassembly(Reflected(source).variant()); }

TEST(Declarations, AGraphicsStageThatWritesNothingSaysSo) {
  const std::string head = R"(
    layout(binding = 0) buffer B { float x; } data;
    layout(binding = 1, r32f) uniform image2D images[2];
    layout(binding = 2) uniform U { float y; } settings;
    void main() { float sum = data.x + imageLoad(images[1], ivec2(0)).x + settings.y;)";
  for (const char* ending : {".vert", ".frag"}) {
    EXPECT_THAT(code_of(glsl(head + "}", ending)),
                AllOf(HasSubstr("%data NonWritable"), HasSubstr("%images NonWritable"),
                      Not(HasSubstr("%settings NonWritable"))));
    EXPECT_THAT(code_of(glsl(head + "data.x = sum; }", ending)), Not(HasSubstr("NonWritable")));
  }
  EXPECT_THAT(code_of(glsl(head + "}")), Not(HasSubstr("NonWritable")));
}

TEST(Declarations, ATextureOfNoStatedFormatSaysWhatIsNotDoneToIt) {
  EXPECT_THAT(code_of(glsl(R"(#extension GL_EXT_shader_image_load_formatted : require
    layout(binding = 0) uniform image2D from;
    layout(binding = 1) uniform image2D to;
    void main() { imageStore(to, ivec2(0), imageLoad(from, ivec2(0))); })")),
              AllOf(HasSubstr("%from NonWritable"), HasSubstr("%to NonReadable"),
                    Not(HasSubstr("%from NonReadable")), Not(HasSubstr("%to NonWritable"))));
}

TEST(Declarations, TheBufferWhoseLengthIsTakenAtANonUniformIndexIsNonUniform) {
  const std::string code = code_of(glsl(R"(#extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) buffer List { float items[]; } lists[];
    layout(binding = 1) buffer Length { int found; };
    void main() { found = lists[nonuniformEXT(gl_LocalInvocationIndex)].items.length(); })"));
  std::smatch pointer;
  ASSERT_TRUE(std::regex_search(code, pointer, std::regex(R"(OpArrayLength %\w+ (%\w+))")));
  EXPECT_THAT(code, AllOf(HasSubstr("OpDecorate " + pointer.str(1) + " NonUniform"),
                          HasSubstr("StorageBufferArrayNonUniformIndexing")));
}

TEST(Declarations, AStageThatReadsWhatAnotherWritesGetsAModuleOfItsOwn) {
  const Reflected both(assembly(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %step "step" %state
    OpEntryPoint Vertex %show "show" %state
    OpExecutionMode %step LocalSize 1 1 1
    OpName %state "state"
    OpName %step "step"
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %state DescriptorSet 3
    OpDecorate %state Binding 7
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %zero = OpConstant %uint 0
    %Block = OpTypeStruct %uint
    %to_block = OpTypePointer StorageBuffer %Block
    %to_uint = OpTypePointer StorageBuffer %uint
    %state = OpVariable %to_block StorageBuffer
    %step = OpFunction %void None %function
    %1 = OpLabel
    %2 = OpAccessChain %to_uint %state %zero
    OpStore %2 %zero
    OpReturn
    OpFunctionEnd
    %show = OpFunction %void None %function
    %3 = OpLabel
    %4 = OpAccessChain %to_uint %state %zero
    %5 = OpLoad %uint %4
    OpReturn
    OpFunctionEnd)",
                                5));
  const Variant& step = both.entries().at(0).variants.at(0);
  const Variant& show = both.entries().at(1).variants.at(0);
  EXPECT_THAT(disassembly(step), AllOf(HasSubstr("OpStore"), Not(HasSubstr("NonWritable"))));
  EXPECT_THAT(disassembly(show), AllOf(HasSubstr("%state NonWritable"), Not(HasSubstr("OpStore"))));
  EXPECT_THAT(show.capabilities, testing::ElementsAre("spirv-1.5"));
  for (const Variant& variant : {step, show, both.entries()[0].timed_variants.at(0)}) {
    const BindingSite& site = variant.binding_sites.at(0);
    EXPECT_EQ(words_of(variant).at(site.set_word), 3);
    EXPECT_EQ(words_of(variant).at(site.binding_word), 7);
  }
}

}  // namespace
}  // namespace halyard::compiler
