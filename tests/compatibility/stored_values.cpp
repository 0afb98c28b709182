// The values of the enumerators and capabilities, which plugins, bundles and stored data hold.
#include <halyard/compiler.hpp>
#include <halyard/halyard.hpp>
#include <halyard/profile_report.hpp>
#include <halyard/tuning.hpp>
#include <utility>

#include "numbering.hpp"

namespace compatibility {
namespace {

using namespace halyard;

static_assert(count_from(0, {Access::none, Access::read, Access::write, Access::read_write}));
static_assert(count_from(0, {Intent::device, Intent::upload, Intent::read_back}));
static_assert([] {
  using enum compiler::Language;
  return count_from(
      0, {unknown, glsl, wgsl, spirv, bundle, cpp, shared_object, cuda, ptx, cubin, hlsl, slang});
}());
static_assert(count_from(0, {Severity::warning, Severity::error}));
static_assert([] {
  using enum DeviceKind;
  return count_from(0, {discrete_gpu, integrated_gpu, virtual_gpu, other, cpu});
}());
static_assert(count_from(0, {Robustness::none, Robustness::buffer, Robustness::range}));
static_assert([] {
  using enum Stage;
  return count_from(0, {compute, vertex, fragment, task, mesh});
}());
static_assert([] {
  using enum BindingKind;
  return count_from(0, {storage_buffer, uniform_buffer, sampled_texture, sampler, combined_texture,
                        storage_texture});
}());
static_assert([] {
  using enum ScalarType;
  return count_from(0, {boolean, int8, uint8, int16, uint16, int32, uint32, int64, uint64, float16,
                        float32, float64});
}());
static_assert([] {
  using enum SizeOp;
  return count_from(0, {number,
                        constant,
                        add,
                        subtract,
                        multiply,
                        divide,
                        signed_divide,
                        remainder,
                        signed_remainder,
                        signed_modulo,
                        shift_left,
                        shift_right,
                        signed_shift_right,
                        bit_and,
                        bit_or,
                        bit_xor,
                        equal,
                        less,
                        signed_less,
                        select});
}());
static_assert([] {
  using enum ErrorCode;
  return count_from(
      1, {invalid_argument, out_of_range, misaligned, limit_exceeded, binding_mismatch, overlap,
          not_found, unsupported, invalid_shader, invalid_bundle, io, in_use, timeout,
          out_of_memory, device_lost, unavailable, driver_failure});
}());
static_assert([] {
  using enum Explanation::Hazard;
  return count_from(
      0, {read_after_write, write_after_read, write_after_write, reused_memory, addresses});
}());
static_assert(count_from(0, {Queue::main, Queue::transfer}));
static_assert([] {
  using enum Format;
  return count_from(0, {none,
                        r8unorm,
                        r8snorm,
                        r8uint,
                        r8sint,
                        r16unorm,
                        r16snorm,
                        r16uint,
                        r16sint,
                        r16float,
                        rg8unorm,
                        rg8snorm,
                        rg8uint,
                        rg8sint,
                        r32uint,
                        r32sint,
                        r32float,
                        rg16unorm,
                        rg16snorm,
                        rg16uint,
                        rg16sint,
                        rg16float,
                        rgba8unorm,
                        rgba8unorm_srgb,
                        rgba8snorm,
                        rgba8uint,
                        rgba8sint,
                        bgra8unorm,
                        bgra8unorm_srgb,
                        rgb9e5ufloat,
                        rgb10a2uint,
                        rgb10a2unorm,
                        rg11b10ufloat,
                        rg32uint,
                        rg32sint,
                        rg32float,
                        rgba16unorm,
                        rgba16snorm,
                        rgba16uint,
                        rgba16sint,
                        rgba16float,
                        rgba32uint,
                        rgba32sint,
                        rgba32float,
                        stencil8,
                        depth16unorm,
                        depth24plus,
                        depth24plus_stencil8,
                        depth32float,
                        depth32float_stencil8,
                        bc1_rgba_unorm,
                        bc1_rgba_unorm_srgb,
                        bc2_rgba_unorm,
                        bc2_rgba_unorm_srgb,
                        bc3_rgba_unorm,
                        bc3_rgba_unorm_srgb,
                        bc4_r_unorm,
                        bc4_r_snorm,
                        bc5_rg_unorm,
                        bc5_rg_snorm,
                        bc6h_rgb_ufloat,
                        bc6h_rgb_float,
                        bc7_rgba_unorm,
                        bc7_rgba_unorm_srgb});
}());
static_assert(count_from(0,
                         {Numeric::floating, Numeric::signed_integer, Numeric::unsigned_integer}));
static_assert([] {
  using enum VertexFormat;
  return count_from(
      0, {none,      uint8,     uint8x2,   uint8x4,   sint8,    sint8x2,         sint8x4,
          unorm8,    unorm8x2,  unorm8x4,  snorm8,    snorm8x2, snorm8x4,        uint16,
          uint16x2,  uint16x4,  sint16,    sint16x2,  sint16x4, unorm16,         unorm16x2,
          unorm16x4, snorm16,   snorm16x2, snorm16x4, float16,  float16x2,       float16x4,
          float32,   float32x2, float32x3, float32x4, uint32,   uint32x2,        uint32x3,
          uint32x4,  sint32,    sint32x2,  sint32x3,  sint32x4, unorm10_10_10_2, unorm8x4_bgra});
}());
static_assert([] {
  using enum Dimension;
  return count_from(0, {d2, d2_array, cube, cube_array, d3, d1});
}());
static_assert(count_from(0, {Build::now, Build::background, Build::deferred}));
static_assert(count_from(0, {Layouts::planned, Layouts::canonical, Layouts::per_signature}));
static_assert(count_from(0, {Variation::fixed, Variation::slot, Variation::offset,
                             Variation::buffer}));
static_assert(count_from(0, {ProfileMode::overlap, ProfileMode::levels, ProfileMode::isolated}));
static_assert([] {
  using enum ZoneKind;
  return count_from(0,
                    {dispatch, copy, fill, pass, level, scope, work, compile, build, submit, wait});
}());
static_assert(count_from(0,
                         {Track::main_queue, Track::transfer_queue, Track::worker, Track::thread}));
static_assert(count_from(0, {Layer::scopes, Layer::levels, Layer::work}));
static_assert(count_from(0, {Load::keep, Load::undefined}));
static_assert(count_from(0, {Store::keep, Store::discard}));
static_assert(count_from(0, {IndexFormat::uint32, IndexFormat::uint16}));
static_assert([] {
  using enum Topology;
  return count_from(0, {triangle_list, triangle_strip, line_list, line_strip, point_list});
}());
static_assert(count_from(0, {Cull::none, Cull::front, Cull::back}));
static_assert(count_from(0, {FrontFace::ccw, FrontFace::cw}));
static_assert(count_from(0, {PolygonMode::fill, PolygonMode::line}));
static_assert([] {
  using enum Compare;
  return count_from(0, {never, less, equal, less_equal, greater, not_equal, greater_equal, always});
}());
static_assert([] {
  using enum StencilOp;
  return count_from(0, {keep, zero, replace, increment_clamp, decrement_clamp, invert,
                        increment_wrap, decrement_wrap});
}());
static_assert([] {
  using enum BlendFactor;
  return count_from(
      0, {zero, one, src, one_minus_src, src_alpha, one_minus_src_alpha, dst, one_minus_dst,
          dst_alpha, one_minus_dst_alpha, src_alpha_saturated, constant, one_minus_constant});
}());
static_assert([] {
  using enum BlendOp;
  return count_from(0, {add, subtract, reverse_subtract, min, max});
}());
static_assert(std::to_underlying(WriteMask::none) == 0 && std::to_underlying(WriteMask::red) == 1 &&
              std::to_underlying(WriteMask::green) == 2 &&
              std::to_underlying(WriteMask::blue) == 4 &&
              std::to_underlying(WriteMask::alpha) == 8 &&
              std::to_underlying(WriteMask::all) == 15);
static_assert(count_from(0, {Filter::nearest, Filter::linear}));
static_assert(count_from(0, {AddressMode::clamp_to_edge, AddressMode::repeat,
                             AddressMode::mirror_repeat}));
static_assert(count_from(0, {Vsync::on, Vsync::mailbox, Vsync::off}));
static_assert(count_from(0, {ColorSpace::srgb, ColorSpace::display_p3, ColorSpace::extended_srgb,
                             ColorSpace::extended_linear_srgb, ColorSpace::hdr10}));
static_assert(count_from(0, {AlphaMode::automatic, AlphaMode::opaque, AlphaMode::premultiplied,
                             AlphaMode::unpremultiplied, AlphaMode::inherit}));
static_assert(std::to_underlying(TextureUsage::usual) == 0 &&
              std::to_underlying(TextureUsage::sampled) == 1 &&
              std::to_underlying(TextureUsage::target) == 2 &&
              std::to_underlying(TextureUsage::storage) == 4);
static_assert(count_from(0, {Aspect::all, Aspect::depth, Aspect::stencil}));
static_assert(count_from(0, {Verdict::measured, Verdict::refused, Verdict::differs}));

static_assert(capability::spirv_1_4 == "spirv-1.4");
static_assert(capability::spirv_1_5 == "spirv-1.5");
static_assert(capability::spirv_1_6 == "spirv-1.6");
static_assert(capability::int8 == "int8");
static_assert(capability::int16 == "int16");
static_assert(capability::int64 == "int64");
static_assert(capability::float16 == "float16");
static_assert(capability::float64 == "float64");
static_assert(capability::packed_dot == "packed-dot");
static_assert(capability::packed_dot_accelerated == "packed-dot-accelerated");
static_assert(capability::cooperative_matrix == "cooperative-matrix");
static_assert(capability::storage8 == "storage8");
static_assert(capability::storage16 == "storage16");
static_assert(capability::uniform8 == "uniform8");
static_assert(capability::uniform16 == "uniform16");
static_assert(capability::push8 == "push8");
static_assert(capability::push16 == "push16");
static_assert(capability::buffer_address == "buffer-address");
static_assert(capability::scalar_layout == "scalar-layout");
static_assert(capability::variable_pointers == "variable-pointers");
static_assert(capability::variable_buffer_pointers == "variable-buffer-pointers");
static_assert(capability::memory_model == "memory-model");
static_assert(capability::memory_model_device_scope == "memory-model-device-scope");
static_assert(capability::zeroed_workgroup_memory == "zeroed-workgroup-memory");
static_assert(capability::int64_atomics == "int64-atomics");
static_assert(capability::workgroup_int64_atomics == "workgroup-int64-atomics");
static_assert(capability::float32_atomics == "float32-atomics");
static_assert(capability::workgroup_float32_atomics == "workgroup-float32-atomics");
static_assert(capability::float32_atomic_add == "float32-atomic-add");
static_assert(capability::workgroup_float32_atomic_add == "workgroup-float32-atomic-add");
static_assert(capability::float64_atomics == "float64-atomics");
static_assert(capability::workgroup_float64_atomics == "workgroup-float64-atomics");
static_assert(capability::float64_atomic_add == "float64-atomic-add");
static_assert(capability::workgroup_float64_atomic_add == "workgroup-float64-atomic-add");
static_assert(capability::denorm_preserve16 == "denorm-preserve16");
static_assert(capability::denorm_preserve32 == "denorm-preserve32");
static_assert(capability::denorm_preserve64 == "denorm-preserve64");
static_assert(capability::denorm_flush16 == "denorm-flush16");
static_assert(capability::denorm_flush32 == "denorm-flush32");
static_assert(capability::denorm_flush64 == "denorm-flush64");
static_assert(capability::inf_nan_preserve16 == "inf-nan-preserve16");
static_assert(capability::inf_nan_preserve32 == "inf-nan-preserve32");
static_assert(capability::inf_nan_preserve64 == "inf-nan-preserve64");
static_assert(capability::round_even16 == "round-even16");
static_assert(capability::round_even32 == "round-even32");
static_assert(capability::round_even64 == "round-even64");
static_assert(capability::round_zero16 == "round-zero16");
static_assert(capability::round_zero32 == "round-zero32");
static_assert(capability::round_zero64 == "round-zero64");
static_assert(capability::mixed_denorms == "mixed-denorms");
static_assert(capability::mixed_denorms32 == "mixed-denorms32");
static_assert(capability::mixed_rounding == "mixed-rounding");
static_assert(capability::mixed_rounding32 == "mixed-rounding32");
static_assert(capability::local_size_id == "local-size-id");
static_assert(capability::subgroup_basic == "subgroup-basic");
static_assert(capability::subgroup_vote == "subgroup-vote");
static_assert(capability::subgroup_arithmetic == "subgroup-arithmetic");
static_assert(capability::subgroup_ballot == "subgroup-ballot");
static_assert(capability::subgroup_shuffle == "subgroup-shuffle");
static_assert(capability::subgroup_shuffle_relative == "subgroup-shuffle-relative");
static_assert(capability::subgroup_clustered == "subgroup-clustered");
static_assert(capability::subgroup_quad == "subgroup-quad");
static_assert(capability::subgroup_extended_types == "subgroup-extended-types");
static_assert(capability::subgroup_size_control == "subgroup-size-control");
static_assert(capability::shader_clock == "shader-clock");
static_assert(capability::subgroup_clock == "subgroup-clock");
static_assert(capability::indirect_dispatch == "indirect-dispatch");
static_assert(capability::host_code == "host-code");
static_assert(capability::transfer_queue == "transfer-queue");
static_assert(capability::profiling == "profiling");
static_assert(capability::pipeline_statistics == "pipeline-statistics");
static_assert(capability::code_statistics == "code-statistics");
static_assert(capability::graphics == "graphics");
static_assert(capability::present == "present");
static_assert(capability::mesh_shader == "mesh-shader");
static_assert(capability::task_shader == "task-shader");
static_assert(capability::wireframe == "wireframe");
static_assert(capability::depth_clamp == "depth-clamp");
static_assert(capability::depth_bias_clamp == "depth-bias-clamp");
static_assert(capability::independent_blend == "independent-blend");
static_assert(capability::indirect_first_instance == "indirect-first-instance");
static_assert(capability::first_instance == "first-instance");
static_assert(capability::flat_first_vertex == "flat-first-vertex");
static_assert(capability::bgra_vertices == "bgra-vertices");
static_assert(capability::texture_1d == "texture-1d");
static_assert(capability::cube_arrays == "cube-arrays");
static_assert(capability::texture_views == "texture-views");
static_assert(capability::multisampled_copy == "multisampled-copy");
static_assert(capability::depth_stencil_copy == "depth-stencil-copy");
static_assert(capability::compressed_read == "compressed-read");
static_assert(capability::vertex_stores == "vertex-stores");
static_assert(capability::fragment_stores == "fragment-stores");
static_assert(capability::sample_shading == "sample-shading");
static_assert(capability::clip_distance == "clip-distance");
static_assert(capability::cull_distance == "cull-distance");
static_assert(capability::draw_parameters == "draw-parameters");
static_assert(capability::primitive_id == "primitive-id");
static_assert(capability::demote_to_helper == "demote-to-helper");
static_assert(capability::vertex_subgroups == "vertex-subgroups");
static_assert(capability::fragment_subgroups == "fragment-subgroups");
static_assert(capability::mesh_subgroups == "mesh-subgroups");
static_assert(capability::texture_array_indexing == "texture-array-indexing");
static_assert(capability::texture_array_non_uniform_indexing ==
              "texture-array-non-uniform-indexing");
static_assert(capability::texture_gather_offsets == "texture-gather-offsets");
static_assert(capability::storage_extended_formats == "storage-extended-formats");
static_assert(capability::storage_read_without_format == "storage-read-without-format");
static_assert(capability::storage_write_without_format == "storage-write-without-format");
static_assert(capability::dynamic_cull_mode == "dynamic-cull-mode");
static_assert(capability::dynamic_front_face == "dynamic-front-face");
static_assert(capability::dynamic_topology == "dynamic-topology");
static_assert(capability::dynamic_any_topology == "dynamic-any-topology");
static_assert(capability::dynamic_primitive_restart == "dynamic-primitive-restart");
static_assert(capability::dynamic_depth_test == "dynamic-depth-test");
static_assert(capability::dynamic_depth_write == "dynamic-depth-write");
static_assert(capability::dynamic_depth_compare == "dynamic-depth-compare");
static_assert(capability::dynamic_depth_bias_enable == "dynamic-depth-bias-enable");
static_assert(capability::dynamic_depth_bias == "dynamic-depth-bias");
static_assert(capability::dynamic_stencil_test == "dynamic-stencil-test");
static_assert(capability::dynamic_stencil_ops == "dynamic-stencil-ops");
static_assert(capability::dynamic_stencil_masks == "dynamic-stencil-masks");
static_assert(capability::dynamic_blend_enable == "dynamic-blend-enable");
static_assert(capability::dynamic_blend_equation == "dynamic-blend-equation");
static_assert(capability::dynamic_write_mask == "dynamic-write-mask");
static_assert(capability::dynamic_vertex_input == "dynamic-vertex-input");
static_assert(capability::dynamic_polygon_mode == "dynamic-polygon-mode");
static_assert(capability::dynamic_depth_clamp == "dynamic-depth-clamp");
static_assert(capability::dynamic_alpha_to_coverage == "dynamic-alpha-to-coverage");
static_assert(capability::dynamic_sample_mask == "dynamic-sample-mask");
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

}  // namespace
}  // namespace compatibility
