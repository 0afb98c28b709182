#include <string>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using enum ScalarType;

Source vertex(const std::string& text) { return {"mesh.vert", "#version 450\n" + text}; }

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

TEST(VertexInputs, OtherStagesHaveNone) {
  const Reflected shader(Source{"paint.frag", R"(#version 450
    layout(location = 0) in vec4 shade;
    layout(location = 0) out vec4 colour;
    void main() { colour = shade; })"});
  EXPECT_THAT(shader->inputs, testing::IsEmpty());
}

}  // namespace
}  // namespace halyard::compiler
