// The names for matrix shapes, the default subgroup size and shared bindings, and the capabilities
// that came with them.
#include <halyard/backend.h>

#include <cstddef>

#include "checks.hpp"
#include "numbering.hpp"

namespace compatibility {

using namespace halyard;

static_assert(capability::input_output16 == "input-output16");
static_assert(capability::float16_atomics == "float16-atomics");
static_assert(capability::float16_atomic_add == "float16-atomic-add");
static_assert(capability::workgroup_float16_atomics == "workgroup-float16-atomics");
static_assert(capability::workgroup_float16_atomic_add == "workgroup-float16-atomic-add");
static_assert(capability::float16_atomic_min_max == "float16-atomic-min-max");
static_assert(capability::workgroup_float16_atomic_min_max == "workgroup-float16-atomic-min-max");
static_assert(capability::float32_atomic_min_max == "float32-atomic-min-max");
static_assert(capability::workgroup_float32_atomic_min_max == "workgroup-float32-atomic-min-max");
static_assert(capability::float64_atomic_min_max == "float64-atomic-min-max");
static_assert(capability::workgroup_float64_atomic_min_max == "workgroup-float64-atomic-min-max");
static_assert(capability::texture_float32_atomics == "texture-float32-atomics");
static_assert(capability::texture_float32_atomic_add == "texture-float32-atomic-add");
static_assert(capability::texture_float32_atomic_min_max == "texture-float32-atomic-min-max");
static_assert(capability::interpolation_functions == "interpolation-functions");

static_assert(count_from(0, {MatrixRole::a, MatrixRole::b, MatrixRole::accumulator}));
static_assert(MatrixType::kSubgroupScope == 3);
static_assert(count_from(0,
                         {HALYARD_SCALAR_BOOLEAN, HALYARD_SCALAR_INT8, HALYARD_SCALAR_UINT8,
                          HALYARD_SCALAR_INT16, HALYARD_SCALAR_UINT16, HALYARD_SCALAR_INT32,
                          HALYARD_SCALAR_UINT32, HALYARD_SCALAR_INT64, HALYARD_SCALAR_UINT64,
                          HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT32, HALYARD_SCALAR_FLOAT64}));
static_assert(offsetof(HalyardMatrixShape, a) == 12 &&
              offsetof(HalyardMatrixShape, saturates) == 28);
static_assert(sizeof(void*) != 8 || (offsetof(HalyardDeviceInfo, matrix_shapes) ==
                                         offsetof(HalyardDeviceInfo, profiling) + 8 &&
                                     offsetof(HalyardDeviceInfo, default_subgroup_size) ==
                                         offsetof(HalyardDeviceInfo, profiling) + 24));

void use_shader_needs() {
  constexpr ScalarType kByte = ScalarType::int8;
  constexpr ScalarType kWord = ScalarType::int32;
  const DeviceInfo info{.limits = {.default_subgroup_size = 32},
                        .matrix_shapes = {{.m = 8,
                                           .n = 16,
                                           .k = 32,
                                           .a = kByte,
                                           .b = kByte,
                                           .c = kWord,
                                           .result = kWord,
                                           .saturates = false}}};
  const MatrixShape& shape = info.matrix_shapes[0];
  check(to_string(shape).starts_with("8x16x32"));

  const MatrixType type{
      .role = MatrixRole::a, .component = kByte, .rows = 8, .columns = 32, .scope = 3};
  const EntryPoint entry{.name = "tiles",
                         .bindings = {{.access = Access::read}},
                         .variants = {{.matrices = {MatrixUse{.types = {type}}}}}};
  check(must(shared_bindings(std::array{&entry})) == entry.bindings);
}

}  // namespace compatibility
