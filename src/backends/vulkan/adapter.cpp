#include "backends/vulkan/adapter.hpp"

#include <algorithm>
#include <utility>

#include "backends/vulkan/clock_probe.hpp"
#include "backends/vulkan/failure.hpp"
#include "backends/vulkan/limits.hpp"
#include "halyard/capability.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

constexpr std::array kFormats{"spirv"};

constexpr auto kVendors = std::to_array<std::pair<std::uint32_t, const char*>>({
    {0x1002, "AMD"},
    {0x1010, "Imagination"},
    {0x106B, "Apple"},
    {0x10DE, "NVIDIA"},
    {0x13B5, "Arm"},
    {0x1414, "Microsoft"},
    {0x144D, "Samsung"},
    {0x14E4, "Broadcom"},
    {0x1AE0, "Google"},
    {0x5143, "Qualcomm"},
    {0x8086, "Intel"},
    {VK_VENDOR_ID_MESA, "Mesa"},
});

const char* vendor_of(std::uint32_t id) {
  const auto row = std::ranges::find(kVendors, id, [](const auto& each) { return each.first; });
  return row != kVendors.end() ? row->second : "unknown";
}

std::uint32_t kind_of(VkPhysicalDeviceType type) {
  switch (type) {
    case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU: return HALYARD_DEVICE_DISCRETE_GPU;
    case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU: return HALYARD_DEVICE_INTEGRATED_GPU;
    case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU: return HALYARD_DEVICE_VIRTUAL_GPU;
    case VK_PHYSICAL_DEVICE_TYPE_CPU: return HALYARD_DEVICE_CPU;
    default: return HALYARD_DEVICE_OTHER;
  }
}

std::uint32_t robustness_of(const Features& features) {
  if (features.v10.robustBufferAccess == VK_FALSE) return HALYARD_ROBUSTNESS_NONE;
  return features.robustness2.robustBufferAccess2 != VK_FALSE ? HALYARD_ROBUSTNESS_RANGE
                                                              : HALYARD_ROBUSTNESS_BUFFER;
}

std::vector<QueuePlace> choose_queues(std::span<const VkQueueFamilyProperties> families) {
  constexpr VkQueueFlags kWork = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  const auto find = [&](VkQueueFlags with, VkQueueFlags without) -> std::optional<std::uint32_t> {
    for (std::uint32_t index = 0; index < families.size(); ++index) {
      if ((families[index].queueFlags & (with | without)) == with) return index;
    }
    return std::nullopt;
  };
  std::optional<std::uint32_t> main = find(kWork, 0);
  if (!main) main = find(VK_QUEUE_COMPUTE_BIT, 0);
  if (!main) return {};

  // A family that only transfers is a copy engine, which takes no time from kernels.
  constexpr VkQueueFlags kVideo = VK_QUEUE_VIDEO_DECODE_BIT_KHR | VK_QUEUE_VIDEO_ENCODE_BIT_KHR;
  for (const auto other : {find(VK_QUEUE_TRANSFER_BIT, kWork | kVideo),
                           find(VK_QUEUE_COMPUTE_BIT, VK_QUEUE_GRAPHICS_BIT)}) {
    if (other && other != main) return {{*main}, {*other}};
  }
  if (families[*main].queueCount > 1) return {{*main, 0}, {*main, 1}};
  return {{*main}};
}

std::vector<QueuePlace> given_queue(std::span<const VkQueueFamilyProperties> families,
                                    std::uint32_t family) {
  if (family < families.size() && (families[family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) {
    return {{family}};
  }
  throw Failure(HALYARD_UNSUPPORTED,
                "the device has no queue family " + std::to_string(family) + " that runs kernels");
}

void describe_memory(const VkPhysicalDeviceMemoryProperties& memory, HalyardDeviceInfo& info) {
  bool all_local = true;
  for (const VkMemoryHeap& heap : std::span(memory.memoryHeaps, memory.memoryHeapCount)) {
    if ((heap.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0) {
      info.memory_size = std::max(info.memory_size, heap.size);
    } else {
      all_local = false;
    }
  }
  info.unified_memory = all_local || info.kind == HALYARD_DEVICE_INTEGRATED_GPU;
}

}  // namespace

std::string version_text(std::uint32_t api_version) {
  return std::to_string(VK_API_VERSION_MAJOR(api_version)) + "." +
         std::to_string(VK_API_VERSION_MINOR(api_version)) + "." +
         std::to_string(VK_API_VERSION_PATCH(api_version));
}

Adapter::Adapter(const InstanceFunctions& vk, VkPhysicalDevice device, std::uint32_t api_version,
                 std::span<const std::string_view> instance_extensions, const ExternalDevice* made)
    : handle(device), support(vk, device, api_version, instance_extensions, made) {
  vk.GetPhysicalDeviceMemoryProperties(device, &memory);
  std::uint32_t family_count = 0;
  vk.GetPhysicalDeviceQueueFamilyProperties(device, &family_count, nullptr);
  std::vector<VkQueueFamilyProperties> families(family_count);
  vk.GetPhysicalDeviceQueueFamilyProperties(device, &family_count, families.data());
  queues =
      made != nullptr ? given_queue(families, made->handles.queue_family) : choose_queues(families);
  draws_ = support.features.dynamic_rendering.dynamicRendering != VK_FALSE && !queues.empty() &&
           (families[queues[0].family].queueFlags & VK_QUEUE_GRAPHICS_BIT) != 0;
  if (draws_) formats = Formats(vk, device);
  profiling_.clock_probe = kClockProbe.data();
  profiling_.clock_probe_size = sizeof(kClockProbe);
  profiling_.tick_ns = support.properties.v10.limits.timestampPeriod;
  for (std::size_t queue = 0; queue < queues.size() && profiling_.tick_ns > 0; ++queue) {
    profiling_.tick_bits[queue] = families[queues[queue].family].timestampValidBits;
  }
  capabilities_ = support.capabilities(draws_, has_timestamps(HALYARD_QUEUE_MAIN));
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): a literal
  if (queues.size() > 1) capabilities_.push_back(capability::transfer_queue.data());

  const Properties& properties = support.properties;
  driver_ = properties.v12.driverInfo;
  if (driver_.empty()) driver_ = version_text(properties.v10.driverVersion);
  driver_ = std::string(properties.v12.driverName) + " " + driver_ + ", Vulkan " +
            version_text(properties.v10.apiVersion);
  // Drivers have been known to keep their cache's UUID across versions that do not get along.
  const VkPhysicalDeviceProperties& v10 = properties.v10;
  cache_key_ = driver_;
  for (const auto number : {v10.vendorID, v10.deviceID, v10.driverVersion}) {
    cache_key_ += " " + std::to_string(number);
  }
  for (const std::uint8_t byte : v10.pipelineCacheUUID) cache_key_ += " " + std::to_string(byte);
}

HalyardDeviceInfo Adapter::describe() {
  const VkPhysicalDeviceProperties& device = support.properties.v10;
  HalyardDeviceInfo info{.name = device.deviceName,
                         .vendor = vendor_of(device.vendorID),
                         .driver = driver_.c_str(),
                         .vendor_id = device.vendorID,
                         .device_id = device.deviceID,
                         .kind = kind_of(device.deviceType),
                         .robustness = robustness_of(support.features),
                         .plan_parts = HALYARD_PLAN_SETS | HALYARD_PLAN_THREADS,
                         .rebinds = support.rebinds(),
                         .capabilities = abi::array_of(capabilities_),
                         .shader_formats = abi::array_of(kFormats),
                         .cache_key = cache_key_.c_str(),
                         .graphics = draws_ ? &graphics_ : nullptr,
                         .profiling = &profiling_,
                         .matrix_shapes = abi::array_of(support.matrix_shapes)};
  graphics_ = {sizeof(graphics_), abi::array_of(formats.available())};
  info.binds_empty_ranges = support.features.robustness2.nullDescriptor;
  info.max_plan_sets = set_limits.in_plan;
  info.max_pushed_descriptors = kMaxPushedDescriptors;
  describe_memory(memory, info);
  describe_limits(support, info, graphics_);
  return info;
}

}  // namespace halyard::vulkan
