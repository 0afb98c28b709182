#include "idle_backend.hpp"

#include <array>
#include <utility>
#include <vector>

#include "halyard/backend_array.hpp"
#include "halyard/backend_graphics.h"
#include "target.hpp"

namespace halyard::fuzz {
namespace {

std::vector<const char*> offered;

/// Every object is an allocation, so that the sanitizer sees one that leaks or is destroyed twice.
template <class Handle>
HalyardStatus make(Handle** handle) {
  *handle = reinterpret_cast<Handle*>(new char);
  return HALYARD_OK;
}

constexpr auto kCreate = [](HalyardDevice*, auto, auto handle, HalyardError*) {
  return make(handle);
};
constexpr auto kAccept = [](auto...) -> HalyardStatus { return HALYARD_OK; };

HalyardArray describe(HalyardInstance*) {
  static constexpr std::array kShaderFormats{"spirv"};
  static constexpr auto kTextureFormats = [] {
    std::array<HalyardFormatSupport, kFormatCount> all{};
    for (std::uint32_t format = 0; format < all.size(); ++format) all[format] = {format, 31, 1 + 4};
    return all;
  }();
  static const HalyardGraphicsInfo kGraphics{.struct_size = sizeof(HalyardGraphicsInfo),
                                             .formats = abi::array_of(kTextureFormats),
                                             .max_texture_size = 1024,
                                             .max_texture_size_3d = 256,
                                             .max_texture_layers = 12,
                                             .max_sampled_textures = 24,
                                             .max_samplers = 24,
                                             .max_storage_textures = 6,
                                             .max_color_targets = 4,
                                             .max_vertex_buffers = 4,
                                             .max_vertex_attributes = 16,
                                             .max_varyings = 16,
                                             .max_mesh_groups = 16,
                                             .max_mesh_total_groups = 16,
                                             .max_mesh_invocations = 128,
                                             .max_mesh_vertices = 256,
                                             .max_mesh_primitives = 256,
                                             .max_mesh_memory = 1 << 14};
  static HalyardDeviceInfo info{.name = "Idle",
                                .plan_parts = HALYARD_PLAN_SETS,
                                .max_buffer_size = 1 << 20,
                                .max_storage_range = 1 << 16,
                                .max_uniform_range = 1 << 14,
                                .storage_alignment = 16,
                                .uniform_alignment = 64,
                                .max_storage_bindings = 12,
                                .max_uniform_bindings = 6,
                                .max_push_size = 128,
                                .max_groups = {16, 16, 16},
                                .max_group_size = {1024, 1024, 64},
                                .max_group_invocations = 1024,
                                .max_workgroup_memory = 1 << 15,
                                .min_subgroup_size = 8,
                                .max_subgroup_size = 32,
                                .max_sets = 4,
                                .max_dynamic_storage_bindings = 4,
                                .max_dynamic_uniform_bindings = 4};
  info.capabilities = abi::array_of(offered);
  info.shader_formats = abi::array_of(kShaderFormats);
  info.graphics = &kGraphics;
  return abi::array_of(std::span(&info, 1));
}

constexpr HalyardGraphics kGraphicsCalls{
    .struct_size = sizeof(HalyardGraphics),
    .create_texture = [](auto, auto, auto* info, auto) { return make(&info->texture); },
    .create_view = kCreate,
    .create_sampler = kCreate,
    .create_render_pipeline = kCreate};

constexpr HalyardBackend kIdle{
    .struct_size = sizeof(HalyardBackend),
    .abi_version = HALYARD_BACKEND_ABI_VERSION,
    .name = "idle",
    .create_instance = [](auto, auto instance, auto) { return make(instance); },
    .destroy_instance = [](auto instance) { delete reinterpret_cast<char*>(instance); },
    .list_devices = describe,
    .open_device = [](auto, auto, auto device, auto) { return make(device); },
    .close_device = [](auto device) { delete reinterpret_cast<char*>(device); },
    .query_heap = [](auto...) { return 0U; },
    .create_buffer = [](auto, auto, auto* info, auto) { return make(&info->buffer); },
    .create_module = kCreate,
    .create_kernel = kCreate,
    .create_recording = kCreate,
    .destroy = [](auto, auto, void* handle) { delete static_cast<char*>(handle); },
    .record = kAccept,
    .submit = kAccept,
    .poll = kAccept,
    .wait = kAccept,
    .create_layout = kCreate,
    .create_group = [](auto, auto, auto group, auto, auto) { return make(group); },
    .graphics = &kGraphicsCalls};

}  // namespace

Device open_idle_device(std::span<const std::string> capabilities) {
  offered = {"graphics"};
  for (const std::string& name : capabilities) offered.push_back(name.c_str());
  auto device = open_device({.name = kIdle.name, .backends = {.extra = {&kIdle}}});
  if (!device) require(false, device.error().message);
  return *std::move(device);
}

}  // namespace halyard::fuzz
