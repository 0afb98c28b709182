#pragma once

#include <array>
#include <string_view>

/// Names of the optional things a device can do. A device turns on all that it has, and a shader
/// variant lists those it needs. The set is open: a backend may report names of its own.
namespace halyard::capability {

// SPIR-V versions after 1.3, which every device that takes SPIR-V has.
inline constexpr std::string_view spirv_1_4 = "spirv-1.4";
inline constexpr std::string_view spirv_1_5 = "spirv-1.5";
inline constexpr std::string_view spirv_1_6 = "spirv-1.6";

// Arithmetic.
inline constexpr std::string_view int8 = "int8";
inline constexpr std::string_view int16 = "int16";
inline constexpr std::string_view int64 = "int64";
inline constexpr std::string_view float16 = "float16";
inline constexpr std::string_view float64 = "float64";
inline constexpr std::string_view packed_dot = "packed-dot";
/// The driver says that signed packed dot products beat the same sum written out.
inline constexpr std::string_view packed_dot_accelerated = "packed-dot-accelerated";
inline constexpr std::string_view cooperative_matrix = "cooperative-matrix";

// Narrow types in storage buffers, uniform buffers and push constants.
inline constexpr std::string_view storage8 = "storage8";
inline constexpr std::string_view storage16 = "storage16";
inline constexpr std::string_view uniform8 = "uniform8";
inline constexpr std::string_view uniform16 = "uniform16";
inline constexpr std::string_view push8 = "push8";
inline constexpr std::string_view push16 = "push16";

// Memory.
inline constexpr std::string_view buffer_address = "buffer-address";
inline constexpr std::string_view scalar_layout = "scalar-layout";
inline constexpr std::string_view variable_pointers = "variable-pointers";
inline constexpr std::string_view variable_buffer_pointers = "variable-buffer-pointers";
inline constexpr std::string_view memory_model = "memory-model";
inline constexpr std::string_view memory_model_device_scope = "memory-model-device-scope";
inline constexpr std::string_view zeroed_workgroup_memory = "zeroed-workgroup-memory";

// Atomics in buffers, and in workgroup memory. Those on floats load, store and exchange.
inline constexpr std::string_view int64_atomics = "int64-atomics";
inline constexpr std::string_view workgroup_int64_atomics = "workgroup-int64-atomics";
inline constexpr std::string_view float32_atomics = "float32-atomics";
inline constexpr std::string_view workgroup_float32_atomics = "workgroup-float32-atomics";
inline constexpr std::string_view float32_atomic_add = "float32-atomic-add";
inline constexpr std::string_view workgroup_float32_atomic_add = "workgroup-float32-atomic-add";
inline constexpr std::string_view float64_atomics = "float64-atomics";
inline constexpr std::string_view workgroup_float64_atomics = "workgroup-float64-atomics";
inline constexpr std::string_view float64_atomic_add = "float64-atomic-add";
inline constexpr std::string_view workgroup_float64_atomic_add = "workgroup-float64-atomic-add";

// Float controls, by the width of the floats. Preserving infinities and NaNs keeps -0 too.
inline constexpr std::string_view denorm_preserve16 = "denorm-preserve16";
inline constexpr std::string_view denorm_preserve32 = "denorm-preserve32";
inline constexpr std::string_view denorm_preserve64 = "denorm-preserve64";
inline constexpr std::string_view denorm_flush16 = "denorm-flush16";
inline constexpr std::string_view denorm_flush32 = "denorm-flush32";
inline constexpr std::string_view denorm_flush64 = "denorm-flush64";
inline constexpr std::string_view inf_nan_preserve16 = "inf-nan-preserve16";
inline constexpr std::string_view inf_nan_preserve32 = "inf-nan-preserve32";
inline constexpr std::string_view inf_nan_preserve64 = "inf-nan-preserve64";
inline constexpr std::string_view round_even16 = "round-even16";
inline constexpr std::string_view round_even32 = "round-even32";
inline constexpr std::string_view round_even64 = "round-even64";
inline constexpr std::string_view round_zero16 = "round-zero16";
inline constexpr std::string_view round_zero32 = "round-zero32";
inline constexpr std::string_view round_zero64 = "round-zero64";
/// Each width may have a mode of its own; with "32", only 32-bit floats may differ from the rest.
inline constexpr std::string_view mixed_denorms = "mixed-denorms";
inline constexpr std::string_view mixed_denorms32 = "mixed-denorms32";
inline constexpr std::string_view mixed_rounding = "mixed-rounding";
inline constexpr std::string_view mixed_rounding32 = "mixed-rounding32";

// Workgroups and subgroups.
inline constexpr std::string_view local_size_id = "local-size-id";
inline constexpr std::string_view subgroup_basic = "subgroup-basic";
inline constexpr std::string_view subgroup_vote = "subgroup-vote";
inline constexpr std::string_view subgroup_arithmetic = "subgroup-arithmetic";
inline constexpr std::string_view subgroup_ballot = "subgroup-ballot";
inline constexpr std::string_view subgroup_shuffle = "subgroup-shuffle";
inline constexpr std::string_view subgroup_shuffle_relative = "subgroup-shuffle-relative";
inline constexpr std::string_view subgroup_clustered = "subgroup-clustered";
inline constexpr std::string_view subgroup_quad = "subgroup-quad";
inline constexpr std::string_view subgroup_extended_types = "subgroup-extended-types";
inline constexpr std::string_view subgroup_size_control = "subgroup-size-control";

/// The clock that the whole device shares.
inline constexpr std::string_view shader_clock = "shader-clock";
inline constexpr std::string_view subgroup_clock = "subgroup-clock";
/// DispatchDesc::indirect.
inline constexpr std::string_view indirect_dispatch = "indirect-dispatch";
/// Kernels are machine code that runs in this process, with all of its rights. Such a device is
/// opened only by name.
inline constexpr std::string_view host_code = "host-code";
/// Queue::transfer runs beside Queue::main. Without this, both are one queue.
inline constexpr std::string_view transfer_queue = "transfer-queue";

/// All of the above.
// clang-format off
inline constexpr std::array all{
    spirv_1_4, spirv_1_5, spirv_1_6, int8, int16, int64, float16, float64, packed_dot,
    packed_dot_accelerated, cooperative_matrix, storage8, storage16, uniform8, uniform16, push8,
    push16, buffer_address, scalar_layout, variable_pointers, variable_buffer_pointers,
    memory_model, memory_model_device_scope, zeroed_workgroup_memory, int64_atomics,
    workgroup_int64_atomics, float32_atomics, workgroup_float32_atomics, float32_atomic_add,
    workgroup_float32_atomic_add, float64_atomics, workgroup_float64_atomics, float64_atomic_add,
    workgroup_float64_atomic_add, denorm_preserve16, denorm_preserve32, denorm_preserve64,
    denorm_flush16, denorm_flush32, denorm_flush64, inf_nan_preserve16, inf_nan_preserve32,
    inf_nan_preserve64, round_even16, round_even32, round_even64, round_zero16, round_zero32,
    round_zero64, mixed_denorms, mixed_denorms32, mixed_rounding, mixed_rounding32, local_size_id,
    subgroup_basic, subgroup_vote, subgroup_arithmetic, subgroup_ballot, subgroup_shuffle,
    subgroup_shuffle_relative, subgroup_clustered, subgroup_quad, subgroup_extended_types,
    subgroup_size_control, shader_clock, subgroup_clock, indirect_dispatch, host_code,
    transfer_queue};
// clang-format on

}  // namespace halyard::capability
