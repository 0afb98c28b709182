// Choosing a variant by its cooperative matrices, on a device with Intel's shapes.
#include <gmock/gmock.h>

#include "halyard/backend_array.hpp"
#include "halyard/compiler.hpp"
#include "runtime/on_fake.hpp"

namespace halyard::test {
namespace {

using enum ScalarType;

constexpr auto kShapes = std::to_array<HalyardMatrixShape>({
    {8, 16, 32, HALYARD_SCALAR_INT8, HALYARD_SCALAR_UINT8, HALYARD_SCALAR_INT32,
     HALYARD_SCALAR_INT32},
    {8, 16, 16, HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT32,
     HALYARD_SCALAR_FLOAT32},
    {8, 8, 8, HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT16,
     HALYARD_SCALAR_FLOAT16},
    {4, 4, 4, HALYARD_SCALAR_FLOAT64 + 1},
});

/// A kernel with the constants M, N and K, in which MATRIX(type, rows, columns, role) is a type.
Bundle with_matrices(const std::string& body, bool has_fallback = false) {
  const std::string source = R"(#version 460
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    #define MATRIX(T, rows, columns, role) coopmat<T, SCOPE, rows, columns, gl_MatrixUse##role>
    layout(local_size_x_id = 0) in;
    layout(constant_id = 0) const uint width = 8;
    layout(constant_id = 1) const uint M = 16;
    layout(constant_id = 2) const uint N = 16;
    layout(constant_id = 3) const uint K = 16;
    layout(constant_id = 4) const int SCOPE = gl_ScopeSubgroup;
    void main() {
    #ifndef )" + std::string(has_fallback ? "HALYARD_NO_SUBGROUPS\n" : "NEVER\n") +
                             body + "\n#endif\n}";
  return must(
      Bundle::from_bytes(must(compiler::pack({.sources = {{"tiles.comp", source}}})).bytes));
}

std::string product(const std::string& a, const std::string& b, const std::string& c,
                    const std::string& flags = "0") {
  return "MATRIX(" + a + ", M, K, A) a; MATRIX(" + b + ", K, N, B) b; MATRIX(" + c +
         ", M, N, Accumulator) c; c = coopMatMulAdd(a, b, c, " + flags + ");";
}

std::string product_of_halves() { return product("float16_t", "float16_t", "float"); }

class MatrixShapes : public OnFake {
 protected:
  void SetUp() override {
    fake_.capabilities.insert(fake_.capabilities.end(),
                              {"cooperative-matrix", "float16", "int8", "memory-model"});
    fake_.info.matrix_shapes = abi::array_of(kShapes);
    reopen();
  }

  Result<Kernel> create(const Bundle& bundle, std::vector<Constant> constants = {}) const {
    return device_.create_kernel({.bundle = bundle, .constants = std::move(constants)});
  }
};

TEST_F(MatrixShapes, AreReportedUnlessTheirTypeIsUnknownOrTheyAreDisabled) {
  ASSERT_EQ(device_.info().matrix_shapes.size(), 3U);
  EXPECT_EQ(device_.info().matrix_shapes[0], (MatrixShape{8, 16, 32, int8, uint8, int32, int32}));
  reopen({.disable = {"cooperative-matrix"}});
  EXPECT_TRUE(device_.info().matrix_shapes.empty());
}

TEST_F(MatrixShapes, ChooseTheVariantUnderTheKernelsConstants) {
  const Bundle bundle = with_matrices(product_of_halves(), true);
  EXPECT_EQ(must(create(bundle, {{"M", 8}})).variant().name, "default");

  const Kernel square = must(create(bundle));
  EXPECT_EQ(square.variant().name, "default+no-subgroups");
  EXPECT_THAT(
      square.choice().passed_over.at(0).missing,
      testing::ElementsAre(testing::HasSubstr("16x16x16 float16*float16+float32->float32")));
  EXPECT_EQ(must(create(bundle, {{"M", 8}, {"width", 12}})).variant().name, "default+no-subgroups");
}

TEST_F(MatrixShapes, AreNamedInTheRefusal) {
  const Bundle bundle = with_matrices(product_of_halves());
  EXPECT_ERROR(create(bundle), unsupported, "tiles", "16x16x16 float16*float16+float32->float32",
               "8x16x32 int8*uint8+int32->int32");
  EXPECT_ERROR(create(bundle, {{"M", 8}, {"SCOPE", 2}}), unsupported, "scope");
  EXPECT_ERROR(create(bundle, {{"M", 8}, {"width", 12}}), invalid_argument, "cooperative", 12, 8);
}

TEST_F(MatrixShapes, OfAProductComeFromOneShapeWithItsSignsAndSaturation) {
  const std::vector<Constant> bytes{{"M", 8}, {"K", 32}};
  EXPECT_OK(create(with_matrices(product("int8_t", "uint8_t", "int")), bytes));
  EXPECT_ERROR(create(with_matrices(product("int8_t", "int8_t", "int")), bytes), unsupported,
               "needs", "int8*int8");
  const std::string saturating =
      product("int8_t", "uint8_t", "int", "gl_MatrixOperandsSaturatingAccumulation");
  EXPECT_ERROR(create(with_matrices(saturating), bytes), unsupported, "int32 saturating");
  // The device has each of the three, but in different shapes.
  const std::string mixed = product("float16_t", "float16_t", "float16_t");
  EXPECT_OK(create(with_matrices(mixed), {{"M", 8}, {"N", 8}, {"K", 8}}));
  EXPECT_ERROR(create(with_matrices(mixed), {{"M", 8}}), unsupported,
               "8x16x16 float16*float16+float16");
}

TEST_F(MatrixShapes, OfATypeThatIsNeverMultipliedGoByItsRole) {
  const std::vector<Constant> sizes{{"M", 8}, {"N", 32}};
  EXPECT_OK(create(with_matrices("MATRIX(uint8_t, M, N, A) lone; lone[0] = uint8_t(1);"), sizes));
  EXPECT_ERROR(create(with_matrices("MATRIX(uint8_t, M, N, B) lone; lone[0] = uint8_t(1);"), sizes),
               unsupported, "8x32 uint8 as B");
}

TEST_F(MatrixShapes, AreNotCheckedForABackendThatListsNone) {
  fake_.info.matrix_shapes = {};
  reopen();
  EXPECT_OK(create(with_matrices(product_of_halves())));
}

}  // namespace
}  // namespace halyard::test
