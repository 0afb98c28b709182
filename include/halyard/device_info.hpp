#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/block.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"

namespace halyard {

/// In the order that open_device prefers them.
enum class DeviceKind : std::uint8_t { discrete_gpu, integrated_gpu, virtual_gpu, other, cpu };

/// How tightly a shader's out-of-range access through a binding is contained. Access through a
/// buffer address is never contained.
enum class Robustness : std::uint8_t {
  none,    ///< Not at all.
  buffer,  ///< To the memory of the bound buffer.
  /// To the bound range: reads outside it give zero, and writes are dropped. The device may round
  /// a storage range's size up to a multiple of 4, and a uniform range's to one of 256.
  range,
};

/// The enumerator's name.
HALYARD_API std::string_view to_string(DeviceKind kind);
HALYARD_API std::string_view to_string(Robustness robustness);

/// Sizes and alignments are in bytes.
struct Limits {
  std::uint64_t max_buffer_size = 0;
  std::uint64_t max_storage_range = 0;
  std::uint64_t max_uniform_range = 0;
  std::uint32_t storage_alignment = 0;     ///< Of a storage binding's offset.
  std::uint32_t uniform_alignment = 0;     ///< Of a uniform binding's offset.
  std::uint32_t max_storage_bindings = 0;  ///< Used by one kernel.
  std::uint32_t max_uniform_bindings = 0;
  std::uint32_t max_push_size = 0;
  std::array<std::uint32_t, 3> max_groups{};
  std::array<std::uint32_t, 3> max_group_size{};
  std::uint32_t max_group_invocations = 0;
  std::uint32_t max_workgroup_memory = 0;
  std::uint32_t min_subgroup_size = 0;
  std::uint32_t max_subgroup_size = 0;
  std::uint32_t max_subgroups_per_group = 0;  ///< Where a subgroup size is required.
  // These bound the layouts that are planned; only a variant that keeps its own set numbers can
  // exceed one. They are zero on a device that does not bind through descriptor sets.
  std::uint32_t max_sets = 0;
  std::uint32_t max_dynamic_storage_bindings = 0;
  std::uint32_t max_dynamic_uniform_bindings = 0;

  // Zero without capability::graphics. The limits on bindings, those above too, hold for all of a
  // render pipeline's stages together.
  std::uint32_t max_texture_size = 0;  ///< The side of any texture but a 3D one, and of a target.
  std::uint32_t max_texture_size_3d = 0;
  std::uint32_t max_texture_layers = 0;
  std::uint32_t max_sampled_textures = 0;  ///< One combined with its sampler counts as both.
  std::uint32_t max_samplers = 0;
  std::uint32_t max_storage_textures = 0;
  std::uint32_t max_anisotropy = 0;
  std::uint32_t max_color_targets = 0;
  std::uint32_t max_vertex_buffers = 0;
  std::uint32_t max_vertex_attributes = 0;  ///< Locations are below it.
  std::uint32_t max_varyings = 0;           ///< Likewise, between stages.
  // With capability::mesh_shader. They hold for task shaders too.
  std::uint32_t max_mesh_groups = 0;  ///< In each dimension.
  std::uint32_t max_mesh_total_groups = 0;
  std::uint32_t max_mesh_invocations = 0;
  std::uint32_t max_mesh_vertices = 0;
  std::uint32_t max_mesh_primitives = 0;
  std::uint32_t max_mesh_memory = 0;   ///< In place of max_workgroup_memory.
  std::uint32_t max_task_payload = 0;  ///< It also counts towards max_mesh_memory.

  /// The subgroup size of a kernel that requires none, unless its code is SPIR-V 1.6, for which the
  /// driver may choose any. Zero if the backend does not say.
  std::uint32_t default_subgroup_size = 0;
};

/// A multiply-add of cooperative matrices that a subgroup can do: `result = a * b + c`, where `a`
/// has `m` rows and `k` columns, and `b` has `k` rows and `n` columns.
struct MatrixShape {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
  ScalarType a{};
  ScalarType b{};
  ScalarType c{};
  ScalarType result{};
  bool saturates = false;  ///< Whether adding `c` does.

  bool operator==(const MatrixShape&) const = default;
};

/// Such as "16x8x32 int8*int8+int32->int32 saturating", with the sizes in the order m, n, k.
HALYARD_API std::string to_string(const MatrixShape& shape);

struct HALYARD_API DeviceInfo {
  std::string backend{};    ///< Such as "vulkan".
  std::uint32_t index = 0;  ///< Among that backend's devices.
  std::string name{};
  std::string vendor{};
  std::uint32_t vendor_id = 0;  ///< The PCI or Khronos id.
  std::uint32_t device_id = 0;
  std::string driver{};  ///< Its name and version, and the API's version.
  DeviceKind kind = DeviceKind::other;
  std::uint64_t memory_size = 0;  ///< Of the largest heap that is local to the device.
  bool unified_memory = false;    ///< Whether the device and the host share that memory.
  Robustness robustness = Robustness::none;
  Limits limits{};
  std::vector<std::string> capabilities{};    ///< Sorted; see capability.hpp.
  std::vector<std::string> shader_formats{};  ///< The Variant::format names that it runs.
  std::vector<FormatSupport> formats{};       ///< By Format's values; see `support`.
  std::vector<MatrixShape> matrix_shapes{};   ///< With capability::cooperative_matrix.

  bool has(std::string_view capability) const;
  FormatSupport support(Format format) const;
};

struct MemoryHeap {
  bool device_local = false;
  std::uint64_t size = 0;
  /// What this process can use before allocations fail or slow down, and what it uses now. They are
  /// the driver's figures where it gives any, and estimates elsewhere.
  std::uint64_t budget = 0;
  std::uint64_t usage = 0;
  std::uint64_t buffer_bytes = 0;  ///< In this Device's buffers and textures, its own included.
};

struct MemoryUse {
  std::uint32_t heap = 0;  ///< Into Device::memory.
  std::string label{};
  std::uint64_t bytes = 0;
  std::uint64_t count = 0;  ///< Of buffers and textures.
};

}  // namespace halyard
