#pragma once

#include <vk_mem_alloc.h>

#include <array>
#include <memory>

#include "backends/vulkan/arrival.hpp"
#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"
#include "backends/vulkan/sampled_shapes.hpp"
#include "halyard/format.hpp"

namespace halyard::vulkan {

class Texture {
 public:
  /// Allocates an image, unless `desc` has an application's.
  Texture(const Device& device, const HalyardTextureDesc& desc);
  /// Stands for an image that is as `desc` says, and that something else owns.
  Texture(const Device& device, const HalyardTextureDesc& desc, VkImage image, Arrival* arrival);

  VkImage handle() const { return handle_; }
  /// Null unless it is a swapchain's.
  Arrival* arrival() const { return arrival_; }
  VkDeviceSize memory_size() const { return memory_size_; }
  std::uint32_t heap() const { return heap_; }
  Format format() const { return format_; }
  VkFormat native_format() const { return native_format_; }
  const SampledShapes::Shape& shape() const { return shape_; }
  bool is_3d() const { return is_3d_; }
  bool holds_cubes() const { return holds_cubes_; }
  bool is_color() const { return native_aspects_ == VK_IMAGE_ASPECT_COLOR_BIT; }

  VkOffset3D far_corner(std::uint32_t mip) const;
  /// For a HALYARD_TEXTURE_*.
  VkImageLayout layout(std::uint32_t state) const { return layouts_[state]; }
  /// For an Aspect. It leaves out one that only the native format has.
  VkImageAspectFlags aspects(std::uint32_t aspect) const;
  /// With every aspect of the native format.
  VkImageSubresourceRange range(const HalyardSubresources& part) const;

 private:
  struct FreeImage {
    VmaAllocator allocator;
    VkImage image;

    void operator()(VmaAllocation memory) const { vmaDestroyImage(allocator, image, memory); }
  };

  void adopt(const ExternalImage& external, std::uint32_t usage);

  VkImage handle_;
  Arrival* arrival_;
  Format format_;
  VkFormat native_format_;
  VkImageAspectFlags native_aspects_;
  SampledShapes::Shape shape_;
  bool is_3d_;
  bool holds_cubes_;
  std::array<VkImageLayout, HALYARD_TEXTURE_COPY_TO + 1> layouts_;
  VkDeviceSize memory_size_ = 0;
  std::uint32_t heap_ = 0;
  std::unique_ptr<VmaAllocation_T, FreeImage> owner_;
  std::shared_ptr<void> external_owner_;
};

class View {
 public:
  View(const Device& device, const HalyardViewDesc& desc);

  VkImageView handle() const { return handle_.get(); }
  const Texture& texture() const { return texture_; }
  const VkImageSubresourceRange& range() const { return range_; }

 private:
  const Texture& texture_;
  VkImageSubresourceRange range_{};
  Owner<VkImageView> handle_;
};

}  // namespace halyard::vulkan
