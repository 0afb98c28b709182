#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;
using enum Access;
using enum BindingKind;

template <class T>
std::vector<T> each(const Reflected& kernel, T BindingInfo::* field) {
  std::vector<T> values;
  values.reserve(kernel->bindings.size());
  for (const BindingInfo& binding : kernel->bindings) values.push_back(binding.*field);
  return values;
}

TEST(Bindings, AreInSetAndBindingOrderWithAllTheirNames) {
  const Reflected kernel(glsl(R"(
    layout(set = 9, binding = 0) buffer Out { float values[]; } result;
    layout(set = 0, binding = 40) uniform Params { float scale; vec3 shift; };
    layout(set = 0, binding = 3) readonly buffer In { float x[]; };
    void main() { result.values[0] = x[0] * scale; })"));
  EXPECT_THAT(
      kernel->bindings,
      ElementsAre(BindingInfo{{"x", "In"}, storage_buffer, read, 0, 3, 0},
                  BindingInfo{{"Params"}, uniform_buffer, read, 0, 40, 28},
                  BindingInfo{{"result", "values", "Out"}, storage_buffer, write, 9, 0, 0}));
}

TEST(Bindings, AccessFollowsQualifiersOnTheBlockOrOnAllMembers) {
  const Reflected kernel(glsl(R"(
    layout(binding = 0) readonly buffer A { uint a; };
    layout(binding = 1) writeonly buffer B { uint b; };
    layout(binding = 2) buffer C { readonly uint c; readonly uint c2; };
    layout(binding = 3) buffer D { writeonly uint d; writeonly uint d2; };
    layout(binding = 4) buffer E { readonly uint e; writeonly uint e2; };
    void main() { b = a; d = c; e2 = e; })"));
  EXPECT_THAT(each(kernel, &BindingInfo::access),
              ElementsAre(read, write, read, write, read_write));
}

TEST(Bindings, UseIsWhatTheCallTreeMentions) {
  const Reflected kernel(glsl(R"(
    layout(binding = 0) buffer Unused { uint unused; };
    layout(binding = 1) uniform UnusedUniform { uint unused_uniform; };
    layout(binding = 2) buffer Uncalled { uint uncalled; };
    layout(binding = 3) writeonly buffer Deep { uint deep; };
    layout(binding = 4) readonly writeonly buffer Measured { uint measured[]; };
    void never() { uncalled = 1; }
    void inner() { deep = measured.length(); }
    void outer() { inner(); }
    void main() { outer(); })"));
  EXPECT_THAT(each(kernel, &BindingInfo::access), ElementsAre(none, none, none, write, read));
}

TEST(Bindings, AliasesMerge) {
  const Reflected kernel(glsl(R"(
    layout(binding = 0) readonly buffer Words { uint count; uint words[]; };
    layout(binding = 0) writeonly buffer Vectors { uvec4 first; uvec4 vectors[]; };
    layout(binding = 1) readonly buffer Small { uint small; };
    layout(binding = 1) buffer Unused { uint large[100]; };
    void main() { vectors[0].x = words[small]; })"));
  EXPECT_THAT(each(kernel, &BindingInfo::access), ElementsAre(read_write, read));
  EXPECT_THAT(each(kernel, &BindingInfo::min_size), ElementsAre(16, 4));
  EXPECT_THAT(kernel->bindings[0].names, UnorderedElementsAre("Words", "Vectors"));
  EXPECT_EQ(kernel.variant().binding_sites.size(), 4);
}

constexpr const char* kEveryKindOnOneNumber = R"(
  layout(binding = 0, r32f) uniform image2D u;
  layout(binding = 0) uniform sampler s;
  layout(binding = 0) uniform texture2D t;
  layout(binding = 0) uniform B { vec2 at; } b;
  layout(binding = 0) buffer Floats { float x; } floats;
  layout(binding = 0) buffer Words { uint x; } words;)";

TEST(Bindings, OfDifferentKindsMayShareANumber) {
  const Reflected kernel(glsl(std::string(kEveryKindOnOneNumber) + R"(void main() {
    imageStore(u, ivec2(words.x), textureLod(sampler2D(t, s), b.at, floats.x)); })"));
  EXPECT_THAT(
      each(kernel, &BindingInfo::kind),
      ElementsAre(storage_buffer, uniform_buffer, sampled_texture, sampler, storage_texture));
  EXPECT_THAT(each(kernel, &BindingInfo::binding), testing::Each(0));
  EXPECT_THAT(kernel->bindings[0].names, testing::IsSupersetOf({"floats", "words"}));
  EXPECT_THAT(kernel->sampler_pairs, ElementsAre(SamplerPair{2, 3}));
}

TEST(Bindings, ThatAreUnusedAddNothingBesideAnotherOfTheirNumber) {
  const Reflected kernel(
      glsl(std::string(kEveryKindOnOneNumber) + "void main() { words.x = uint(b.at.x); }"));
  EXPECT_THAT(each(kernel, &BindingInfo::kind), ElementsAre(storage_buffer, uniform_buffer));
  EXPECT_THAT(kernel->bindings[0].names,
              UnorderedElementsAre("floats", "Floats", "words", "Words", "x"));
  EXPECT_EQ(Reflected(glsl(std::string(kEveryKindOnOneNumber) + "void main() {}"))->bindings.size(),
            1);
}

TEST(Bindings, ReadOnlyAndWritableBuffersOnOneNumberAreTwoInHlslAlone) {
  const auto accesses_in = [](const std::string& language) {
    const Reflected kernel(empty_kernel({.decorations = "OpSource " + language + R"( 600
      OpDecorate %Out Block
      OpMemberDecorate %Out 0 Offset 0
      OpDecorate %In Block
      OpMemberDecorate %In 0 Offset 0
      OpMemberDecorate %In 0 NonWritable
      OpDecorate %u0 DescriptorSet 0
      OpDecorate %u0 Binding 0
      OpDecorate %t0 DescriptorSet 0
      OpDecorate %t0 Binding 0)",
                                         .declarations = R"(
      %zero = OpConstant %uint 0
      %Out = OpTypeStruct %uint
      %In = OpTypeStruct %uint
      %to_out = OpTypePointer StorageBuffer %Out
      %to_in = OpTypePointer StorageBuffer %In
      %to_uint = OpTypePointer StorageBuffer %uint
      %u0 = OpVariable %to_out StorageBuffer
      %t0 = OpVariable %to_in StorageBuffer)",
                                         .code = R"(
      %from = OpAccessChain %to_uint %t0 %zero
      %to = OpAccessChain %to_uint %u0 %zero
      OpCopyMemory %to %from)"}));
    return each(kernel, &BindingInfo::access);
  };
  EXPECT_THAT(accesses_in("HLSL"), ElementsAre(read, write));
  EXPECT_THAT(accesses_in("Slang"), ElementsAre(read, write));
  EXPECT_THAT(accesses_in("GLSL"), ElementsAre(read_write));
}

TEST(Bindings, WritingAtTheSitesRenumbersThem) {
  const Reflected before(glsl(R"(
    layout(set = 1, binding = 5) buffer A { uint a; };
    layout(set = 1, binding = 5) buffer Alias { float alias; };
    layout(set = 2, binding = 6) buffer B { uint b; };
    layout(set = 3, binding = 7) buffer Unused { uint unused; };
    void main() { a = b; alias = 0; })"));
  auto words = before.words();
  for (const BindingSite& site : before.variant().binding_sites) {
    words.at(site.set_word) = 0;
    words.at(site.binding_word) = 12 - site.index;
  }
  const Reflected after(
      Source{"k.spv", std::string(reinterpret_cast<const char*>(words.data()), 4 * words.size())});
  EXPECT_THAT(each(after, &BindingInfo::set), ElementsAre(0, 0, 0));
  EXPECT_THAT(each(after, &BindingInfo::binding), ElementsAre(10, 11, 12));
  EXPECT_EQ(after->bindings[2].names, before->bindings[0].names);
}

TEST(Bindings, MinSizeEndsAtTheLastFixedByte) {
  const Reflected kernel(glsl(R"(
    layout(constant_id = 0) const int N = 100;
    struct Pair { vec3 position; float mass; vec2 pad; };
    layout(binding = 0) buffer A { uint count; vec4 items[]; };
    layout(binding = 1) buffer B { uint head; float specialised[N]; };
    layout(binding = 2) buffer C { Pair pairs[3]; };
    layout(binding = 3) uniform D { float padded[4]; };
    layout(binding = 4) buffer E { mat2x3 by_columns; };
    layout(binding = 5, row_major) buffer F { mat2x3 by_rows; };
    layout(binding = 6) buffer G { vec4 huge[1 << 26][8]; };
    void main() {})"));
  EXPECT_THAT(each(kernel, &BindingInfo::min_size),
              ElementsAre(16, 4, 2 * 32 + 24, 3 * 16 + 4, 16 + 12, 2 * 8 + 8, 1ULL << 33));
}

TEST(Bindings, ListTheirScalars) {
  using enum ScalarType;
  const Reflected kernel(glsl(R"(
    struct Particle { vec3 position; uint id; };
    layout(binding = 0) buffer A { int count; Particle particles[]; };
    layout(binding = 1, row_major) uniform B { mat2x3 by_rows; bool flags[2]; };
    layout(binding = 2) buffer C { double numbers[]; };
    layout(binding = 2) buffer D { uint words[]; };
    void main() { numbers[0] = words[2]; })"));
  EXPECT_THAT(kernel->bindings[0].block.fields,
              ElementsAre(BlockField{int32, 0}, BlockField{float32, 16, {{16, 0}, {4, 3}}},
                          BlockField{uint32, 28, {{16, 0}}}));
  EXPECT_THAT(
      kernel->bindings[1].block.fields,
      ElementsAre(BlockField{float32, 0, {{16, 3}, {4, 2}}}, BlockField{uint32, 48, {{16, 2}}}));
  EXPECT_THAT(kernel->bindings[2].block.fields,
              ElementsAre(BlockField{float64, 0, {{8, 0}}}, BlockField{uint32, 0, {{4, 0}}}));
}

TEST(Bindings, AreReinterpretedOnlyIfTheirOwnValuesAreTreatedAsBits) {
  const Reflected kernel(glsl(R"(
    layout(binding = 0) buffer A { uint cast_on_load[]; };
    layout(binding = 1) buffer B { uint summed[]; };
    layout(binding = 2) buffer C { uvec2 unpacked[]; };
    layout(binding = 3) buffer D { uint counts[]; };
    layout(binding = 4) buffer E { int converted[]; };
    float decode(uint bits) { return uintBitsToFloat(bits); }
    void main() {
      const uint i = gl_GlobalInvocationID.x >> 1;
      const uvec2 pair = unpacked[i];
      const float sum = decode(cast_on_load[i]) + unpackHalf2x16(pair.y).x;
      atomicCompSwap(summed[i], 0, floatBitsToUint(sum));
      counts[i] = uint(converted[i]) + 1;
    })"));
  std::vector<bool> found;
  for (const BindingInfo& binding : kernel->bindings) found.push_back(binding.block.reinterpreted);
  EXPECT_THAT(found, ElementsAre(true, true, false, false, false));
  EXPECT_TRUE(kernel->bindings[2].block.packed);
  EXPECT_FALSE(kernel->bindings[3].block.packed);
}

TEST(Bindings, OtherKindsAreRefusedByName) {
  const auto refused = [](const std::string& declaration, std::string_view kind) {
    expect_refused(glsl("layout(set = 1, binding = 2" + declaration + "; void main() {}"),
                   ErrorCode::unsupported, {"kernel.comp", "'thing' (set 1, binding 2)", kind});
  };
  refused(") uniform samplerBuffer thing", "is a texel buffer");
  refused(") uniform sampler1DArray thing", "is a 1D array texture");
  refused(", rgba8) uniform image2DMS thing", "is a multisampled storage texture");
}

}  // namespace
}  // namespace halyard::compiler
