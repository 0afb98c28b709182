// Shaders run with only the features that they ask for, as the validation layer confirms.
#include "halyard/compiler.hpp"
#include "vulkan/through_shim.hpp"

namespace halyard::test {
namespace {

Bundle packed(const std::string& file, const std::string& text) {
  return must(Bundle::from_bytes(
      must(compiler::pack({.sources = {{file, "#version 460\n" + text}}})).bytes));
}

class Features : public ThroughShim {
 protected:
  void open_without(std::vector<std::string> disable) {
    close();
    device_ = must(open({.name = "vulkan", .disable = std::move(disable)}));
  }
};

TEST_F(Features, AtomicsInTexturesAreApartFromThoseInBuffers) {
  const Bundle bundle = packed("sums.comp", R"(#extension GL_EXT_shader_atomic_float : require
    #extension GL_EXT_shader_atomic_float2 : require
    layout(local_size_x = 4) in;
    layout(binding = 0, r32f) uniform image2D sums;
    void main() {
      imageAtomicAdd(sums, ivec2(0, 0), 1.5);
      imageAtomicMax(sums, ivec2(1, 0), float(gl_LocalInvocationIndex));
      imageAtomicExchange(sums, ivec2(2, 0), 7.0);
    })");
  open_without({"texture-float32-atomic-add"});
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle}), unsupported,
               "texture-float32-atomic-add");

  open_without({"float32-atomics", "float32-atomic-add", "float32-atomic-min-max"});
  for (const std::string& name : bundle.entry_points()[0].variants[0].capabilities) {
    if (!device_.info().has(name)) GTEST_SKIP() << "the device lacks " << name;
  }
  const Texture sums = must(device_.create_texture(
      {.format = Format::r32float, .size = {3, 1}, .usage = TextureUsage::storage}));
  const Buffer seen = zeroed("seen", 12);
  Graph graph;
  graph.dispatch(must(device_.create_kernel({.bundle = bundle})), {.bind = {sums}});
  graph.copy(sums, seen);
  run(graph);
  EXPECT_SAME(words_in(seen), (std::array{6.0F, 3.0F, 7.0F}));
}

TEST_F(Features, StagesThatOnlyReadNeedNoStores) {
  open_without({"vertex-stores", "fragment-stores"});
  const std::string head = R"(
    layout(binding = 0) buffer B { vec4 stored; };
    layout(binding = 1, r32f) uniform image2D image;
    vec4 seen() { return stored + imageLoad(image, ivec2(0)); })";
  EXPECT_OK(device_.create_render_pipeline(
      {.vertex = {packed("reads.vert", head + "void main() { gl_Position = seen(); }")},
       .fragment = {packed("reads.frag",
                           head + "layout(location = 0) out vec4 c; void main() { c = seen(); }")},
       .targets = {{Format::rgba8unorm}}}));
}

TEST_F(Features, PlainAtomicsWorkWithoutTheMemoryModelsDeviceScope) {
  open_without({"memory-model-device-scope"});
  EXPECT_OK(device_.create_kernel(
      {.bundle =
           packed("count.comp",
                  "layout(binding = 0) buffer B { uint n; }; void main() { atomicAdd(n, 1); }")}));
}

TEST_F(Features, WorkgroupMemoryIsCountedWithItsPadding) {
  open_without({});
  const Bundle bundle = packed("points.comp", R"(layout(constant_id = 0) const uint count = 1;
    shared vec3 points[count];
    void main() { points[gl_LocalInvocationIndex] = vec3(1); })");
  const std::uint32_t most = limits().max_workgroup_memory / 16;
  EXPECT_OK(device_.create_kernel({.bundle = bundle, .constants = {{"count", most}}}));
  EXPECT_ERROR(device_.create_kernel({.bundle = bundle, .constants = {{"count", most + 1}}}),
               limit_exceeded, "count", 16 * (most + 1), "max_workgroup_memory");
}

}  // namespace
}  // namespace halyard::test
