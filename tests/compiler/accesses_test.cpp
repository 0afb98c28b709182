#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using enum Access;

std::vector<Access> accesses_of(const Source& source, std::size_t entry = 0) {
  const Reflected module(source);
  std::vector<Access> accesses;
  for (const BindingInfo& binding : module.entries().at(entry).bindings) {
    accesses.push_back(binding.access);
  }
  return accesses;
}

/// A kernel with three buffers of one float, to which %a, %b and %c point.
struct Pointers {
  std::string code{};
  std::string functions{};
  std::string annotations{};  ///< Entry points, if any, then decorations.
};

Source kernel_with(const Pointers& kernel) {
  return assembly(R"(
    OpCapability Shader
    OpCapability VariablePointers
    %glsl = OpExtInstImport "GLSL.std.450"
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    )" + kernel.annotations +
                  R"(
    OpDecorate %size BuiltIn WorkgroupSize
    OpDecorate %Block Block
    OpMemberDecorate %Block 0 Offset 0
    OpDecorate %A DescriptorSet 0
    OpDecorate %B DescriptorSet 0
    OpDecorate %C DescriptorSet 0
    OpDecorate %A Binding 0
    OpDecorate %B Binding 1
    OpDecorate %C Binding 2
    %void = OpTypeVoid
    %bool = OpTypeBool
    %uint = OpTypeInt 32 0
    %uint3 = OpTypeVector %uint 3
    %float = OpTypeFloat 32
    %Block = OpTypeStruct %float
    %to_block = OpTypePointer StorageBuffer %Block
    %pointer = OpTypePointer StorageBuffer %float
    %to_pointer = OpTypePointer Private %pointer
    %function = OpTypeFunction %void
    %of_pointers = OpTypeFunction %void %pointer %pointer
    %to_same = OpTypeFunction %pointer %pointer
    %true = OpConstantTrue %bool
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %half = OpConstant %float 0.5
    %size = OpConstantComposite %uint3 %one %one %one
    %A = OpVariable %to_block StorageBuffer
    %B = OpVariable %to_block StorageBuffer
    %C = OpVariable %to_block StorageBuffer
    %kept = OpVariable %to_pointer Private
    %main = OpFunction %void None %function
    %start = OpLabel
    %a = OpAccessChain %pointer %A %zero
    %b = OpInBoundsAccessChain %pointer %B %zero
    %c = OpAccessChain %pointer %C %zero
    )" + kernel.code +
                  "\nOpReturn\nOpFunctionEnd\n" + kernel.functions);
}

TEST(Accesses, ComeFromTheCodeWithoutQualifiers) {
  EXPECT_THAT(accesses_of(glsl(R"(
    struct Item { uvec4 parts[2]; };
    layout(binding = 0) buffer A { Item a[]; };
    layout(binding = 1) buffer B { Item b[]; };
    layout(binding = 2) buffer C { uint c; };
    layout(binding = 3) buffer D { uint d; };
    void give(out uint value) { value = 1; }
    void main() { b[c].parts[1].y = a[0].parts[c].x; c += 1; give(d); })")),
              ElementsAre(read, write, read_write, write));
}

TEST(Accesses, LengthAloneIsAReadAndAddsNothingToAWrite) {
  EXPECT_THAT(accesses_of(glsl(R"(
    layout(binding = 0) buffer A { uint a[]; };
    layout(binding = 1) buffer B { uint b[]; };
    void main() { b[b.length() - 1] = a.length(); })")),
              ElementsAre(read, write));
}

TEST(Accesses, Atomics) {
  EXPECT_THAT(accesses_of(glsl(R"(
    #extension GL_KHR_memory_scope_semantics : require
    layout(binding = 0) buffer A { uint a; };
    layout(binding = 1) buffer B { uint b; };
    layout(binding = 2) buffer C { uint c; };
    layout(binding = 3) buffer D { uint d; };
    void main() {
      atomicStore(b, atomicLoad(a, gl_ScopeDevice, 0, 0), gl_ScopeDevice, 0, 0);
      atomicMax(c, 1);
      atomicCompSwap(d, 1, 2);
    })")),
              ElementsAre(read, write, read_write, read_write));
}

TEST(Accesses, CooperativeMatrices) {
  EXPECT_THAT(accesses_of(glsl(R"(
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer A { float a[]; };
    layout(binding = 1) buffer B { float b[]; };
    void main() {
      coopmat<float, gl_ScopeSubgroup, 16, 16, gl_MatrixUseAccumulator> m;
      coopMatLoad(m, a, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
      coopMatStore(m, b, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
    })")),
              ElementsAre(read, write));
}

TEST(Accesses, AliasesMerge) {
  EXPECT_THAT(accesses_of(glsl(R"(
    layout(binding = 0) buffer A { uint a; };
    layout(binding = 0) buffer AliasOfA { float alias_of_a; };
    layout(binding = 1) buffer B { uint b; };
    layout(binding = 1) buffer AliasOfB { float alias_of_b; };
    void main() { alias_of_b = a + alias_of_a + b; })")),
              ElementsAre(read, read_write));
}

TEST(Accesses, MemoryCopiesAndOutPointers) {
  EXPECT_THAT(accesses_of(kernel_with({R"(
    OpCopyMemory %b %a
    %1 = OpExtInst %float %glsl Modf %half %c)"})),
              ElementsAre(read, write, write));
}

TEST(Accesses, FollowCopiesChoicesAndLoops) {
  EXPECT_THAT(accesses_of(kernel_with({R"(
    %copy = OpCopyObject %pointer %a
    OpBranch %loop
    %loop = OpLabel
    %either = OpPhi %pointer %copy %start %next %loop
    %next = OpSelect %pointer %true %either %b
    OpStore %either %half
    OpLoopMerge %done %loop None
    OpBranchConditional %true %done %loop
    %done = OpLabel
    %1 = OpLoad %float %c)"})),
              ElementsAre(write, write, read));
}

TEST(Accesses, FollowFunctionParameters) {
  EXPECT_THAT(accesses_of(kernel_with({.code = R"(
    %1 = OpFunctionCall %void %move %a %b
    %2 = OpFunctionCall %void %move %b %c)",
                                       .functions = R"(
    %move = OpFunction %void None %of_pointers
    %from = OpFunctionParameter %pointer
    %to = OpFunctionParameter %pointer
    %3 = OpLabel
    OpCopyMemory %to %from
    OpReturn
    OpFunctionEnd)"})),
              ElementsAre(read, read_write, write));
}

TEST(Accesses, APointerThatEscapesFallsBackOnDecorations) {
  EXPECT_THAT(accesses_of(kernel_with({.code = R"(
    OpStore %kept %a
    OpStore %kept %b
    OpStore %kept %c)",
                                       .annotations = R"(
    OpDecorate %A NonWritable
    OpDecorate %B NonReadable)"})),
              ElementsAre(read, write, read_write));
  EXPECT_THAT(accesses_of(kernel_with({.code = R"(
    %1 = OpFunctionCall %pointer %same %a
    OpStore %1 %half)",
                                       .functions = R"(
    %same = OpFunction %pointer None %to_same
    %given = OpFunctionParameter %pointer
    %2 = OpLabel
    OpReturnValue %given
    OpFunctionEnd)"})),
              ElementsAre(read_write, read, read));
}

TEST(Accesses, TheCodeOutweighsADecorationThatItBreaks) {
  EXPECT_THAT(accesses_of(kernel_with(
                  {.code = "%1 = OpLoad %float %a", .annotations = "OpDecorate %A NonReadable"})),
              ElementsAre(read, read, read));
}

TEST(Accesses, AreThoseOfEachEntryPoint) {
  const Source source = kernel_with({.code = "OpCopyMemory %b %a",
                                     .functions = R"(
    %back = OpFunction %void None %function
    %1 = OpLabel
    OpCopyMemory %A %B
    OpReturn
    OpFunctionEnd)",
                                     .annotations = "OpEntryPoint GLCompute %back \"back\""});
  EXPECT_THAT(accesses_of(source, 0), ElementsAre(read, write, read));
  EXPECT_THAT(accesses_of(source, 1), ElementsAre(write, read));
}

}  // namespace
}  // namespace halyard::compiler
