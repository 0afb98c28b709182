#pragma once

#include <vulkan/vulkan_core.h>

#include <memory>
#include <type_traits>

#include "backends/vulkan/failure.hpp"

namespace halyard::vulkan {

static_assert(std::is_pointer_v<VkPipeline>, "Owner needs the typed handles of 64-bit targets");

template <class Handle, class Parent>
struct Destroy {
  void (*function)(Parent, Handle, const VkAllocationCallbacks*) = nullptr;
  Parent parent = VK_NULL_HANDLE;

  void operator()(Handle handle) const { function(parent, handle, nullptr); }
};

/// Owns an object of a device or an instance.
template <class Handle, class Parent = VkDevice>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<Handle, Parent>>;

/// Makes an object with a vkCreate function of the usual form.
template <class Parent, class Info, class Handle>
Owner<Handle, Parent> create(Parent parent,
                             VkResult (*make)(Parent, const Info*, const VkAllocationCallbacks*,
                                              Handle*),
                             void (*destroy)(Parent, Handle, const VkAllocationCallbacks*),
                             const Info& info, const char* call) {
  Handle handle = VK_NULL_HANDLE;
  check(make(parent, &info, nullptr, &handle), call);
  return {handle, {destroy, parent}};
}

template <class Handle>
struct DestroyRoot {
  void (*function)(Handle, const VkAllocationCallbacks*) = nullptr;

  void operator()(Handle handle) const { function(handle, nullptr); }
};

/// Owns a device or an instance.
template <class Handle>
using RootOwner = std::unique_ptr<std::remove_pointer_t<Handle>, DestroyRoot<Handle>>;

/// Stands in for the owner of one that is an application's.
template <class Handle>
RootOwner<Handle> borrow(Handle handle) {
  return {handle, {[](Handle /*handle*/, const VkAllocationCallbacks* /*callbacks*/) {}}};
}

/// The size of a container, as Vulkan counts.
std::uint32_t count(const auto& items) { return static_cast<std::uint32_t>(items.size()); }

}  // namespace halyard::vulkan
