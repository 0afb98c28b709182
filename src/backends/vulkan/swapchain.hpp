#pragma once

#include <deque>
#include <vector>

#include "backends/vulkan/arrival.hpp"
#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"
#include "backends/vulkan/texture.hpp"
#include "halyard/backend_graphics.h"

namespace halyard::vulkan {

/// A window's images. Between acquiring and presenting, each is a Texture like any other: the
/// commands that bring it to its resting layout and take it away again are recorded here, once.
class Swapchain {
 public:
  Swapchain(Device& device, const HalyardSwapchainDesc& desc);
  Swapchain(const Swapchain&) = delete;
  Swapchain& operator=(const Swapchain&) = delete;
  ~Swapchain();

  HalyardArray textures() const;
  // Both return a HALYARD_FIT_*.
  std::uint32_t acquire(std::uint64_t timeout_ns, std::uint32_t& index);
  std::uint32_t present();

 private:
  struct Image {
    Image(Device& device, VkImage handle, const HalyardTextureDesc& desc);

    Arrival arrival;
    Texture texture;
    VkCommandBuffer departure = VK_NULL_HANDLE;
    /// Presenting waits for it. Only acquiring the same image again shows that the wait is over, so
    /// it belongs to the image and not to a Frame.
    Owner<VkSemaphore> drawn;
  };
  /// What is needed before the image is known.
  struct Frame {
    Owner<VkSemaphore> acquired;
    /// Signalled while the frame is free. It is the present's fence if the device has those, and
    /// else that of the departure; either comes after the wait for `acquired`.
    Owner<VkFence> free;
  };

  VkCommandBuffer record_transition(VkImage image, VkImageLayout from, VkImageLayout to) const;
  Frame& free_frame();
  /// Waits until nothing uses its semaphores. It cannot be used afterwards.
  void settle() noexcept;
  bool wait_for_presents() const;

  Device& device_;
  const bool has_present_fences_;
  Owner<VkSwapchainKHR> handle_;
  Owner<VkCommandPool> pool_;
  std::deque<Image> images_;
  std::vector<HalyardTexture*> textures_;
  std::deque<Frame> frames_;
  Frame* frame_ = nullptr;  ///< From acquiring until presenting has succeeded.
  std::uint32_t index_ = 0;
  bool settled_ = false;
};

}  // namespace halyard::vulkan
