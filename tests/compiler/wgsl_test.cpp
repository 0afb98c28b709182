#include "support/wgsl.hpp"

#include <gmock/gmock.h>
#include <spirv-tools/libspirv.hpp>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

class Wgsl : public testing::Test {
 protected:
  void SetUp() override { SKIP_WITHOUT_NAGA(); }
};

PackDesc wgsl(const std::string& text, WgslOptions options = {}) {
  return {.sources = {{"kernel.wgsl", text}}, .wgsl = std::move(options)};
}

std::string listing(const PackDesc& desc) {
  std::string text;
  EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Disassemble(Reflected(desc).words(), &text));
  return text;
}

std::size_t count(const std::string& text, std::string_view word) {
  std::size_t found = 0;
  for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) ++found;
  return found;
}

constexpr const char* kBindings = R"(
  struct Scale { offset: u32, factor: f32 }
  struct Tail { count: u32, items: array<vec4f> }
  var<immediate> push: Scale;
  @group(0) @binding(0) var<storage> input1: array<f32>;
  @group(0) @binding(1) var<uniform> spare: Scale;
  @group(0) @binding(2) var<storage> unread: array<u32>;
  @group(2) @binding(0) var<storage, read_write> output: Tail;
)";

TEST_F(Wgsl, KeepsNamesAndUnusedDeclarationsWithOrWithoutOverrides) {
  for (const char* size : {"const size = 4;", "override size = 4;"}) {
    const Reflected kernel(wgsl(std::string(kBindings) + size + R"(
      @compute @workgroup_size(size) fn main() { output.items[0].x += input1[0]; })"));
    ASSERT_EQ(kernel.entries().size(), 1);
    EXPECT_EQ(kernel->name, "kernel");
    EXPECT_EQ(kernel->group_size[0].fixed, 4);
    using enum BindingKind;
    EXPECT_THAT(
        kernel->bindings,
        ElementsAre(BindingInfo{{"input1"}, storage_buffer, Access::read, 0, 0, 4},
                    BindingInfo{{"spare"}, uniform_buffer, Access::none, 0, 1, 8},
                    BindingInfo{{"unread"}, storage_buffer, Access::none, 0, 2, 4},
                    BindingInfo{{"output", "Tail"}, storage_buffer, Access::read_write, 2, 0, 32}));
    EXPECT_THAT(kernel->push_members, ElementsAre(PushMember{"offset", ScalarType::uint32, {0}},
                                                  PushMember{"factor", ScalarType::float32, {4}}));
  }
}

TEST_F(Wgsl, FixesOverridesByNameOrId) {
  const std::string text = R"(
    override x: u32;
    @id(7) override y = 2u;
    @id(8) override z = 3u;
    @compute @workgroup_size(x, y, z) fn main() {})";
  const Reflected kernel(wgsl(text, {.overrides = {{"x", 4}, {"y", 5}, {"8", 6}}}));
  EXPECT_THAT(kernel->group_size, ElementsAre(Size{4}, Size{5}, Size{6}));
  EXPECT_TRUE(kernel->constants.empty());

  expect_refused(wgsl(text), ErrorCode::invalid_shader, {"kernel.wgsl:2:5: ", "'x'"});
  expect_refused(wgsl(text, {.overrides = {{"w", 1}}}), ErrorCode::not_found, {"override 'w'"});
  expect_refused(wgsl(text, {.overrides = {{"y", 1}, {"7", 1}}}), ErrorCode::invalid_argument,
                 {"'y' is given twice"});
  expect_refused({.sources = {glsl("void main() {}")}, .wgsl = {.overrides = {{"x", 1}}}},
                 ErrorCode::invalid_argument, {"no WGSL source"});
}

TEST_F(Wgsl, AnEntryPointThatLacksAnOverrideHasNoCodeAndAWarning) {
  const PackDesc desc = wgsl(R"(override x: u32;
    @compute @workgroup_size(1) fn plain() {}
    @compute @workgroup_size(x) fn sized() {})");
  const Reflected module(desc);
  EXPECT_EQ(module.entries().at(0).variants.size(), 1);
  EXPECT_TRUE(module.entries().at(1).variants.empty());
  EXPECT_THAT(module.entries()[1].overrides,
              ElementsAre(OverrideInfo{.name = "x", .type = ScalarType::uint32, .missing = true}));
  EXPECT_THAT(to_string(module.packed().warnings.at(0)),
              HasSubstr("kernel.wgsl:1:1: entry point 'sized'"));

  PackDesc chosen = desc;
  chosen.sources[0].entry_points = {{"sized"}};
  std::vector<Diagnostic> diagnostics;
  EXPECT_FALSE(pack(chosen, diagnostics));
  ASSERT_EQ(diagnostics.size(), 1);
  EXPECT_EQ(diagnostics[0].level, Diagnostic::Level::error);
  chosen.sources[0].entry_points[0].overrides = {{"x", 9}};
  EXPECT_EQ(Reflected(chosen)->group_size[0].fixed, 9);
}

TEST_F(Wgsl, BuffersAreCoherentOnlyIfABarrierOrdersThem) {
  const auto with = [](const std::string& barrier) {
    return listing(wgsl(R"(@group(0) @binding(0) var<storage, read_write> pair: array<u32, 2>;
      @compute @workgroup_size(2) fn main() { pair[0] = 1; )" +
                        barrier + "(); pair[1] = pair[0]; }"));
  };
  EXPECT_THAT(with("storageBarrier"), HasSubstr("Coherent"));
  EXPECT_THAT(with("workgroupBarrier"), Not(HasSubstr("Coherent")));
}

TEST_F(Wgsl, BoundsChecksCanBeSwitchedOff) {
  const std::string text = R"(
    @group(0) @binding(0) var<storage, read_write> items: array<u32>;
    @compute @workgroup_size(1) fn main() { items[items[0]] = 1; })";
  EXPECT_THAT(listing(wgsl(text)), HasSubstr("OpArrayLength"));
  EXPECT_THAT(listing(wgsl(text, {.bounds_checks = false})), Not(HasSubstr("OpArrayLength")));
}

TEST_F(Wgsl, SwitchingOffZeroingLeavesTheShadersOwnStoresAndBarriers) {
  const std::string text = R"(
    var<workgroup> tile: array<u32, 4>;
    var<workgroup> flag: u32;
    @compute @workgroup_size(4) fn main(@builtin(local_invocation_index) i: u32) {
      if i == 0 { tile = array<u32, 4>(); }
      workgroupBarrier();
      flag = tile[i];
    })";
  const std::string zeroed = listing(wgsl(text));
  EXPECT_EQ(count(zeroed, "OpStore"), 4);
  EXPECT_EQ(count(zeroed, "OpControlBarrier"), 2);
  const std::string bare = listing(wgsl(text, {.zero_workgroup_memory = false}));
  EXPECT_EQ(count(bare, "OpStore"), 2);
  EXPECT_EQ(count(bare, "OpControlBarrier"), 1);
}

TEST_F(Wgsl, NeedsOnlyTheSixteenBitStorageThatItUses) {
  const auto needs = [](const std::string& space) {
    return Reflected(wgsl("enable f16; struct Pair { half: vec2h } " + space + R"( from_: Pair;
      @group(0) @binding(1) var<storage, read_write> to: f32;
      @compute @workgroup_size(1) fn main() { to = f32(from_.half.x); })"))
        .variant()
        .capabilities;
  };
  EXPECT_THAT(needs("var<workgroup>"), ElementsAre("float16", "spirv-1.4"));
  EXPECT_THAT(needs("@group(0) @binding(0) var<storage>"),
              ElementsAre("float16", "spirv-1.4", "storage16"));
  EXPECT_THAT(needs("@group(0) @binding(0) var<uniform>"), testing::Contains("uniform16"));
}

TEST_F(Wgsl, DoesNotFlipY) {
  EXPECT_THAT(
      listing(wgsl("@vertex fn main() -> @builtin(position) vec4f { return vec4f(0, 1, 0, 1); }")),
      Not(HasSubstr("OpFNegate")));
}

TEST_F(Wgsl, OutputDependsOnNeitherFolderNorComments) {
  const std::string text = "@compute @workgroup_size(1) fn main() { var x = 1; x++; }";
  const PackDesc elsewhere{.sources = {{"a/b/kernel.wgsl", "\xEF\xBB\xBF// Note\r\n\n" + text}}};
  EXPECT_EQ(Reflected(wgsl(text)).packed().bytes, Reflected(elsewhere).packed().bytes);
}

TEST_F(Wgsl, ErrorsStartWithFileAndLine) {
  const auto message = [](const std::string& text) {
    const auto packed = pack({.sources = {{"my shaders/-a $b.wgsl", text}}});
    return packed ? "" : packed.error().message;
  };
  EXPECT_THAT(message("\nfn f() { g(); }"), testing::StartsWith("my shaders/-a $b.wgsl:2:10: no"));
  const std::string invalid = message("override a = 1;\n\nfn f() -> u32 { return vec2u(); }");
  EXPECT_THAT(invalid, testing::StartsWith("my shaders/-a $b.wgsl:3:24: "));
  EXPECT_THAT(invalid, Not(HasSubstr("\x1B")));
  EXPECT_THAT(message("override a = 1;"), HasSubstr("it has no entry point"));
}

TEST_F(Wgsl, SubgroupsMayBeEnabledAnywhereInAList) {
  for (const std::string directive :
       {"enable subgroups;", "enable /* \u00E9 /* ; */ */ subgroups // ,\n;",
        "enable\n  subgroups ,\n;", "enable subgroups, f16;", "enable f16, subgroups;",
        "enable f16, subgroups, f16; // \u00E9\nenable subgroups;"}) {
    const std::string text = directive + R"(
      @group(0) @binding(0) var<storage, read_write> sum: u32;
      @compute @workgroup_size(1) fn main() { sum = subgroupAdd(sum); })";
    EXPECT_THAT(Reflected(wgsl(text)).variant().capabilities,
                testing::Contains("subgroup-arithmetic"))
        << directive;
  }
  expect_refused(wgsl("enable\nsubgroups;\nfn f() { subgroups(); }"), ErrorCode::invalid_shader,
                 {"kernel.wgsl:3:10: "});
}

TEST_F(Wgsl, ADeepExpressionDoesNotOverflowTheStack) {
  const Reflected kernel(wgsl(R"(@group(0) @binding(0) var<storage, read_write> word: u32;
    @compute @workgroup_size(1) fn main() { word = )" +
                              std::string(30'000, '~') + "word; }"));
  EXPECT_EQ(kernel->bindings[0].access, Access::read_write);
}

constexpr const char* kTextured = R"(
  struct Vertex { @builtin(position) position: vec4f, @location(1) uv: vec2f }
  @group(0) @binding(0) var spare: texture_3d<u32>;
  @group(0) @binding(1) var shadow: texture_depth_2d;
  @group(0) @binding(2) var nearer: sampler_comparison;
  @group(1) @binding(0) var marks: texture_storage_2d<rgba8unorm, write>;
  @vertex fn corner(@location(3) at: vec2f) -> Vertex { return Vertex(vec4f(at, 0, 1), at); }
  @fragment fn shade(in: Vertex) -> @location(0) vec4f {
    textureStore(marks, vec2i(), vec4f());
    return vec4f(textureSampleCompare(shadow, nearer, in.uv, depth));
  }
)";

TEST_F(Wgsl, ReflectsTexturesAndVaryingsWithOrWithoutOverrides) {
  using enum BindingKind;
  for (const char* depth : {"const depth = 0.5;", "override depth = 0.5;"}) {
    const Reflected module(wgsl(std::string(kTextured) + depth));
    ASSERT_EQ(module.entries().size(), 2);
    const EntryPoint& corner = module.entries()[0];
    const EntryPoint& shade = module.entries()[1];
    EXPECT_THAT(corner.inputs, ElementsAre(Varying{"at", 3, ScalarType::float32, 2}));
    EXPECT_THAT(corner.outputs, ElementsAre(Varying{"uv", 1, ScalarType::float32, 2}));
    EXPECT_EQ(shade.inputs, corner.outputs);
    EXPECT_THAT(shade.bindings, ElementsAre(BindingInfo{.names = {"spare"},
                                                        .kind = sampled_texture,
                                                        .dimension = Dimension::d3,
                                                        .numeric = Numeric::unsigned_integer},
                                            BindingInfo{.names = {"shadow"},
                                                        .kind = sampled_texture,
                                                        .access = Access::read,
                                                        .binding = 1,
                                                        .compares = true},
                                            BindingInfo{.names = {"nearer"},
                                                        .kind = sampler,
                                                        .access = Access::read,
                                                        .binding = 2,
                                                        .compares = true},
                                            BindingInfo{.names = {"marks"},
                                                        .kind = storage_texture,
                                                        .access = Access::write,
                                                        .set = 1,
                                                        .format = Format::rgba8unorm}));
    EXPECT_THAT(shade.sampler_pairs, ElementsAre(SamplerPair{1, 2}));
  }
}

TEST_F(Wgsl, VertexShadersKeepYUpAndDrawPointsOfOnePixel) {
  const PackDesc desc = wgsl(std::string(kTextured) + "const depth = 0.5;");
  EXPECT_TRUE(Reflected(desc)->writes_point_size);
  EXPECT_THAT(listing(desc), Not(HasSubstr("OpFNegate")));
}

TEST_F(Wgsl, AConstantTableMayHaveThousandsOfElements) {
  std::string code = "@group(0) @binding(0) var<storage, read_write> x: u32; const table = array(";
  for (int value = 1; value <= 4096; ++value) code += std::to_string(value) + "u, ";
  code += "); @compute @workgroup_size(1) fn main() { x = table[x]; }";
  EXPECT_THAT(listing(wgsl(code)), HasSubstr("%uint_4095 %uint_4096"));
}

TEST_F(Wgsl, IsCheckedWithoutValuesForItsOverrides) {
  std::vector<Diagnostic> diagnostics;
  const auto entry_points = check_wgsl({"kernel.wgsl", R"(
    override size: u32;
    @group(1) @binding(2) var<storage, read_write> named: u32;
    @group(0) @binding(0) var<storage> unnamed: u32;
    @compute @workgroup_size(size) fn run() { _ = named; })"},
                                       {}, diagnostics);
  ASSERT_TRUE(entry_points) << entry_points.error().message;
  ASSERT_EQ(entry_points->size(), 1U);
  EXPECT_THAT(entry_points->front().resources,
              ElementsAre(testing::FieldsAre("named", 1, 2, Access::read_write, false, false)));
}

TEST_F(Wgsl, ACheckRefusesABarredCapability) {
  const Source source{"kernel.wgsl", "enable f16;\nvar<private> half: f16;"};
  std::vector<Diagnostic> diagnostics;
  EXPECT_TRUE(check_wgsl(source, {}, diagnostics));
  EXPECT_FALSE(check_wgsl(source, std::array<std::string_view, 1>{"float16"}, diagnostics));
  ASSERT_EQ(diagnostics.size(), 1U);
  EXPECT_THAT(diagnostics[0].message, HasSubstr("`f16` extension"));
}

}  // namespace
}  // namespace halyard::compiler
