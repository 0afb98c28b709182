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
inline constexpr std::string_view memory_model = "memory-model";
inline constexpr std::string_view int64_atomics = "int64-atomics";
inline constexpr std::string_view float32_atomic_add = "float32-atomic-add";
inline constexpr std::string_view zeroed_workgroup_memory = "zeroed-workgroup-memory";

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

inline constexpr std::string_view shader_clock = "shader-clock";
/// Queue::transfer runs beside Queue::main. Without this, both are one queue.
inline constexpr std::string_view transfer_queue = "transfer-queue";

/// All of the above.
inline constexpr std::array all{spirv_1_4,
                                spirv_1_5,
                                spirv_1_6,
                                int8,
                                int16,
                                int64,
                                float16,
                                float64,
                                packed_dot,
                                packed_dot_accelerated,
                                cooperative_matrix,
                                storage8,
                                storage16,
                                uniform8,
                                uniform16,
                                push8,
                                push16,
                                buffer_address,
                                scalar_layout,
                                variable_pointers,
                                memory_model,
                                int64_atomics,
                                float32_atomic_add,
                                zeroed_workgroup_memory,
                                local_size_id,
                                subgroup_basic,
                                subgroup_vote,
                                subgroup_arithmetic,
                                subgroup_ballot,
                                subgroup_shuffle,
                                subgroup_shuffle_relative,
                                subgroup_clustered,
                                subgroup_quad,
                                subgroup_extended_types,
                                subgroup_size_control,
                                shader_clock,
                                transfer_queue};

}  // namespace halyard::capability
