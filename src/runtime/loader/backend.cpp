#include "runtime/loader/backend.hpp"

#include <string>
#include <utility>

#include "runtime/handles/failure.hpp"
#include "runtime/loader/backend_info.hpp"
#include "runtime/loader/backend_rules.hpp"

namespace halyard::detail {
namespace {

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
    case HALYARD_LIMIT_EXCEEDED: return ErrorCode::limit_exceeded;
    default: return ErrorCode::driver_failure;
  }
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
  return device_info_from(devices()[index], table_.name, index);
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
