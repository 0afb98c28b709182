#pragma once

// The RAII classes call through device-level function pointers, past the loader's trampolines.
#define VULKAN_HPP_NO_CONSTRUCTORS
#define VULKAN_HPP_NO_SMART_HANDLE
#define VULKAN_HPP_NO_SPACESHIP_OPERATOR
#define VULKAN_HPP_NO_STRUCT_SETTERS
#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <vector>
#include <vulkan/vulkan_raii.hpp>

#include "halyard/bytes.hpp"
#include "halyard/device_info.hpp"
#include "runners/device_identity.hpp"

namespace halyard::bench::raw {

using Access = vk::AccessFlagBits;
using Memory = vk::MemoryPropertyFlagBits;
using Stage = vk::PipelineStageFlagBits;

inline std::uint32_t count(const auto& container) {
  return static_cast<std::uint32_t>(container.size());
}

inline void barrier(const vk::raii::CommandBuffer& commands, Stage from, vk::AccessFlags written,
                    Stage to, vk::AccessFlags used) {
  commands.pipelineBarrier(
      from, to, {}, vk::MemoryBarrier{.srcAccessMask = written, .dstAccessMask = used}, {}, {});
}

inline vk::raii::PhysicalDevice find_device(const vk::raii::Instance& instance,
                                            DeviceIdentity identity) {
  for (const vk::raii::PhysicalDevice& candidate : instance.enumeratePhysicalDevices()) {
    const vk::PhysicalDeviceProperties found = candidate.getProperties();
    if (found.vendorID != identity.vendor_id || found.deviceID != identity.device_id) continue;
    if (identity.ordinal-- != 0) continue;
    if (found.apiVersion < vk::ApiVersion13) throw std::runtime_error("raw Vulkan needs 1.3");
    return candidate;
  }
  throw std::runtime_error("raw Vulkan does not list the device that Halyard opened");
}

inline std::uint32_t find_family(const vk::raii::PhysicalDevice& physical) {
  static constexpr auto kWanted = vk::QueueFlagBits::eCompute | vk::QueueFlagBits::eGraphics;
  const auto families = physical.getQueueFamilyProperties();
  const auto found = std::ranges::find_if(families, [](const vk::QueueFamilyProperties& family) {
    return (family.queueFlags & kWanted) == kWanted;
  });
  return static_cast<std::uint32_t>(found - families.begin());
}

inline vk::raii::Device create_device(const vk::raii::PhysicalDevice& physical,
                                      std::uint32_t family, Robustness robustness) {
  const bool to_range = robustness == Robustness::range;
  vk::PhysicalDeviceRobustness2FeaturesEXT robustness2{.robustBufferAccess2 = true};
  const vk::PhysicalDeviceVulkan13Features features13{.pNext = to_range ? &robustness2 : nullptr,
                                                      .dynamicRendering = true,
                                                      .shaderIntegerDotProduct = true,
                                                      .maintenance4 = true};
  const vk::PhysicalDeviceFeatures features{.robustBufferAccess = robustness != Robustness::none};
  const float priority = 1;
  const vk::DeviceQueueCreateInfo queue{
      .queueFamilyIndex = family, .queueCount = 1, .pQueuePriorities = &priority};
  const char* const extension = vk::EXTRobustness2ExtensionName;
  return physical.createDevice({.pNext = &features13,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = to_range ? 1U : 0U,
                                .ppEnabledExtensionNames = &extension,
                                .pEnabledFeatures = &features});
}

inline vk::raii::ShaderModule create_module(const vk::raii::Device& device, Bytes spirv) {
  std::vector<std::uint32_t> code(spirv.size() / sizeof(std::uint32_t));
  std::ranges::copy(spirv, writable_bytes_of(code).begin());
  return device.createShaderModule({.codeSize = spirv.size(), .pCode = code.data()});
}

struct Allocation {
  vk::raii::DeviceMemory memory = nullptr;
  vk::raii::Buffer buffer = nullptr;
};

/// A device with one queue, which runs one submission at a time.
class Gpu {
 public:
  Gpu(DeviceIdentity identity, Robustness robustness, std::uint64_t staging_size)
      : physical_(find_device(instance_, identity)),
        device_(create_device(physical_, family_, robustness)),
        staging_size_(staging_size) {}

  const vk::raii::Device& device() const { return device_; }

  vk::raii::DeviceMemory allocate(const vk::MemoryRequirements& needs,
                                  vk::MemoryPropertyFlags wanted) const {
    const vk::PhysicalDeviceMemoryProperties types = physical_.getMemoryProperties();
    for (std::uint32_t i = 0; i < types.memoryTypeCount; ++i) {
      if ((needs.memoryTypeBits >> i & 1) == 0) continue;
      if ((types.memoryTypes[i].propertyFlags & wanted) != wanted) continue;
      return device_.allocateMemory({.allocationSize = needs.size, .memoryTypeIndex = i});
    }
    throw std::runtime_error("raw Vulkan found no suitable memory type");
  }

  Allocation allocate(std::uint64_t size, vk::MemoryPropertyFlags wanted) const {
    using Usage = vk::BufferUsageFlagBits;
    vk::raii::Buffer buffer = device_.createBuffer(
        {.size = size,
         .usage = Usage::eStorageBuffer | Usage::eUniformBuffer | Usage::eVertexBuffer |
                  Usage::eIndexBuffer | Usage::eTransferSrc | Usage::eTransferDst});
    vk::raii::DeviceMemory memory = allocate(buffer.getMemoryRequirements(), wanted);
    buffer.bindMemory(memory, 0);
    return {std::move(memory), std::move(buffer)};
  }

  vk::raii::CommandBuffer allocate_commands() const {
    return std::move(
        device_.allocateCommandBuffers({.commandPool = pool_, .commandBufferCount = 1}).front());
  }

  void submit(vk::CommandBuffer commands) const {
    queue_.submit(vk::SubmitInfo{.commandBufferCount = 1, .pCommandBuffers = &commands}, fence_);
  }

  bool poll() const { return fence_.getStatus() == vk::Result::eSuccess; }

  void wait() const {
    // With no time limit, the only other outcomes are exceptions.
    static_cast<void>(device_.waitForFences(*fence_, true, UINT64_MAX));
    device_.resetFences(*fence_);
  }

  void write(const vk::DescriptorBufferInfo& to, Bytes bytes) const {
    for (std::uint64_t done = 0; done < bytes.size(); done += staging_size_) {
      const std::uint64_t size = std::min(staging_size_, bytes.size() - done);
      std::memcpy(staged_, bytes.data() + done, size);
      transfer([&](const vk::raii::CommandBuffer& commands) {
        commands.copyBuffer(staging_.buffer, to.buffer, vk::BufferCopy{0, to.offset + done, size});
      });
    }
  }

  void read(const vk::DescriptorBufferInfo& from, std::span<std::byte> bytes) const {
    for (std::uint64_t done = 0; done < bytes.size(); done += staging_size_) {
      const std::uint64_t size = std::min(staging_size_, bytes.size() - done);
      transfer([&](const vk::raii::CommandBuffer& commands) {
        commands.copyBuffer(from.buffer, staging_.buffer,
                            vk::BufferCopy{from.offset + done, 0, size});
        barrier(commands, Stage::eTransfer, Access::eTransferWrite, Stage::eHost,
                Access::eHostRead);
      });
      std::memcpy(bytes.data() + done, staged_, size);
    }
  }

  /// Runs what `record` records, and waits for it.
  template <class Record>
  void transfer(const Record& record) const {
    const vk::raii::CommandBuffer commands = allocate_commands();
    commands.begin({.flags = vk::CommandBufferUsageFlagBits::eOneTimeSubmit});
    record(commands);
    commands.end();
    submit(commands);
    wait();
  }

 private:
  static constexpr vk::ApplicationInfo kApplication{.apiVersion = vk::ApiVersion13};

  vk::raii::Context loader_;
  vk::raii::Instance instance_ = loader_.createInstance({.pApplicationInfo = &kApplication});
  vk::raii::PhysicalDevice physical_;
  std::uint32_t family_ = find_family(physical_);
  vk::raii::Device device_;
  vk::raii::Queue queue_ = device_.getQueue(family_, 0);
  vk::raii::Fence fence_ = device_.createFence({});
  vk::raii::CommandPool pool_ = device_.createCommandPool(
      {.flags = vk::CommandPoolCreateFlagBits::eResetCommandBuffer, .queueFamilyIndex = family_});
  std::uint64_t staging_size_;
  Allocation staging_ =
      allocate(staging_size_, Memory::eHostVisible | Memory::eHostCoherent | Memory::eHostCached);
  void* staged_ = staging_.memory.mapMemory(0, staging_size_);
};

}  // namespace halyard::bench::raw
