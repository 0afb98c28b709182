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

/// For programs that also use Vulkan directly; docs/interop.md has a whole one. No other public
/// header includes Vulkan's.
///
/// Given a Device of another backend, or an object of one, a call fails with
/// ErrorCode::unsupported. What it is told about the application's own objects, Halyard takes on
/// trust.
///
/// Halyard never destroys what it adopts. It keeps a copy of the `owner` until the object's last
/// handle is gone and its own work on it has finished, and then drops it on any thread. The deleter
/// may destroy the object, and must not call Halyard.
namespace halyard::vulkan {

// ---- Devices ----

struct Handles {
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  /// The one behind Queue::main. Its family runs kernels, and for capability::graphics, draws.
  VkQueue queue = VK_NULL_HANDLE;
  std::uint32_t queue_family = 0;
};

/// An application's device, and what it was created with.
struct ExternalDevice {
  Handles handles{};
  std::uint32_t api_version = VK_API_VERSION_1_3;  ///< VkApplicationInfo's: 1.2 or later.
  std::vector<const char*> instance_extensions{};
  std::vector<const char*> extensions{};
  /// With its chain, in any of the forms that vkCreateDevice takes.
  VkPhysicalDeviceFeatures2 features{.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  /// Called around each use that Halyard makes of the queue, and so needed if the application may
  /// use it while another thread is in Halyard. They must not throw, and a thread that holds the
  /// lock must not call Halyard.
  std::function<void()> lock_queue{};
  std::function<void()> unlock_queue{};
  std::shared_ptr<void> owner{};
  /// Keeps the structs that request_features has added to the chain.
  std::vector<std::shared_ptr<void>> added_structs{};
};

/// Adds to `extensions` and `features` all that open_device would turn on for `desc`, for the
/// application to pass to vkCreateDevice. A feature goes in the chain's own struct if that has one
/// for it. It needs the handles up to the physical device.
HALYARD_API Result<> request_features(ExternalDevice& external, const DeviceDesc& desc = {});

/// A Device with the capabilities that `external` has on, of which only timelineSemaphore and
/// synchronization2 are required. It has no transfer queue. `desc` has no `name` and does not
/// `validate`: layers are the application's to choose. Three features that every Vulkan 1.2 device
/// supports are not capabilities, and have to be on if a shader uses them: multiview,
/// uniformBufferStandardLayout and subgroupBroadcastDynamicId. request_features asks for the last
/// only where the chain has a VkPhysicalDeviceVulkan12Features.
HALYARD_API Result<halyard::Device> adopt_device(const ExternalDevice& external,
                                                 const DeviceDesc& desc = {});

/// They last as long as the Device does.
HALYARD_API Result<Handles> handles(const halyard::Device& device);

/// Calls `use` with Handles::queue, while no other thread's call of Halyard can touch it. `use`
/// must not call Halyard.
HALYARD_API Result<> with_queue(const halyard::Device& device,
                                const std::function<void(VkQueue)>& use);

// ---- Buffers and images ----
// One that is adopted is bound to memory, and the queue's family may use it. Adopt it only once at
// a time, as two Buffers or Textures are taken to share no bytes.

struct ExternalBuffer {
  std::string_view label{};
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize size = 0;
  VkBufferUsageFlags usage = 0;  ///< Commands may use it only in these ways.
  std::shared_ptr<void> owner{};
};

struct ExternalImage {
  std::string_view label{};
  VkImage image = VK_NULL_HANDLE;
  VkFormat format = VK_FORMAT_UNDEFINED;
  Extent size{};
  /// A cube needs VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT, and a 3D target _2D_ARRAY_COMPATIBLE_BIT.
  Dimension dimension = Dimension::d2;
  std::uint32_t mips = 1;
  std::uint32_t samples = 1;
  VkImageUsageFlags usage = 0;  ///< Commands may use it only in these ways.
  std::shared_ptr<void> owner{};
};

/// A Buffer with Intent::device, and the contents as they are. Work on it may not go to
/// Queue::transfer unless its sharing is concurrent among all of the device's queue families.
HALYARD_API Result<halyard::Buffer> adopt_buffer(const halyard::Device& device,
                                                 const ExternalBuffer& external);
/// A Texture that is the application's until `enter` names it.
HALYARD_API Result<halyard::Texture> adopt_image(const halyard::Device& device,
                                                 const ExternalImage& external);

// Halyard does not know of the application's work on these, so keep the Buffer or Texture until
// that has finished. Its own buffers serve for transfers, storage, uniforms, vertices, indices and
// indirect counts, and its own images for transfers and their TextureUsage.
HALYARD_API Result<VkBuffer> handle(const halyard::Buffer& buffer);
HALYARD_API Result<VkImage> handle(const halyard::Texture& texture);
HALYARD_API Result<VkFormat> image_format(const halyard::Texture& texture);

/// A variant for KernelDesc::raw, of a module that was made on the same VkDevice.
inline Variant variant_of(VkShaderModule module, std::string symbol = "main") {
  return {.name = "native", .format = "spirv", .symbol = std::move(symbol), .native = module};
}

// ---- Taking turns ----

struct Semaphore {
  VkSemaphore semaphore = VK_NULL_HANDLE;
  std::uint64_t value = 0;  ///< Of a timeline semaphore.
};

/// The layout of all of a texture's mips, layers and aspects, on the application's side.
struct TextureLayout {
  halyard::Texture texture{};
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
};

struct EnterDesc {
  List<Semaphore> wait{};
  List<TextureLayout> textures{};  ///< As they are. An undefined layout discards the contents.
};

struct LeaveDesc {
  List<Semaphore> signal{};
  List<TextureLayout> textures{};  ///< As they are to be.
};

/// Submits the start of Halyard's turn. All that the Device is given afterwards comes after the
/// semaphores and after what the application has submitted to the queue, and sees what that wrote.
/// The textures become Halyard's. Buffer::map is not the Device's work and does not wait for this:
/// wait for the Fence before mapping a buffer that the application's work has used.
HALYARD_API Result<Fence> enter(const halyard::Device& device, const EnterDesc& desc = {});

/// Submits the end of Halyard's turn. The semaphores' signals, and what the application submits to
/// the queue afterwards, come after all that the Device has been given, and see what that wrote.
/// The textures, which may be any but a Surface's, become the application's: until `enter` names
/// one, submitting work that uses it fails with ErrorCode::in_use.
HALYARD_API Result<Fence> leave(const halyard::Device& device, const LeaveDesc& desc = {});

}  // namespace halyard::vulkan
