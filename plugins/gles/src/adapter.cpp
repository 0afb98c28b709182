#include "adapter.hpp"

#include <halyard/os/memory.hpp>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "failure.hpp"
#include "formats.hpp"
#include "halyard/backend_array.hpp"
#include "halyard/capability.hpp"
#include "timer.hpp"

namespace halyard::gles {
namespace {

constexpr std::array<const char*, 1> kShaderFormats{"glsl-es"};
/// Drivers keep sizes and offsets in 32 bits, some of them signed.
constexpr std::uint64_t kMaxBufferSize = (std::uint64_t{1} << 31) - 256;
constexpr GLenum kDedicatedKilobytesNvx = 0x9047;

std::uint32_t least(const Gl& gl, std::initializer_list<GLenum> limits) {
  std::int64_t value = INT32_MAX;
  for (const GLenum limit : limits) {
    // A size of 2^31 or more may come back as a negative number.
    if (const std::int64_t one = gl.number(limit); one >= 0) value = std::min(value, one);
  }
  return static_cast<std::uint32_t>(value);
}

bool can_draw(const Gl& gl) { return gl.CopyImageSubData && gl.DrawElementsInstancedBaseVertex; }

std::vector<const char*> capabilities_of(const Gl& gl) {
  namespace can = capability;
  std::vector<const char*> names{can::indirect_dispatch.data()};
  if (gl.is_32) names.push_back("glsl-es-3.2");
  if (!can_draw(gl)) return names;
  const std::initializer_list<std::pair<std::string_view, bool>> rows{
      {can::graphics, true},
      {can::first_instance, true},
      {can::indirect_stride, true},
      {can::occlusion_queries, true},
      {can::multisampled_copy, true},
      {can::reinterpreting_copy, true},
      {can::target_gaps, true},
      {can::depth_resolve, true},
      {can::read_only_aspect, true},
      {can::dual_source_blending, gl.has("blend_func_extended")},
      {can::texture_views, gl.TextureView != nullptr},
      {can::view_formats, gl.TextureView != nullptr},
      {can::cube_views, gl.TextureView != nullptr},
      {can::border_color, gl.has_32("texture_border_clamp")},
      {can::independent_blend, gl.ColorMaski != nullptr},
      {can::depth_bias_clamp, gl.PolygonOffsetClamp != nullptr},
      {can::viewport_depth_clamp, true},  // Derived GLSL ES does it.
      {can::depth_clamp, gl.has("depth_clamp")},
      {can::cube_arrays, lists(gl.extensions.c_str(), "GL_EXT_texture_cube_map_array")},
      {can::texture_array_indexing, gl.has_32("gpu_shader5")},
      {can::sample_shading,
       gl.has("sample_variables") && gl.has("shader_multisample_interpolation")},
      {can::vertex_stores,
       least(gl, {GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, GL_MAX_VERTEX_IMAGE_UNIFORMS}) > 0},
      {can::fragment_stores,
       least(gl, {GL_MAX_FRAGMENT_SHADER_STORAGE_BLOCKS, GL_MAX_FRAGMENT_IMAGE_UNIFORMS}) > 0}};
  for (const auto& [name, has] : rows) {
    if (has) names.push_back(name.data());
  }
  // A program holds no state, so all that there is can change between draws.
  for (const std::string_view name : can::dynamic_state) {
    if (name != can::dynamic_polygon_mode) names.push_back(name.data());
  }
  return names;
}

HalyardGraphicsInfo graphics_limits(const Gl& gl) {
  const std::uint32_t units =
      least(gl, {GL_MAX_TEXTURE_IMAGE_UNITS, GL_MAX_VERTEX_TEXTURE_IMAGE_UNITS,
                 GL_MAX_COMPUTE_TEXTURE_IMAGE_UNITS});
  return {.struct_size = sizeof(HalyardGraphicsInfo),
          .max_texture_size = least(gl, {GL_MAX_TEXTURE_SIZE, GL_MAX_CUBE_MAP_TEXTURE_SIZE,
                                         GL_MAX_FRAMEBUFFER_WIDTH, GL_MAX_FRAMEBUFFER_HEIGHT}),
          .max_texture_size_3d = least(gl, {GL_MAX_3D_TEXTURE_SIZE}),
          .max_texture_layers = least(gl, {GL_MAX_ARRAY_TEXTURE_LAYERS}),
          .max_sampled_textures = units,
          .max_samplers = units,
          .max_storage_textures = least(gl, {GL_MAX_COMPUTE_IMAGE_UNIFORMS, GL_MAX_IMAGE_UNITS}),
          .max_anisotropy = gl.has("texture_filter_anisotropic")
                                ? least(gl, {GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT})
                                : 1,
          .max_color_targets = least(gl, {GL_MAX_DRAW_BUFFERS, GL_MAX_COLOR_ATTACHMENTS}),
          .max_vertex_buffers = least(gl, {GL_MAX_VERTEX_ATTRIB_BINDINGS}),
          .max_vertex_attributes = least(gl, {GL_MAX_VERTEX_ATTRIBS}),
          .max_varyings = least(gl, {GL_MAX_VARYING_VECTORS})};
}

HalyardDeviceInfo compute_limits(const Gl& gl) {
  HalyardDeviceInfo info{
      .max_buffer_size = kMaxBufferSize,
      .max_storage_range =
          std::min<std::uint64_t>(least(gl, {GL_MAX_SHADER_STORAGE_BLOCK_SIZE}), kMaxBufferSize),
      .max_uniform_range = least(gl, {GL_MAX_UNIFORM_BLOCK_SIZE}) & ~15U,
      .storage_alignment = std::max(least(gl, {GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT}), 4U),
      .uniform_alignment = std::max(least(gl, {GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT}), 16U),
      .max_storage_bindings =
          least(gl, {GL_MAX_COMPUTE_SHADER_STORAGE_BLOCKS, GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS}),
      .max_uniform_bindings =
          least(gl, {GL_MAX_COMPUTE_UNIFORM_BLOCKS, GL_MAX_VERTEX_UNIFORM_BLOCKS,
                     GL_MAX_FRAGMENT_UNIFORM_BLOCKS}),
      .max_push_size = kMaxPushSize,
      .max_group_invocations = least(gl, {GL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS}),
      .max_workgroup_memory = least(gl, {GL_MAX_COMPUTE_SHARED_MEMORY_SIZE})};
  for (GLuint axis = 0; axis < 3; ++axis) {
    GLint value = 0;
    gl.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_COUNT, axis, &value);
    info.max_groups[axis] = value;
    gl.GetIntegeri_v(GL_MAX_COMPUTE_WORK_GROUP_SIZE, axis, &value);
    info.max_group_size[axis] = value;
  }
  return info;
}

/// OpenGL ES does not say, so this goes by the names.
std::uint32_t kind_of(const std::string& name, const std::string& vendor) {
  if (name.contains("llvmpipe") || name.contains("softpipe") || name.contains("SwiftShader")) {
    return HALYARD_DEVICE_CPU;
  }
  return vendor.starts_with("NVIDIA") && !name.contains("Tegra") ? HALYARD_DEVICE_DISCRETE_GPU
                                                                 : HALYARD_DEVICE_INTEGRATED_GPU;
}

std::uint64_t memory_size_of(const Gl& gl) {
  if (lists(gl.extensions.c_str(), "GL_NVX_gpu_memory_info")) {
    return static_cast<std::uint64_t>(gl.number(kDedicatedKilobytesNvx)) << 10;
  }
  return os::physical_memory();
}

}  // namespace

Adapter::Adapter(const Egl& egl, EGLDisplay its_display) : display(its_display) {
  const EglContext context(egl, {.display = display, .robust = true});
  const Gl gl(egl);
  name = gl.text(GL_RENDERER);
  vendor = gl.text(GL_VENDOR);
  driver = gl.text(GL_VERSION);
  if (!gl.BufferStorage) throw Failure(HALYARD_UNAVAILABLE, name + " lacks GL_EXT_buffer_storage");
  capabilities = capabilities_of(gl);
  profiling = {.struct_size = sizeof(profiling),
               .timing = HALYARD_TIMING_STAMPS,
               .tick_ns = 1,
               .tick_bits = {Timer::tick_bits(gl)}};
  if (profiling.tick_bits[HALYARD_QUEUE_MAIN] != 0) {
    capabilities.push_back(capability::profiling.data());
    capabilities.push_back(capability::timestamp_queries.data());
  }

  info = compute_limits(gl);
  info.name = name.c_str();
  info.vendor = vendor.c_str();
  info.driver = driver.c_str();
  info.kind = kind_of(name, vendor);
  info.robustness = context.is_robust() && gl.has_32("robust_buffer_access_behavior")
                        ? HALYARD_ROBUSTNESS_BUFFER
                        : HALYARD_ROBUSTNESS_NONE;
  info.unified_memory = info.kind != HALYARD_DEVICE_DISCRETE_GPU;
  info.memory_size = memory_size_of(gl);
  info.capabilities = abi::array_of(capabilities);
  info.profiling = &profiling;
  info.shader_formats = abi::array_of(kShaderFormats);
  if (can_draw(gl)) {
    formats = supported_formats(gl);
    graphics = graphics_limits(gl);
    graphics.formats = abi::array_of(formats);
    info.graphics = &graphics;
  }
  gl.check("asking for the device's limits");
}

}  // namespace halyard::gles
