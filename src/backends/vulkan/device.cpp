#include "backends/vulkan/device.hpp"

#include <array>
#include <numeric>

#include "halyard/capability.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

std::span<const QueuePlace> queues_for(const Adapter& adapter, const HalyardDeviceDesc& desc) {
  for (const char* name : abi::Items<const char*>(desc.capabilities)) {
    if (name == capability::transfer_queue) return adapter.queues;
  }
  return std::span(adapter.queues).first(1);
}

RootOwner<VkDevice> create_device(const Instance& instance, const Adapter& adapter,
                                  Features& features, std::span<const QueuePlace> places) {
  if (instance.external) return borrow(instance.external->handles.device);
  constexpr std::array<float, HALYARD_QUEUE_COUNT> kPriorities{1.0F, 1.0F};
  std::vector<VkDeviceQueueCreateInfo> queues;
  for (const QueuePlace& place : places) {
    if (place.index == 0) {
      queues.push_back({.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                        .queueFamilyIndex = place.family,
                        .pQueuePriorities = kPriorities.data()});
    }
    ++queues.back().queueCount;
  }
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = adapter.support.chain(features),
                                .queueCreateInfoCount = count(queues),
                                .pQueueCreateInfos = queues.data(),
                                .enabledExtensionCount = count(adapter.support.extensions),
                                .ppEnabledExtensionNames = adapter.support.extensions.data(),
                                .pEnabledFeatures = &features.v10};
  VkDevice device = VK_NULL_HANDLE;
  check(instance.vk.CreateDevice(adapter.handle, &info, nullptr, &device), "vkCreateDevice");
  const Lookup find{.in_device = instance.vk.GetDeviceProcAddr, .device = device};
  return {device, {find("vkDestroyDevice")}};
}

/// Uses the members of `device` that come before its allocator.
VmaAllocator create_allocator(const Device& device) {
  VmaVulkanFunctions functions{};
  functions.vkGetInstanceProcAddr = device.instance.loader.find.in_instance;
  functions.vkGetDeviceProcAddr = device.instance.vk.GetDeviceProcAddr;
  VmaAllocatorCreateInfo info{
      .physicalDevice = device.adapter.handle,
      .device = device.handle.get(),
      // The first block is an eighth of this. Pinning VMA's default of 32 MiB slows every start.
      .preferredLargeHeapBlockSize = VkDeviceSize{64} << 20,
      .pVulkanFunctions = &functions,
      .instance = device.instance.handle.get(),
      .vulkanApiVersion = VK_API_VERSION_1_2};
  if (device.features.v12.bufferDeviceAddress != VK_FALSE) {
    info.flags |= VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT;
  }
  VmaAllocator allocator = nullptr;
  check(vmaCreateAllocator(&info, &allocator), "vmaCreateAllocator");
  return allocator;
}

Owner<VkPipelineCache> create_cache(const Device& device, const void* data, std::size_t size) {
  try {
    return create(device.handle.get(), device.vk.CreatePipelineCache,
                  device.vk.DestroyPipelineCache,
                  VkPipelineCacheCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO,
                                            .initialDataSize = size,
                                            .pInitialData = data},
                  "vkCreatePipelineCache");
  } catch (const Failure&) {
    // A driver should ignore data that it dislikes. One that fails instead must not do so for good.
    if (size == 0) throw;
    return create_cache(device, nullptr, 0);
  }
}

}  // namespace

Device::Device(const Instance& owner, const HalyardDeviceDesc& desc)
    : instance(owner),
      adapter(owner.adapters[desc.index]),
      features(adapter.support.features_for(desc.capabilities, desc.robust != 0)),
      handle(create_device(instance, adapter, features, queues_for(adapter, desc))),
      vk{{.in_device = instance.vk.GetDeviceProcAddr,
          .device = handle.get(),
          .api_version = adapter.support.api_version}},
      clocks(*this),
      labels_commands(instance.wants_labels(adapter)),
      allocator(create_allocator(*this), vmaDestroyAllocator) {
  // An application may have turned on its extension without the feature.
  if (features.dynamic1.extendedDynamicState == VK_FALSE) vk.CmdBindVertexBuffers2 = nullptr;
  for (const QueuePlace& place : queues_for(adapter, desc))
    queues.emplace_back(vk, place, instance.external.get());
  if (desc.keep_cache != 0) cache = create_cache(*this, desc.cache, desc.cache_size);
  filler = Filler::create_if_needed(*this);
}

Device::~Device() {
  if (!instance.external) {
    vk.DeviceWaitIdle(handle.get());
    return;
  }
  // The application's other work is none of this device's business, and its queues are not locked.
  queues.front().finish();
}

bool Device::describe_heap(std::uint32_t index, HalyardHeap& heap) const {
  if (index >= adapter.memory.memoryHeapCount) return false;
  std::array<VmaBudget, VK_MAX_MEMORY_HEAPS> budgets{};
  vmaGetHeapBudgets(allocator.get(), budgets.data());

  const VkMemoryHeap& described = adapter.memory.memoryHeaps[index];
  heap.device_local = (described.flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0;
  heap.size = described.size;
  heap.budget = budgets[index].budget;
  heap.usage = budgets[index].usage;
  heap.buffer_bytes = budgets[index].statistics.allocationBytes;
  // VMA is not told of this extension, as it would then ask the driver every thirty allocations.
  if (has_extension(adapter.support.offered, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME)) {
    VkPhysicalDeviceMemoryBudgetPropertiesEXT now{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT};
    VkPhysicalDeviceMemoryProperties2 properties{
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_PROPERTIES_2, .pNext = &now};
    instance.vk.GetPhysicalDeviceMemoryProperties2(adapter.handle, &properties);
    if (now.heapBudget[index] != 0) heap.budget = std::min(now.heapBudget[index], heap.size);
    if (now.heapUsage[index] != 0) heap.usage = now.heapUsage[index];
  }
  return true;
}

void Device::check_allocation(VkResult result, const char* call) const {
  if (result < 0) queues.front().poll();
  check(result, call);
}

void Device::set_label(VkObjectType type, void* object, const char* label) const noexcept {
  if (!instance.has_debug_utils || label == nullptr || label[0] == '\0') return;
  const VkDebugUtilsObjectNameInfoEXT info{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
      .objectType = type,
      .objectHandle = reinterpret_cast<std::uintptr_t>(object),
      .pObjectName = label};
  instance.vk.SetDebugUtilsObjectNameEXT(handle.get(), &info);  // The object works without a name.
}

std::vector<std::byte> Device::export_cache() const {
  return enumerate<std::byte, std::size_t>("vkGetPipelineCacheData", [&](auto size, auto bytes) {
    return vk.GetPipelineCacheData(handle.get(), cache.get(), size, bytes);
  });
}

void* Device::native(std::string_view name) const {
  if (name == "VkDevice") return handle.get();
  if (name == "VkPhysicalDevice") return adapter.handle;
  if (name == "VkInstance") return instance.handle.get();
  if (name == "vkGetInstanceProcAddr")
    return reinterpret_cast<void*>(instance.loader.find.in_instance);
  return nullptr;
}

VkBuffer Device::byte_table(HalyardCounters& counters) {
  const std::scoped_lock lock(byte_table_mutex_);
  if (byte_table_) return byte_table_->handle();
  const Buffer& table = byte_table_.emplace(
      *this,
      HalyardBufferDesc{.intent = HALYARD_INTENT_UPLOAD, .label = "byte table", .size = 256});
  auto* bytes = static_cast<std::uint8_t*>(table.mapped());
  std::iota(bytes, bytes + 256, std::uint8_t{0});
  ++counters.allocations;
  return table.handle();
}

}  // namespace halyard::vulkan
