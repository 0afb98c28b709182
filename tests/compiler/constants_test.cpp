#include <bit>

#include <gmock/gmock.h>

#include "compiler/packing.hpp"

namespace halyard::compiler {
namespace {

using testing::ElementsAre;
using enum ScalarType;

TEST(PushConstants, ListEveryScalar) {
  const Reflected kernel(glsl(R"(
    #extension GL_EXT_buffer_reference : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; };
    struct Light { vec2 at; int kind; };
    layout(push_constant) uniform Push {
      layout(offset = 8) Node head;
      mat2x3 columns;
      layout(row_major) mat2x3 rows;
      Light lights[2];
      float16_t grid[2][2];
      int8_t last;
    };
    void main() {})"));
  EXPECT_THAT(
      kernel->push_members,
      ElementsAre(
          PushMember{"head", uint64, {8}}, PushMember{"columns", float32, {16, 20, 24, 32, 36, 40}},
          PushMember{"rows", float32, {48, 56, 64, 52, 60, 68}},
          PushMember{"lights[0].at", float32, {72, 76}}, PushMember{"lights[0].kind", int32, {80}},
          PushMember{"lights[1].at", float32, {88, 92}}, PushMember{"lights[1].kind", int32, {96}},
          PushMember{"grid", float16, {104, 106, 108, 110}}, PushMember{"last", int8, {112}}));
  EXPECT_EQ(kernel->push_size, 113);
}

TEST(PushConstants, RowMajorBlockLeavesVectorsAlone) {
  const Reflected kernel(glsl(R"(
    struct Inner { vec2 v; };
    layout(push_constant, row_major) uniform Push { Inner outer; mat2 m; };
    void main() {})"));
  EXPECT_THAT(kernel->push_members, ElementsAre(PushMember{"outer.v", float32, {0, 4}},
                                                PushMember{"m", float32, {8, 16, 12, 20}}));
}

TEST(PushConstants, BlocksWithoutAUsableSizeAreRefused) {
  expect_refused(glsl(R"(
    layout(constant_id = 0) const int N = 2;
    layout(push_constant) uniform Push { float values[N]; };
    void main() {})"),
                 ErrorCode::unsupported, {"'values'", "length is not fixed"});
  expect_refused(glsl("layout(push_constant) uniform P { float v[1 << 28]; }; void main() {}"),
                 ErrorCode::limit_exceeded, {"1073741824 bytes"});
}

TEST(SpecialisationConstants, HaveTheirTypesAndDefaultsInOrderOfId) {
  const Reflected kernel(glsl(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 70) const double precise_value = 0.1lf;
    layout(constant_id = 1) const bool on = true;
    layout(constant_id = 2) const bool off = false;
    layout(constant_id = 3) const int negative = -2;
    layout(constant_id = 4) const int8_t narrow = int8_t(-1);
    layout(constant_id = 5) const float16_t one = 1.0hf;
    layout(local_size_x_id = 0, local_size_x = 32) in;
    const int derived = negative * 2;
    void main() {})"));
  EXPECT_THAT(
      kernel->constants,
      ElementsAre(ConstantInfo{"", 0, uint32, 32}, ConstantInfo{"on", 1, boolean, 1},
                  ConstantInfo{"off", 2, boolean, 0},
                  ConstantInfo{"negative", 3, int32, 0xFFFFFFFE},
                  ConstantInfo{"narrow", 4, int8, 0xFF}, ConstantInfo{"one", 5, float16, 0x3C00},
                  ConstantInfo{"precise_value", 70, float64, std::bit_cast<std::uint64_t>(0.1)}));
}

TEST(SpecialisationConstants, NamedDeclarationOfASharedIdWins) {
  const Reflected kernel(glsl(R"(
    layout(local_size_x_id = 0) in;
    layout(constant_id = 0) const uint threads = 64;
    void main() {})"));
  EXPECT_THAT(kernel->constants, ElementsAre(ConstantInfo{"threads", 0, uint32, 64}));
}

TEST(SpecialisationConstants, OneIdWithTwoSizesIsRefused) {
  expect_refused(glsl(R"(
    layout(local_size_x_id = 3) in;
    layout(constant_id = 3) const double wide = 1;
    void main() {})"),
                 ErrorCode::invalid_shader, {"constant 3", "bytes"});
}

}  // namespace
}  // namespace halyard::compiler
