#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "backends/vulkan/objects.hpp"
#include "backends/vulkan/owner.hpp"
#include "halyard/backend_array.hpp"

namespace halyard::vulkan {

/// What a set is to hold, and the arrays of a plan or a group that its ranges name.
struct SetContents {
  abi::Items<HalyardDescriptor> descriptors;
  abi::Items<HalyardResource> resources;
  abi::Items<HalyardImage> images;
  bool once = false;  ///< It is for a plan that is not replayed.
};

/// A descriptor set layout, and all the sets that have been allocated with it.
///
/// Sets are recycled. One is reused only to be written in the same places as before, so that its
/// padding never names an object that has been destroyed. Where patterns of places are many, an
/// idle set of another is freed to make room. All are of one size, so pools cannot fragment.
class SetPool {
 public:
  SetPool(const Device& device, std::span<const HalyardPlace> places, VkShaderStageFlags stages);
  SetPool(const SetPool&) = delete;
  SetPool& operator=(const SetPool&) = delete;
  ~SetPool();

  VkDescriptorSetLayout layout() const { return layout_.get(); }
  /// Whether its places are HALYARD_PLACE_PUSHED. It then has no sets.
  bool is_pushed() const { return is_pushed_; }
  void push(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout layout,
            const SetContents& contents, HalyardCounters& counters) const;

 private:
  friend class Set;

  struct Allocated {
    VkDescriptorSet set = VK_NULL_HANDLE;  ///< On a shelf, null stands for room in the pool.
    VkDescriptorPool pool = VK_NULL_HANDLE;
  };
  /// The idle sets of one pattern of places. It has room for all, so returning one cannot fail.
  struct Shelf {
    std::vector<Allocated> idle;
    std::size_t owned = 0;
  };

  struct Place {
    VkDescriptorType type{};
    bool late = false;
    bool of_buffer = true;

    bool operator==(const Place&) const = default;
  };

  Allocated take(Shelf& shelf, bool once, HalyardCounters& counters);
  void allocate(Allocated& room, bool once);
  void free(Allocated& idle);
  /// Returns the pool that then has room for a set, or null if none is idle.
  VkDescriptorPool free_an_idle_set();
  void add_pool(HalyardCounters& counters);
  /// A hash of the places and elements that are written.
  std::uint64_t pattern_of(abi::Items<HalyardDescriptor> descriptors) const;
  void write(VkDescriptorSet set, const SetContents& contents, bool only_late,
             HalyardCounters& counters) const;
  void write_images(VkDescriptorSet set, std::uint32_t binding,
                    abi::Items<HalyardImage> images) const;

  const Device& device_;
  const bool is_pushed_;
  Owner<VkDescriptorSetLayout> layout_;
  std::vector<Place> places_;         ///< By binding number.
  std::vector<HalyardPlace> filled_;  ///< Those that a new set gets the device's Filler in.
  std::vector<VkDescriptorPoolSize> per_set_;
  VkDescriptorPoolCreateFlags pool_flags_ = VK_DESCRIPTOR_POOL_CREATE_FREE_DESCRIPTOR_SET_BIT;
  std::uint32_t largest_pool_ = 0;

  std::mutex mutex_;
  std::vector<Owner<VkDescriptorPool>> pools_;
  std::uint32_t pool_capacity_ = 0;
  std::uint32_t left_in_pool_ = 0;
  std::size_t idle_count_ = 0;
  std::uint32_t alive_ = 0;
  std::unordered_map<std::uint64_t, Shelf> shelves_;  ///< By a hash of the pattern.
};

/// A written descriptor set, which goes back to its pool when it is dropped.
class Set {
 public:
  Set() = default;
  Set(SetPool& pool, const SetContents& contents, HalyardCounters& counters);
  Set(Set&& other) noexcept;
  Set& operator=(Set&&) = delete;
  ~Set();

  VkDescriptorSet handle() const { return held_.set; }
  /// Writes the late places again, which leaves command buffers that bind the set valid.
  void rewrite_late(const SetContents& contents, HalyardCounters& counters);
  void write_elements(const HalyardGroupUpdateDesc& desc, HalyardCounters& counters);

 private:
  SetPool::Allocated held_;
  SetPool* pool_ = nullptr;
  SetPool::Shelf* shelf_ = nullptr;
};

}  // namespace halyard::vulkan
