#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using enum Access;
using enum BindingKind;

TEST(Textures, DeclarationsGiveTheKindAndTheShape) {
  using enum Dimension;
  constexpr Numeric kSigned = Numeric::signed_integer, kUnsigned = Numeric::unsigned_integer;
  const std::vector<std::pair<std::string, BindingInfo>> cases{
      {"sampler t", {.kind = sampler}},
      {"sampler t[3]", {.kind = sampler, .array_size = 3}},
      {"sampler2D t[1]", {.kind = combined_texture, .array_size = 1}},
      {"isampler1D t", {.kind = combined_texture, .dimension = d1, .numeric = kSigned}},
      {"samplerCubeArray t", {.kind = combined_texture, .dimension = cube_array}},
      {"utexture3D t", {.kind = sampled_texture, .dimension = d3, .numeric = kUnsigned}},
      {"textureCube t", {.kind = sampled_texture, .dimension = cube}},
      {"texture2DMSArray t",
       {.kind = sampled_texture, .dimension = d2_array, .multisampled = true}},
      {"writeonly image2D t", {.kind = storage_texture}},
      {"layout(rgba16f) image2D t", {.kind = storage_texture, .format = Format::rgba16float}},
      {"layout(rg8i) iimage2D t",
       {.kind = storage_texture, .numeric = kSigned, .format = Format::rg8sint}},
  };
  for (auto [declaration, expected] : cases) {
    const Reflected kernel(glsl("layout(binding = 0) uniform " + declaration + "; void main() {}"));
    expected.names = {"t"};
    EXPECT_THAT(kernel->bindings, ElementsAre(expected)) << declaration;
  }
}

TEST(Textures, StorageAccessIsWhatTheCodeDoes) {
  const Reflected kernel(glsl(R"(
    layout(binding = 0, r32ui) uniform uimage2D loaded;
    layout(binding = 1, r32ui) uniform uimage2D stored[2];
    layout(binding = 2, r32ui) uniform uimage2D counted;
    layout(binding = 3, r32ui) uniform uimage2D measured;
    void main() {
      imageStore(stored[1], imageSize(measured), imageLoad(loaded, ivec2(0)));
      imageAtomicAdd(counted, ivec2(0), 1);
    })"));
  std::vector<Access> accesses;
  for (const BindingInfo& binding : kernel->bindings) accesses.push_back(binding.access);
  EXPECT_THAT(accesses, ElementsAre(read, write, read_write, read));
}

constexpr const char* kSeparate = R"(
  layout(binding = 0) uniform texture2D first;
  layout(binding = 1) uniform texture2D second;
  layout(binding = 2) uniform sampler nearest;
  layout(binding = 3) uniform sampler linear;
  layout(location = 0) out vec4 colour;
  vec4 look(texture2D t, sampler s) { return texture(sampler2D(t, s), vec2(0)); }
  float test(texture2D t, sampler s) { return texture(sampler2DShadow(t, s), vec3(0)); }
)";

TEST(Textures, CallersOfOneFunctionKeepTheirOwnPairs) {
  const Reflected shader(glsl(std::string(kSeparate) + R"(
    void main() { colour = look(second, nearest) + look(first, linear) + look(first, linear); })",
                              ".frag"));
  EXPECT_THAT(shader->sampler_pairs, ElementsAre(SamplerPair{0, 3}, SamplerPair{1, 2}));
}

TEST(Textures, ComparingMarksTheTextureAndItsSampler) {
  const Reflected shader(
      glsl(std::string(kSeparate) +
               "void main() { colour = look(first, linear) * test(first, nearest); }",
           ".frag"));
  std::vector<bool> compares;
  for (const BindingInfo& binding : shader->bindings) compares.push_back(binding.compares);
  EXPECT_THAT(compares, ElementsAre(true, false, true, false));
}

TEST(Textures, ASamplerCannotBothCompareAndNot) {
  expect_refused(glsl(std::string(kSeparate) +
                          "void main() { colour = look(first, linear) * test(second, linear); }",
                      ".frag"),
                 ErrorCode::invalid_shader, {"'linear'", "with and without comparing"});
}

TEST(Textures, AliasesMustAgreeIfBothAreUsed) {
  const std::string head = R"(
    layout(binding = 0) uniform sampler2D plane;
    layout(binding = 0) uniform sampler3D volume;
    layout(binding = 1) buffer B { int width; };)";
  const Reflected kernel(glsl(head + "void main() { width = textureSize(volume, 0).x; }"));
  EXPECT_EQ(kernel->bindings[0].dimension, Dimension::d3);
  expect_refused(
      glsl(head + "void main() { width = textureSize(volume, 0).x + textureSize(plane, 0).x; }"),
      ErrorCode::invalid_shader, {"set 0, binding 0", "declarations of different types"});
}

TEST(Textures, OnlyAVariableIndexNeedsACapability) {
  const auto needs = [](const std::string& index) {
    return Reflected(glsl(R"(
      layout(binding = 0) uniform sampler2D all[4];
      layout(binding = 1) buffer B { int i; };
      void main() { i = textureSize(all[)" +
                          index + "], 0).x; }"))
        .variant()
        .capabilities;
  };
  EXPECT_THAT(needs("2"), testing::Not(testing::Contains("texture-array-indexing")));
  EXPECT_THAT(needs("i"), testing::Contains("texture-array-indexing"));
}

}  // namespace
}  // namespace halyard::compiler
