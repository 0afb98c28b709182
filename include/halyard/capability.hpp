#pragma once

#include <array>
#include <string_view>

/// The names of optional device features. A device enables every capability that it supports, and a
/// shader variant lists the ones it needs. A backend may also report names of its own.
namespace halyard::capability {

// SPIR-V versions. Every device that accepts SPIR-V supports 1.3.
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
/// The driver reports that signed packed dot products are faster than the equivalent arithmetic.
inline constexpr std::string_view packed_dot_accelerated = "packed-dot-accelerated";
inline constexpr std::string_view cooperative_matrix = "cooperative-matrix";

// Narrow types in storage buffers, uniform buffers, push constants, and the inputs and outputs of
// graphics stages.
inline constexpr std::string_view storage8 = "storage8";
inline constexpr std::string_view storage16 = "storage16";
inline constexpr std::string_view uniform8 = "uniform8";
inline constexpr std::string_view uniform16 = "uniform16";
inline constexpr std::string_view push8 = "push8";
inline constexpr std::string_view push16 = "push16";
inline constexpr std::string_view input_output16 = "input-output16";

// Memory.
inline constexpr std::string_view buffer_address = "buffer-address";
inline constexpr std::string_view scalar_layout = "scalar-layout";
inline constexpr std::string_view variable_pointers = "variable-pointers";
inline constexpr std::string_view variable_buffer_pointers = "variable-buffer-pointers";
inline constexpr std::string_view memory_model = "memory-model";
inline constexpr std::string_view memory_model_device_scope = "memory-model-device-scope";
inline constexpr std::string_view zeroed_workgroup_memory = "zeroed-workgroup-memory";
/// Robustness::range is in force, so WGSL needs no checks of its own on runtime-sized arrays.
inline constexpr std::string_view robust_buffer_range = "robust-buffer-range";

// Atomics in buffers, in workgroup memory and in storage textures. For floats, "atomics" are
// loads, stores and exchanges.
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
inline constexpr std::string_view float16_atomics = "float16-atomics";
inline constexpr std::string_view float16_atomic_add = "float16-atomic-add";
inline constexpr std::string_view workgroup_float16_atomics = "workgroup-float16-atomics";
inline constexpr std::string_view workgroup_float16_atomic_add = "workgroup-float16-atomic-add";
inline constexpr std::string_view float16_atomic_min_max = "float16-atomic-min-max";
inline constexpr std::string_view workgroup_float16_atomic_min_max =
    "workgroup-float16-atomic-min-max";
inline constexpr std::string_view float32_atomic_min_max = "float32-atomic-min-max";
inline constexpr std::string_view workgroup_float32_atomic_min_max =
    "workgroup-float32-atomic-min-max";
inline constexpr std::string_view float64_atomic_min_max = "float64-atomic-min-max";
inline constexpr std::string_view workgroup_float64_atomic_min_max =
    "workgroup-float64-atomic-min-max";
inline constexpr std::string_view texture_float32_atomics = "texture-float32-atomics";
inline constexpr std::string_view texture_float32_atomic_add = "texture-float32-atomic-add";
inline constexpr std::string_view texture_float32_atomic_min_max = "texture-float32-atomic-min-max";

// Float controls, by bit width. Preserving infinities and NaNs also preserves -0.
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
/// Each float width may have its own mode. With "32", only 32-bit floats may differ from the rest.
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

/// A shader clock that the whole device shares.
inline constexpr std::string_view shader_clock = "shader-clock";
inline constexpr std::string_view subgroup_clock = "subgroup-clock";
/// DispatchDesc::indirect.
inline constexpr std::string_view indirect_dispatch = "indirect-dispatch";
/// Kernels are machine code that runs in this process, with its privileges. Such a device is opened
/// only by name.
inline constexpr std::string_view host_code = "host-code";
/// Queue::transfer runs concurrently with Queue::main. Without this, they are the same queue.
inline constexpr std::string_view transfer_queue = "transfer-queue";
/// Device::create_profiler.
inline constexpr std::string_view profiling = "profiling";
/// ProfilerDesc::statistics.
inline constexpr std::string_view pipeline_statistics = "pipeline-statistics";
/// Graph::write_timestamp.
inline constexpr std::string_view timestamp_queries = "timestamp-queries";
/// Kernel::statistics and RenderPipeline::statistics.
inline constexpr std::string_view code_statistics = "code-statistics";

// Graphics.
/// Textures, samplers, render pipelines and passes.
inline constexpr std::string_view graphics = "graphics";
/// Surfaces, for at least one kind of window.
inline constexpr std::string_view present = "present";
inline constexpr std::string_view mesh_shader = "mesh-shader";
inline constexpr std::string_view task_shader = "task-shader";
inline constexpr std::string_view wireframe = "wireframe";
inline constexpr std::string_view depth_clamp = "depth-clamp";
/// A fragment shader's depth output is clamped to the viewport's depth range. Without this, such a
/// shader can be drawn only with the full range.
inline constexpr std::string_view viewport_depth_clamp = "viewport-depth-clamp";
inline constexpr std::string_view depth_bias_clamp = "depth-bias-clamp";
/// A pipeline's colour targets may have different blend states and write masks.
inline constexpr std::string_view independent_blend = "independent-blend";
inline constexpr std::string_view indirect_first_instance = "indirect-first-instance";
/// IndirectDesc::stride, if it leaves gaps.
inline constexpr std::string_view indirect_stride = "indirect-stride";
/// IndirectDesc::count.
inline constexpr std::string_view indirect_draw_count = "indirect-draw-count";
/// Graph::begin_occlusion_query.
inline constexpr std::string_view occlusion_queries = "occlusion-queries";
/// OcclusionQueryDesc::precise.
inline constexpr std::string_view precise_occlusion_queries = "precise-occlusion-queries";
/// DrawDesc::first_instance other than zero.
inline constexpr std::string_view first_instance = "first-instance";
/// The provoking vertex for flat varyings is the first. Without this, it may be the last.
inline constexpr std::string_view flat_first_vertex = "flat-first-vertex";
/// VertexFormat::unorm8x4_bgra.
inline constexpr std::string_view bgra_vertices = "bgra-vertices";
inline constexpr std::string_view texture_1d = "texture-1d";
inline constexpr std::string_view cube_arrays = "cube-arrays";
/// A shader may bind a subset of a texture's layers, view it with another dimension, or bind two
/// different parts of it in one command. Binding a subset of mip levels does not need this.
inline constexpr std::string_view texture_views = "texture-views";
/// Copies between multisampled textures.
inline constexpr std::string_view multisampled_copy = "multisampled-copy";
/// Copies of depth or stencil to and from buffers and the host.
inline constexpr std::string_view depth_stencil_copy = "depth-stencil-copy";
/// Copies from compressed textures to buffers, the host and uncompressed textures.
inline constexpr std::string_view compressed_read = "compressed-read";
/// 3D textures in the BC formats. Each slice is compressed by itself.
inline constexpr std::string_view bc_3d = "bc-3d";
/// ViewDesc::swizzle.
inline constexpr std::string_view view_swizzle = "view-swizzle";
/// Copies between textures of different formats; see TextureCopyDesc.
inline constexpr std::string_view reinterpreting_copy = "reinterpreting-copy";
/// TextureShape::view_format.
inline constexpr std::string_view view_formats = "view-formats";
/// A shader may see layers of a square 2D array texture as a cube or a cube array.
inline constexpr std::string_view cube_views = "cube-views";
/// AddressMode::clamp_to_border.
inline constexpr std::string_view border_color = "border-color";
/// SamplerDesc::lod_bias.
inline constexpr std::string_view lod_bias = "lod-bias";
/// A colour target may follow a gap, in a pass and in a pipeline.
inline constexpr std::string_view target_gaps = "target-gaps";
/// DepthStencilAttachment::resolve. The second adds DepthResolve::min and DepthResolve::max.
inline constexpr std::string_view depth_resolve = "depth-resolve";
inline constexpr std::string_view depth_resolve_min_max = "depth-resolve-min-max";
/// A draw may sample the read-only aspect of an attachment whose other aspect is written.
inline constexpr std::string_view read_only_aspect = "read-only-aspect";
/// A second output at location 0, and BlendFactor::src1 and those after it.
inline constexpr std::string_view dual_source_blending = "dual-source-blending";
/// PassDesc::layers, and `gl_Layer` in vertex shaders.
inline constexpr std::string_view layered_rendering = "layered-rendering";
/// PassDesc::views, RenderPipelineDesc::views and `gl_ViewIndex`.
inline constexpr std::string_view multiview = "multiview";

// Features of graphics shaders. The first two allow writes to buffers and storage textures.
inline constexpr std::string_view vertex_stores = "vertex-stores";
inline constexpr std::string_view fragment_stores = "fragment-stores";
inline constexpr std::string_view sample_shading = "sample-shading";
/// GLSL's interpolateAtCentroid, interpolateAtSample and interpolateAtOffset.
inline constexpr std::string_view interpolation_functions = "interpolation-functions";
inline constexpr std::string_view clip_distance = "clip-distance";
inline constexpr std::string_view cull_distance = "cull-distance";
inline constexpr std::string_view draw_parameters = "draw-parameters";
inline constexpr std::string_view primitive_id = "primitive-id";
inline constexpr std::string_view demote_to_helper = "demote-to-helper";
/// Barycentric coordinates and per-vertex inputs in fragment shaders.
inline constexpr std::string_view barycentrics = "barycentrics";
/// Subgroup operations in graphics stages. The last covers task and mesh shaders.
inline constexpr std::string_view vertex_subgroups = "vertex-subgroups";
inline constexpr std::string_view fragment_subgroups = "fragment-subgroups";
inline constexpr std::string_view mesh_subgroups = "mesh-subgroups";

// Texture features of shaders. The first two allow dynamically uniform and non-uniform indices into
// an array of textures.
inline constexpr std::string_view texture_array_indexing = "texture-array-indexing";
inline constexpr std::string_view texture_array_non_uniform_indexing =
    "texture-array-non-uniform-indexing";
/// Tables (LayoutEntry::table) of textures and storage buffers, and arrays without a size.
inline constexpr std::string_view bindless = "bindless";
/// Tables of uniform buffers.
inline constexpr std::string_view bindless_uniforms = "bindless-uniforms";
inline constexpr std::string_view texture_gather_offsets = "texture-gather-offsets";
/// Sampling with a minimum level of detail that the shader gives, as in GLSL's textureClampARB.
inline constexpr std::string_view texture_min_lod = "texture-min-lod";
inline constexpr std::string_view storage_extended_formats = "storage-extended-formats";
inline constexpr std::string_view storage_read_without_format = "storage-read-without-format";
inline constexpr std::string_view storage_write_without_format = "storage-write-without-format";

// Dynamic state. Render pipelines that differ only in dynamic state share a native pipeline. The
// topology can change within its class (points, lines or triangles), or to any class if the device
// also has dynamic_any_topology.
inline constexpr std::string_view dynamic_cull_mode = "dynamic-cull-mode";
inline constexpr std::string_view dynamic_front_face = "dynamic-front-face";
inline constexpr std::string_view dynamic_topology = "dynamic-topology";
inline constexpr std::string_view dynamic_any_topology = "dynamic-any-topology";
inline constexpr std::string_view dynamic_primitive_restart = "dynamic-primitive-restart";
inline constexpr std::string_view dynamic_depth_test = "dynamic-depth-test";
inline constexpr std::string_view dynamic_depth_write = "dynamic-depth-write";
inline constexpr std::string_view dynamic_depth_compare = "dynamic-depth-compare";
inline constexpr std::string_view dynamic_depth_bias_enable = "dynamic-depth-bias-enable";
inline constexpr std::string_view dynamic_depth_bias = "dynamic-depth-bias";
inline constexpr std::string_view dynamic_stencil_test = "dynamic-stencil-test";
inline constexpr std::string_view dynamic_stencil_ops = "dynamic-stencil-ops";
inline constexpr std::string_view dynamic_stencil_masks = "dynamic-stencil-masks";
inline constexpr std::string_view dynamic_blend_enable = "dynamic-blend-enable";
inline constexpr std::string_view dynamic_blend_equation = "dynamic-blend-equation";
inline constexpr std::string_view dynamic_write_mask = "dynamic-write-mask";
inline constexpr std::string_view dynamic_vertex_input = "dynamic-vertex-input";
inline constexpr std::string_view dynamic_polygon_mode = "dynamic-polygon-mode";
inline constexpr std::string_view dynamic_depth_clamp = "dynamic-depth-clamp";
inline constexpr std::string_view dynamic_alpha_to_coverage = "dynamic-alpha-to-coverage";
inline constexpr std::string_view dynamic_sample_mask = "dynamic-sample-mask";

// clang-format off
inline constexpr std::array dynamic_state{
    dynamic_cull_mode, dynamic_front_face, dynamic_topology, dynamic_any_topology,
    dynamic_primitive_restart, dynamic_depth_test, dynamic_depth_write, dynamic_depth_compare,
    dynamic_depth_bias_enable, dynamic_depth_bias, dynamic_stencil_test, dynamic_stencil_ops,
    dynamic_stencil_masks, dynamic_blend_enable, dynamic_blend_equation, dynamic_write_mask,
    dynamic_vertex_input, dynamic_polygon_mode, dynamic_depth_clamp, dynamic_alpha_to_coverage,
    dynamic_sample_mask};

/// Every capability above.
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
    profiling, pipeline_statistics, code_statistics, timestamp_queries,
    indirect_stride, indirect_draw_count, occlusion_queries, precise_occlusion_queries,
    transfer_queue, graphics, present, mesh_shader, task_shader, wireframe, depth_clamp,
    depth_bias_clamp, independent_blend, indirect_first_instance, first_instance,
    flat_first_vertex, bgra_vertices, texture_1d,
    cube_arrays, texture_views, multisampled_copy, depth_stencil_copy, compressed_read,
    reinterpreting_copy, view_formats, cube_views, border_color, lod_bias, target_gaps,
    depth_resolve, depth_resolve_min_max, read_only_aspect, dual_source_blending,
    layered_rendering, multiview, bc_3d, view_swizzle,
    vertex_stores, fragment_stores, sample_shading, clip_distance, cull_distance, draw_parameters,
    primitive_id, demote_to_helper, vertex_subgroups, fragment_subgroups, mesh_subgroups,
    bindless, bindless_uniforms,
    barycentrics, texture_array_indexing, texture_array_non_uniform_indexing, texture_min_lod,
    texture_gather_offsets, storage_extended_formats, storage_read_without_format,
    storage_write_without_format, dynamic_cull_mode, dynamic_front_face, dynamic_topology,
    dynamic_any_topology, dynamic_primitive_restart, dynamic_depth_test, dynamic_depth_write,
    dynamic_depth_compare, dynamic_depth_bias_enable, dynamic_depth_bias, dynamic_stencil_test,
    dynamic_stencil_ops, dynamic_stencil_masks, dynamic_blend_enable, dynamic_blend_equation,
    dynamic_write_mask, dynamic_vertex_input, dynamic_polygon_mode, dynamic_depth_clamp,
    dynamic_alpha_to_coverage, dynamic_sample_mask,
    float16_atomics, float16_atomic_add, workgroup_float16_atomics, workgroup_float16_atomic_add,
    float16_atomic_min_max, workgroup_float16_atomic_min_max, float32_atomic_min_max,
    workgroup_float32_atomic_min_max, float64_atomic_min_max, workgroup_float64_atomic_min_max,
    texture_float32_atomics, texture_float32_atomic_add, texture_float32_atomic_min_max,
    input_output16, interpolation_functions, robust_buffer_range, viewport_depth_clamp};
// clang-format on

}  // namespace halyard::capability
