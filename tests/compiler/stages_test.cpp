#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsSupersetOf;

TEST(Stages, ShareANameInOneBundle) {
  const Source vertex = glsl("void main() {}", ".vert");
  const Reflected both(PackDesc{.sources = {vertex, glsl("void main() {}", ".frag")}});
  ASSERT_EQ(both.entries().size(), 2);
  EXPECT_EQ(both.entries()[0].name, "kernel");
  EXPECT_EQ(both.entries()[1].name, "kernel");
  EXPECT_EQ(both.entries()[1].stage, Stage::fragment);

  const Source twin{"other/kernel.vert", "#version 450\nvoid main() {}"};
  expect_refused(PackDesc{.sources = {vertex, twin}}, ErrorCode::invalid_argument,
                 {"already an entry point called 'kernel'"});
}

TEST(Stages, APayloadsNameChoosesAmongThem) {
  PackDesc desc{.sources = {glsl("void main() {}", ".vert"), glsl("void main() {}", ".frag")},
                .payloads = {{.source = {"kernel.frag.metal", "text"}, .format = "msl"}}};
  const Reflected both(desc);
  EXPECT_EQ(both.entries()[0].variants[0].format, "spirv");
  EXPECT_EQ(both.entries()[1].variants[0].format, "msl");

  desc.payloads[0].source.path = "kernel.metal";
  expect_refused(desc, ErrorCode::invalid_argument, {"several stages", "kernel.vert.metal"});
}

TEST(Stages, WritingToMemoryNeedsTheStagesCapability) {
  const std::string head = "layout(binding = 0) buffer B { float b; };";
  const std::string store = head + "void main() { b = 1; }";
  EXPECT_THAT(Reflected(glsl(store, ".vert")).variant().capabilities, Contains("vertex-stores"));
  EXPECT_THAT(Reflected(glsl(store, ".frag")).variant().capabilities, Contains("fragment-stores"));
  EXPECT_THAT(
      Reflected(glsl(head + "void main() { gl_FragDepth = b; }", ".frag")).variant().capabilities,
      testing::Not(Contains("fragment-stores")));
}

TEST(Stages, SoDoesWritingThroughAnAddress) {
  const auto needs =
      [](const std::string& body) {
        return Reflected(glsl(R"(#extension GL_EXT_buffer_reference : require
      layout(buffer_reference) buffer Cell { uint value; };
      layout(push_constant) uniform P { Cell cell; };
      void main() { )" + body + "; }",
                              ".vert"))
            .variant()
            .capabilities;
      };
  EXPECT_THAT(needs("cell.value = 1"), Contains("vertex-stores"));
  EXPECT_THAT(needs("atomicAdd(cell.value, 1)"), Contains("vertex-stores"));
  EXPECT_THAT(needs("gl_Position = vec4(cell.value)"), testing::Not(Contains("vertex-stores")));
}

TEST(Stages, InterpolationFunctionsAndNarrowInputsHaveTheirOwnCapabilities) {
  const Reflected shader(glsl(R"(#extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(location = 0) in float wide;
    layout(location = 1) in float16_t narrow;
    void main() { gl_FragDepth = interpolateAtCentroid(wide) + float(narrow); })",
                              ".frag"));
  EXPECT_THAT(shader.variant().capabilities,
              IsSupersetOf({"input-output16", "interpolation-functions", "sample-shading"}));
}

TEST(Stages, SubgroupOperationsNeedTheStagesCapability) {
  const auto needs = [](const std::string& body, const std::string& ending) {
    std::string head = "#extension GL_KHR_shader_subgroup_basic : require\n";
    if (ending == ".task") head += "#extension GL_EXT_mesh_shader : require\n";
    head += "layout(binding = 0) buffer B { uint b; };";
    return Reflected(glsl(head + "void main() {" + body + "}", ending)).variant().capabilities;
  };
  const std::string elect = "if (subgroupElect()) b = 1;";
  EXPECT_THAT(needs(elect, ".vert"), Contains("vertex-subgroups"));
  EXPECT_THAT(needs(elect, ".frag"), Contains("fragment-subgroups"));
  EXPECT_THAT(needs(elect + "EmitMeshTasksEXT(1, 1, 1);", ".task"), Contains("mesh-subgroups"));
  const auto none = testing::Not(Contains(testing::EndsWith("-subgroups")));
  EXPECT_THAT(needs(elect, ".comp"), none);
  EXPECT_THAT(needs("b = 1;", ".vert"), none);
}

TEST(Stages, AMeshShaderGivesItsSizesAndOneVertexsOutputs) {
  const Reflected shader(glsl(R"(#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 8) in;
    layout(triangles, max_vertices = 6, max_primitives = 2) out;
    layout(location = 0) out vec3 normal[];
    layout(location = 1) perprimitiveEXT out uint material[];
    void main() { SetMeshOutputsEXT(0, 0); gl_MeshVerticesEXT[1].gl_Position = vec4(0); })",
                              ".mesh"));
  EXPECT_EQ(shader->stage, Stage::mesh);
  EXPECT_EQ(shader->group_size[0].fixed, 8);
  EXPECT_EQ(shader->max_vertices, 6);
  EXPECT_EQ(shader->max_primitives, 2);
  EXPECT_FALSE(shader->writes_point_size);
  EXPECT_THAT(shader->outputs, ElementsAre(Varying{"normal", 0, ScalarType::float32, 3},
                                           Varying{"material", 1, ScalarType::uint32, 1}));
  EXPECT_THAT(shader.variant().capabilities, Contains("mesh-shader"));
}

TEST(Stages, ATaskShaderNeedsBothCapabilities) {
  const Reflected shader(glsl(R"(#extension GL_EXT_mesh_shader : require
    layout(local_size_x = 4) in;
    taskPayloadSharedEXT uint first;
    void main() { first = 1; EmitMeshTasksEXT(1, 1, 1); })",
                              ".task"));
  EXPECT_EQ(shader->stage, Stage::task);
  EXPECT_EQ(shader->group_size[0].fixed, 4);
  EXPECT_THAT(shader.variant().capabilities, IsSupersetOf({"mesh-shader", "task-shader"}));
}

}  // namespace
}  // namespace halyard::compiler
