#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/block.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"

/// A device's properties, limits and memory usage.
namespace halyard {

/// The type of a device, in the order that open_device prefers.
enum class DeviceKind : std::uint8_t { discrete_gpu, integrated_gpu, virtual_gpu, other, cpu };

/// The guarantee for a shader's out-of-bounds access through a binding. Access through a buffer
/// address is never bounds-checked.
enum class Robustness : std::uint8_t {
  none,    ///< No guarantee.
  buffer,  ///< The access stays within the memory of the bound buffer.
  /// Reads outside the bound range return zero, and writes are discarded. The device may round a
  /// storage range's size up to a multiple of 4, and a uniform range's to a multiple of 256.
  range,
};

/// The enumerator's name.
HALYARD_API std::string_view to_string(DeviceKind kind);
HALYARD_API std::string_view to_string(Robustness robustness);

/// A device's limits. Sizes and alignments are in bytes, and a "group" is a workgroup.
struct Limits {
  std::uint64_t max_buffer_size = 0;
  std::uint64_t max_storage_range = 0;
  std::uint64_t max_uniform_range = 0;
  std::uint32_t storage_alignment = 0;     ///< For a storage buffer binding's offset.
  std::uint32_t uniform_alignment = 0;     ///< For a uniform buffer binding's offset.
  std::uint32_t max_storage_bindings = 0;  ///< Per kernel.
  std::uint32_t max_uniform_bindings = 0;
  std::uint32_t max_push_size = 0;
  std::array<std::uint32_t, 3> max_groups{};
  std::array<std::uint32_t, 3> max_group_size{};
  std::uint32_t max_group_invocations = 0;
  std::uint32_t max_workgroup_memory = 0;
  std::uint32_t min_subgroup_size = 0;
  std::uint32_t max_subgroup_size = 0;
  std::uint32_t max_subgroups_per_group = 0;  ///< Applies when a subgroup size is required.
  // Planned pipeline layouts stay within these three. Only a variant that keeps its own set numbers
  // can exceed them. They are zero on a device that does not use descriptor sets.
  std::uint32_t max_sets = 0;
  std::uint32_t max_dynamic_storage_bindings = 0;
  std::uint32_t max_dynamic_uniform_bindings = 0;

  // These are zero without capability::graphics. All binding limits, including those above, apply
  // to the total over a render pipeline's stages.
  std::uint32_t max_texture_size = 0;  ///< Per side, for non-3D textures and render targets.
  std::uint32_t max_texture_size_3d = 0;
  std::uint32_t max_texture_layers = 0;
  std::uint32_t max_sampled_textures = 0;  ///< A combined texture also counts as a sampler.
  std::uint32_t max_samplers = 0;
  std::uint32_t max_storage_textures = 0;
  std::uint32_t max_anisotropy = 0;
  std::uint32_t max_color_targets = 0;
  std::uint32_t max_vertex_buffers = 0;
  std::uint32_t max_vertex_attributes = 0;  ///< Attribute locations must be below this.
  std::uint32_t max_varyings = 0;           ///< Inter-stage locations must be below this.
  // These need capability::mesh_shader, and also apply to task shaders.
  std::uint32_t max_mesh_groups = 0;  ///< In each dimension.
  std::uint32_t max_mesh_total_groups = 0;
  std::uint32_t max_mesh_invocations = 0;
  std::uint32_t max_mesh_vertices = 0;
  std::uint32_t max_mesh_primitives = 0;
  std::uint32_t max_mesh_memory = 0;   ///< Replaces max_workgroup_memory.
  std::uint32_t max_task_payload = 0;  ///< The payload also counts towards max_mesh_memory.

  /// The subgroup size of a kernel that does not require one, or zero if the backend does not
  /// report it. For SPIR-V 1.6 code, the driver may choose any size instead.
  std::uint32_t default_subgroup_size = 0;

  std::uint32_t max_pass_layers = 0;  ///< PassDesc::layers, with capability::layered_rendering.
  std::uint32_t max_views = 0;        ///< PassDesc::views, with capability::multiview.
};

/// A cooperative matrix multiply-add that a subgroup supports: `result = a * b + c`, where `a` has
/// `m` rows and `k` columns, and `b` has `k` rows and `n` columns.
struct MatrixShape {
  std::uint32_t m = 0;
  std::uint32_t n = 0;
  std::uint32_t k = 0;
  ScalarType a{};
  ScalarType b{};
  ScalarType c{};
  ScalarType result{};
  bool saturates = false;  ///< Whether the addition of `c` saturates.

  bool operator==(const MatrixShape&) const = default;
};

/// Formats a shape as in "16x8x32 int8*int8+int32->int32 saturating". The sizes are m, n and k.
HALYARD_API std::string to_string(const MatrixShape& shape);

/// A device's identity, limits and capabilities.
struct HALYARD_API DeviceInfo {
  std::string backend{};    ///< Such as "vulkan".
  std::uint32_t index = 0;  ///< Among that backend's devices.
  std::string name{};
  std::string vendor{};
  std::uint32_t vendor_id = 0;  ///< The PCI or Khronos id.
  std::uint32_t device_id = 0;
  std::string driver{};  ///< The driver's name and version, and the API version.
  DeviceKind kind = DeviceKind::other;
  std::uint64_t memory_size = 0;  ///< The size of the largest device-local heap.
  bool unified_memory = false;    ///< Whether the device and the host share that memory.
  Robustness robustness = Robustness::none;
  Limits limits{};
  std::vector<std::string> capabilities{};    ///< Sorted; see capability.hpp.
  std::vector<std::string> shader_formats{};  ///< The values of Variant::format that it runs.
  std::vector<FormatSupport> formats{};       ///< Indexed by Format; see `support`.
  std::vector<MatrixShape> matrix_shapes{};   ///< With capability::cooperative_matrix.
  /// With capability::timestamp_queries: the nanoseconds in one tick of Graph::write_timestamp, and
  /// the number of bits at which its count wraps. Otherwise zero.
  double timestamp_ns = 0;
  std::uint32_t timestamp_bits = 0;

  bool has(std::string_view capability) const;  ///< Whether `capabilities` has this name.
  FormatSupport support(Format format) const;   ///< What the device can do with a format.
};

/// The size and usage of one memory heap.
struct MemoryHeap {
  bool device_local = false;
  std::uint64_t size = 0;
  /// The bytes that this process can use before allocations fail or slow down, and the bytes it
  /// uses now. Both come from the driver if it reports them, and are estimates otherwise.
  std::uint64_t budget = 0;
  std::uint64_t usage = 0;
  /// In this Device's buffers and textures, internal ones included.
  std::uint64_t buffer_bytes = 0;
};

/// The memory used by the buffers and textures that share a heap and a label.
struct MemoryUse {
  std::uint32_t heap = 0;  ///< An index into Device::memory.
  std::string label{};
  std::uint64_t bytes = 0;
  std::uint64_t count = 0;  ///< The number of buffers and textures.
};

}  // namespace halyard
