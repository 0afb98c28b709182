#include "runtime/backend.hpp"

#include <algorithm>
#include <array>

#include "halyard/capability.hpp"
#include "plan/work.hpp"
#include "runtime/backend_rules.hpp"
#include "runtime/failure.hpp"

namespace halyard::detail {
namespace {

static_assert(std::to_underlying(DeviceKind::cpu) == HALYARD_DEVICE_CPU);
static_assert(std::to_underlying(Robustness::range) == HALYARD_ROBUSTNESS_RANGE);
static_assert(std::to_underlying(Intent::read_back) == HALYARD_INTENT_READ_BACK);
static_assert(std::to_underlying(Access::write) == HALYARD_ACCESS_WRITE);
static_assert(std::to_underlying(BindingKind::storage_texture) == HALYARD_BINDING_STORAGE_TEXTURE);

ErrorCode code_of(HalyardStatus status) {
  switch (status) {
    case HALYARD_TIMEOUT: return ErrorCode::timeout;
    case HALYARD_OUT_OF_MEMORY: return ErrorCode::out_of_memory;
    case HALYARD_DEVICE_LOST: return ErrorCode::device_lost;
    case HALYARD_UNAVAILABLE: return ErrorCode::unavailable;
    case HALYARD_UNSUPPORTED: return ErrorCode::unsupported;
    case HALYARD_INVALID_SHADER: return ErrorCode::invalid_shader;
    default: return ErrorCode::driver_failure;
  }
}

std::string text(const char* or_null) { return or_null != nullptr ? or_null : ""; }

std::vector<std::string> texts(abi::Items<const char*> items) {
  std::vector<std::string> all;
  for (const char* item : items) all.emplace_back(item);
  return all;
}

std::vector<FormatSupport> formats_of(const HalyardGraphicsInfo& graphics) {
  std::vector<FormatSupport> formats(graphics.formats.count > 0 ? kFormatCount : 0);
  for (const HalyardFormatSupport& it : abi::Items<HalyardFormatSupport>(graphics.formats)) {
    if (it.format == 0 || it.format >= kFormatCount) continue;  // The backend may be newer.
    const auto has = [&](std::uint32_t feature) { return (it.features & feature) != 0; };
    formats[it.format] = {.available = true,
                          .sampled = has(HALYARD_FORMAT_SAMPLED),
                          .filterable = has(HALYARD_FORMAT_FILTERABLE),
                          .storage = has(HALYARD_FORMAT_STORAGE),
                          .target = has(HALYARD_FORMAT_TARGET),
                          .blendable = has(HALYARD_FORMAT_BLENDABLE),
                          .samples = static_cast<std::uint8_t>(it.samples)};
  }
  return formats;
}

Limits limits_of(const HalyardDeviceInfo& info, const HalyardGraphicsInfo& graphics) {
  return {.max_buffer_size = info.max_buffer_size,
          .max_storage_range = info.max_storage_range,
          .max_uniform_range = info.max_uniform_range,
          .storage_alignment = info.storage_alignment,
          .uniform_alignment = info.uniform_alignment,
          .max_storage_bindings = info.max_storage_bindings,
          .max_uniform_bindings = info.max_uniform_bindings,
          .max_push_size = info.max_push_size,
          .max_groups = std::to_array(info.max_groups),
          .max_group_size = std::to_array(info.max_group_size),
          .max_group_invocations = info.max_group_invocations,
          .max_workgroup_memory = info.max_workgroup_memory,
          .min_subgroup_size = info.min_subgroup_size,
          .max_subgroup_size = info.max_subgroup_size,
          .max_subgroups_per_group = info.max_subgroups_per_group,
          .max_sets = std::min(info.max_sets, plan::kMaxSets),
          .max_dynamic_storage_bindings = info.max_dynamic_storage_bindings,
          .max_dynamic_uniform_bindings = info.max_dynamic_uniform_bindings,
          .max_texture_size = graphics.max_texture_size,
          .max_texture_size_3d = graphics.max_texture_size_3d,
          .max_texture_layers = graphics.max_texture_layers,
          .max_sampled_textures = graphics.max_sampled_textures,
          .max_samplers = graphics.max_samplers,
          .max_storage_textures = graphics.max_storage_textures,
          .max_anisotropy = graphics.max_anisotropy,
          .max_color_targets = std::min(graphics.max_color_targets, kMaxColorTargets),
          .max_vertex_buffers = std::min(graphics.max_vertex_buffers, kMaxVertexBuffers),
          .max_vertex_attributes = std::min(graphics.max_vertex_attributes, kMaxVertexAttributes),
          .max_varyings = graphics.max_varyings,
          .max_mesh_groups = graphics.max_mesh_groups,
          .max_mesh_total_groups = graphics.max_mesh_total_groups,
          .max_mesh_invocations = graphics.max_mesh_invocations,
          .max_mesh_vertices = graphics.max_mesh_vertices,
          .max_mesh_primitives = graphics.max_mesh_primitives,
          .max_mesh_memory = graphics.max_mesh_memory,
          .max_task_payload = graphics.max_task_payload};
}

/// It borrows from `info` and from `names`, which it fills in.
HalyardDeviceDesc device_desc(const DeviceInfo& info, std::vector<const char*>& names) {
  for (const std::string& name : info.capabilities) names.push_back(name.c_str());
  return {.struct_size = sizeof(HalyardDeviceDesc),
          .index = info.index,
          .capabilities = abi::array_of(names),
          .robust = info.robustness != Robustness::none};
}

}  // namespace

Failure backend_failure(HalyardStatus status, HalyardError& error) noexcept {
  error.message[sizeof(error.message) - 1] = '\0';
  const std::string_view message = error.message;
  return fail(code_of(status), {message.empty() ? to_string(code_of(status)) : message});
}

Result<std::unique_ptr<Instance>> Instance::create(const HalyardBackend& table,
                                                   const DeviceDesc& desc, const void* native) {
  if (table.abi_version != HALYARD_BACKEND_ABI_VERSION) {
    return fail(ErrorCode::unavailable, {"it was built for version ", table.abi_version,
                                         " of the backend ABI, and this library has version ",
                                         unsigned{HALYARD_BACKEND_ABI_VERSION}});
  }
  auto instance = std::make_unique<Instance>(table, desc);
  if (!is_complete(instance->table_)) {
    return fail(ErrorCode::unavailable, {"its table of ", table.struct_size,
                                         " bytes lacks a function that the ABI requires"});
  }
  if (native != nullptr && instance->interop_.request == nullptr) {
    return fail(ErrorCode::unsupported, {"it cannot adopt a device"});
  }
  if (const std::string_view name = table.name;
      name.empty() || name.find_first_of(":.") != std::string_view::npos) {
    return fail(ErrorCode::unavailable, {"its name is empty, or has a colon or a dot in it"});
  }
  const std::string prefix = join({table.name, "."});
  std::vector<HalyardOption> options;
  for (const auto& [key, value] : desc.backends.options) {
    if (key.starts_with(prefix)) options.push_back({key.c_str() + prefix.size(), value.c_str()});
  }

  const HalyardInstanceDesc instance_desc{
      .struct_size = sizeof(HalyardInstanceDesc),
      .validate = desc.validate,
      .options = abi::array_of(options),
      .on_message =
          [](void* context, std::uint32_t severity, const char* message) {
            static_cast<Instance*>(context)->tell(
                severity == HALYARD_SEVERITY_WARNING ? Severity::warning : Severity::error,
                message != nullptr ? message : "");
          },
      .context = instance.get(),
      .backend_context = instance->table_.context,
      .native = native};
  HALYARD_TRY(call_backend(table.create_instance, &instance_desc, &instance->handle_));
  const HalyardArray devices = table.list_devices(instance->handle_);
  if (devices.count == 0) return fail(ErrorCode::unavailable, {"it has no device"});
  if (!is_readable(devices, 1)) {
    return fail(ErrorCode::unavailable, {"its array of devices has no data or no stride"});
  }
  for (const std::byte& start : abi::Items<std::byte>(devices)) {
    const auto device = widen<HalyardDeviceInfo>(&start, devices.stride);
    if (const std::string_view flaw = flaw_in(device, instance->table_); !flaw.empty()) {
      return fail(ErrorCode::unavailable,
                  {"it describes device ", instance->devices_.size(), " wrongly: ", flaw});
    }
    instance->devices_.push_back(device);
  }
  return instance;
}

Instance::Instance(const HalyardBackend& table, const DeviceDesc& desc)
    : table_(widen<HalyardBackend>(&table, table.struct_size)),
      graphics_(widen(table_.graphics)),
      profiling_(widen(table_.profiling)),
      interop_(widen(table_.interop)),
      on_message_(desc.on_message) {}

Instance::~Instance() {
  if (handle_ != nullptr) table_.destroy_instance(handle_);
}

DeviceInfo Instance::describe(std::uint32_t index) const {
  const HalyardDeviceInfo& from = devices()[index];
  const HalyardGraphicsInfo graphics =
      widen(declares(from, capability::graphics) ? from.graphics : nullptr);
  DeviceInfo info{.backend = table_.name,
                  .index = index,
                  .name = text(from.name),
                  .vendor = text(from.vendor),
                  .vendor_id = from.vendor_id,
                  .device_id = from.device_id,
                  .driver = text(from.driver),
                  .kind = static_cast<DeviceKind>(from.kind),
                  .memory_size = from.memory_size,
                  .unified_memory = from.unified_memory != 0,
                  .robustness = static_cast<Robustness>(from.robustness),
                  .limits = limits_of(from, graphics),
                  .capabilities = texts(from.capabilities),
                  .shader_formats = texts(from.shader_formats),
                  .formats = formats_of(graphics)};
  std::ranges::sort(info.capabilities);
  return info;
}

HalyardProfilingInfo Instance::profiling_of(std::uint32_t index) const {
  return widen(devices()[index].profiling);
}

Result<> Instance::request(const DeviceInfo& info, void* native) const {
  std::vector<const char*> capabilities;
  const HalyardDeviceDesc desc = device_desc(info, capabilities);
  return call_backend(interop_.request, handle_, &desc, native);
}

Result<BackendDevice> BackendDevice::open(std::unique_ptr<Instance> instance,
                                          const DeviceInfo& info, std::optional<Bytes> cache) {
  std::vector<const char*> capabilities;
  HalyardDeviceDesc desc = device_desc(info, capabilities);
  desc.keep_cache = cache.has_value();
  if (cache && !cache->empty()) {
    desc.cache = cache->data();
    desc.cache_size = cache->size();
  }
  const HalyardBackend& table = instance->table();
  HalyardDevice* handle = nullptr;
  HALYARD_TRY(call_backend(table.open_device, instance->handle(), &desc, &handle));
  return BackendDevice(std::move(instance), Owner(handle, table.close_device));
}

}  // namespace halyard::detail
