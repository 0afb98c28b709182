#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using enum ScalarType;

Source vertex(const std::string& text) { return glsl(text, ".vert"); }

TEST(VertexInputs, AreListedByLocationWithoutBuiltIns) {
  const Reflected shader(vertex(R"(
    layout(location = 3, component = 2) in ivec2 high;
    layout(location = 3) in int low;
    layout(location = 1) in uint unused;
    layout(location = 0) in vec3 position;
    layout(location = 0) out vec4 colour;
    void main() { colour = vec4(position, low + high.x + gl_VertexIndex); })"));
  EXPECT_THAT(shader->inputs,
              ElementsAre(Varying{"position", 0, float32, 3}, Varying{"unused", 1, uint32, 1},
                          Varying{"low", 3, int32, 1}, Varying{"high", 3, int32, 2, 2}));
}

TEST(VertexInputs, MatricesAndArraysTakeSeveralLocations) {
  const Reflected shader(vertex(R"(
    layout(location = 2) in mat2x3 model;
    layout(location = 4) in dvec3 wide[2];
    void main() { gl_Position = vec4(model[1], wide[1].x); })"));
  EXPECT_THAT(shader->inputs,
              ElementsAre(Varying{"model[0]", 2, float32, 3}, Varying{"model[1]", 3, float32, 3},
                          Varying{"wide[0]", 4, float64, 3}, Varying{"wide[1]", 6, float64, 3}));
}

TEST(Varyings, BlocksAreListedByMemberOnBothSides) {
  const std::string block = " Surface { vec3 normal; flat uvec2 ids[2]; } surface;";
  const std::vector<Varying> members{{"surface.normal", 4, float32, 3},
                                     {"surface.ids[0]", 5, uint32, 2},
                                     {"surface.ids[1]", 6, uint32, 2}};
  const Reflected first(glsl("layout(location = 4) out" + block + "void main() {}", ".vert"));
  EXPECT_EQ(first->outputs, members);
  const Reflected second(glsl("layout(location = 4) in" + block + "void main() {}", ".frag"));
  EXPECT_EQ(second->inputs, members);
}

TEST(Varyings, FragmentOutputsAreTheTargetsWithoutDepth) {
  const Reflected shader(glsl(R"(
    layout(location = 2) out ivec2 id;
    layout(location = 0) out vec4 colour;
    void main() { colour = gl_FragCoord; gl_FragDepth = 1; })",
                              ".frag"));
  EXPECT_THAT(shader->inputs, testing::IsEmpty());
  EXPECT_THAT(shader->outputs,
              ElementsAre(Varying{"colour", 0, float32, 4}, Varying{"id", 2, int32, 2}));
}

TEST(Varyings, ASecondSourceFollowsTheFirstAndNeedsACapability) {
  const Reflected shader(glsl(R"(
    layout(location = 0, index = 1) out vec4 second;
    layout(location = 0) out vec4 first;
    void main() { first = second = vec4(1); })",
                              ".frag"));
  EXPECT_THAT(shader->outputs, ElementsAre(Varying{"first", 0, float32, 4},
                                           Varying{"second", 0, float32, 4, 0, true}));
  EXPECT_THAT(shader->variants.front().capabilities, testing::Contains("dual-source-blending"));
}

TEST(Varyings, PointSizeCountsOnlyIfItIsWritten) {
  EXPECT_FALSE(Reflected(vertex("void main() { gl_Position = vec4(1); }"))->writes_point_size);
  EXPECT_TRUE(Reflected(vertex("void grow() { gl_PointSize = 2; } void main() { grow(); }"))
                  ->writes_point_size);
}

}  // namespace
}  // namespace halyard::compiler
