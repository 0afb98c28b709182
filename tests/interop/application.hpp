#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "halyard/vulkan.hpp"
#include "support/device_test.hpp"

namespace halyard::test {

/// A fixture that is a small program written in plain Vulkan, under the validation layer. Any
/// error from that fails the test, a missing barrier or a leak included.
class Application : public DeviceTest {
 protected:
  /// In host memory.
  struct OwnBuffer {
    vulkan::ExternalBuffer external;
    std::span<std::uint32_t> words;

    Words contents() const { return {words.begin(), words.end()}; }
  };
  struct Submission {
    std::function<void(VkCommandBuffer)> record{};
    vulkan::Semaphore wait{};
    vulkan::Semaphore signal{};
  };

  void TearDown() override;

  /// Fills in `external_` up to the physical device.
  void create_instance(std::uint32_t api_version = VK_API_VERSION_1_3);
  /// With what `external_` lists. It fills in the rest.
  void create_own_device();
  /// Both of those with all that Halyard asks for, adopted as `device_`.
  void share_device();

  // Each lasts until its `owner` goes.
  OwnBuffer create_buffer(std::size_t words, VkBufferUsageFlags usage);
  vulkan::ExternalImage create_image(vulkan::ExternalImage image);
  /// It lasts for the test.
  VkSemaphore create_semaphore(VkSemaphoreType type);
  void signal_from_host(vulkan::Semaphore point) const;

  void submit(const Submission& submission);
  /// Waits for the queue, and lets the host see what was written.
  void finish();
  /// Changes the layout of a colour image, between transfers.
  static void transition(VkCommandBuffer commands, VkImage image, VkImageLayout from,
                         VkImageLayout to);
  /// The first mip of an image with four bytes a texel, which is in TRANSFER_SRC_OPTIMAL.
  Words texels_of(VkImage image, Extent size, vulkan::Semaphore wait = {});

  /// Those that the layer has reported since the last call.
  std::vector<std::string> take_errors();

  vulkan::ExternalDevice external_;
  vulkan::Handles& vk_ = external_.handles;

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags flags) const;

  /// Run last to first: those for the device's objects, and then those for it and the instance.
  std::vector<std::function<void()>> object_cleanups_;
  std::vector<std::function<void()>> root_cleanups_;
  std::mutex errors_mutex_;
  std::vector<std::string> errors_;
};

}  // namespace halyard::test
