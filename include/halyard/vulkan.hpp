#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "halyard/device.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/list.hpp"

/// Interop for programs that also use Vulkan directly. docs/guides/interop.md has a complete
/// example. No other public header includes the Vulkan headers.
///
/// Every call fails with ErrorCode::unsupported for a Device, or an object, of another backend.
/// Halyard does not verify the descriptions of the application's objects.
///
/// Halyard never destroys an adopted object. It holds a copy of `owner` until the object's last
/// handle is dropped and Halyard's work on it has finished, then releases the copy on any thread.
/// The deleter may destroy the object, but must not call Halyard.
namespace halyard::vulkan {

// ---- Devices ----

/// The Vulkan handles behind a Device.
struct Handles {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// The queue for Queue::main. Its family must support compute, and graphics if that is used.
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
};

/// An application's VkDevice, and the settings that it was created with.
struct ExternalDevice {
  Handles handles{};
  std::uint32_t api_version = VK_API_VERSION_1_3;  ///< From VkApplicationInfo: 1.2 or later.
  std::vector<const char*> instance_extensions{};
  std::vector<const char*> extensions{};
  /// The enabled features, with a pNext chain in any form that vkCreateDevice accepts.
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  /// Called before and after each use of the queue by Halyard. Required if the application may use
  /// the queue while another thread is in Halyard. They must not throw, and a thread that holds the
  /// lock must not call Halyard.
  std::function<void()> lock_queue{};
  std::function<void()> unlock_queue{};
  std::shared_ptr<void> owner{};
  /// Owns the structs that request_features added to the pNext chain.
  std::vector<std::shared_ptr<void>> added_structs{};
};

/// Adds to `extensions` and `features` everything that open_device would enable for `desc`, ready
/// to pass to vkCreateDevice. A feature is set in an existing struct of the chain if there is one
/// for it. `handles` must be filled in up to `physical_device`.
HALYARD_API Result<> request_features(ExternalDevice& external, const DeviceDesc& desc = {});

/// Creates a Device on the application's VkDevice, with the capabilities that `external` enables.
/// Only timelineSemaphore and synchronization2 are required. The Device has no transfer queue.
/// `desc` must not set `name` or `validate`, because the application chooses the layers.
///
/// Three features that every Vulkan 1.2 device supports are not capabilities, but must be enabled
/// if a shader uses them: multiview, uniformBufferStandardLayout and subgroupBroadcastDynamicId.
/// request_features enables the last only if the chain has a VkPhysicalDeviceVulkan12Features.
HALYARD_API Result<halyard::Device> adopt_device(const ExternalDevice& external,
                                                 const DeviceDesc& desc = {});

/// Returns a device's Vulkan handles, which are valid for as long as the Device.
HALYARD_API Result<Handles> handles(const halyard::Device& device);

/// Calls `use` with Handles::queue, while no other thread can use that queue through Halyard. `use`
/// must not call Halyard.
HALYARD_API Result<> with_queue(const halyard::Device& device,
                                const std::function<void(VkQueue)>& use);

// ---- Buffers and images ----

/// An application's buffer. It must be bound to memory and usable by the queue's family.
struct ExternalBuffer {
  std::string_view label{};
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;  ///< Commands are limited to these usages.
  std::shared_ptr<void> owner{};
};

/// An application's image. It must be bound to memory and usable by the queue's family.
struct ExternalImage {
  std::string_view label{};
  VkImage image = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  Extent size{};
  /// A cube needs VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT. A 3D render target needs
  /// VK_IMAGE_CREATE_2D_ARRAY_COMPATIBLE_BIT.
  Dimension dimension = Dimension::d2;
  std::uint32_t mips = 1;
  std::uint32_t samples = 1;
  VkImageUsageFlags usage = 0;  ///< Commands are limited to these usages.
  std::shared_ptr<void> owner{};
};

/// Wraps a VkBuffer as an Intent::device Buffer, keeping its contents. Do not wrap it twice at
/// once: separate Buffers are assumed not to alias. Using it on Queue::transfer needs concurrent
/// sharing among all of the device's queue families.
HALYARD_API Result<halyard::Buffer> adopt_buffer(const halyard::Device& device,
                                                 const ExternalBuffer& external);
/// Wraps a VkImage as a Texture, which the application holds until it is passed to `enter`. Do not
/// wrap it twice at once: separate Textures are assumed not to alias.
HALYARD_API Result<halyard::Texture> adopt_image(const halyard::Device& device,
                                                 const ExternalImage& external);

/// Returns the VkBuffer. Halyard does not track the application's work, so keep the Buffer alive
/// until that work finishes. Buffers that Halyard creates have transfer, storage, uniform, vertex,
/// index and indirect usage.
HALYARD_API Result<VkBuffer> handle(const halyard::Buffer& buffer);
/// Returns the VkImage. Keep the Texture alive until the application's work on it finishes. Images
/// that Halyard creates have transfer usage and their TextureUsage.
HALYARD_API Result<VkImage> handle(const halyard::Texture& texture);
/// Returns the VkFormat of a texture's image.
HALYARD_API Result<VkFormat> image_format(const halyard::Texture& texture);

/// Wraps a shader module from the same VkDevice as a variant for KernelDesc::raw.
inline Variant variant_of(VkShaderModule module, std::string symbol = "main") {
  return {.name = "native", .format = "spirv", .symbol = std::move(symbol), .native = module};
}

// ---- Handing over ----

/// A binary or timeline semaphore.
struct Semaphore {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;  ///< Used only for a timeline semaphore.
};

/// The image layout of all of a texture's subresources while the application holds it.
struct TextureLayout {
  halyard::Texture texture{};
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

/// Options for `enter`.
struct EnterDesc {
  List<Semaphore> wait{};
  List<TextureLayout> textures{};  ///< Current layouts. An undefined layout discards the contents.
};

/// Options for `leave`.
struct LeaveDesc {
  List<Semaphore> signal{};
  List<TextureLayout> textures{};  ///< The layouts to transition to.
};

/// Hands over from the application to Halyard. All later work on the Device waits for the
/// semaphores and for the application's earlier submissions to the queue, and sees their writes.
/// Halyard takes over the listed textures. Buffer::map does not wait for the handover, so wait on
/// the returned Fence before mapping a buffer that the application's work has used.
HALYARD_API Result<Fence> enter(const halyard::Device& device, const EnterDesc& desc = {});

/// Hands over from Halyard to the application. The semaphore signals, and the application's later
/// submissions to the queue, follow all earlier work on the Device and see its writes. The
/// application takes over the listed textures, which must not belong to a Surface. Until such a
/// texture is passed to `enter`, submitting work that uses it fails with ErrorCode::in_use.
HALYARD_API Result<Fence> leave(const halyard::Device& device, const LeaveDesc& desc = {});

}  // namespace halyard::vulkan
