#include "backends/vulkan/interop.hpp"

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/feature_chain.hpp"
#include "backends/vulkan/texture.hpp"
#include "halyard/vulkan.hpp"

namespace halyard::vulkan {
namespace {

/// Some devices cannot be robust if buffers' descriptors may be updated after they are bound.
bool can_be_robust(const Support& support, const ExternalDevice& external) {
  const VkPhysicalDeviceVulkan12Features on = features_in(external.features).v12;
  return support.properties.v12.robustBufferAccessUpdateAfterBind != VK_FALSE ||
         (on.descriptorBindingUniformBufferUpdateAfterBind |
          on.descriptorBindingStorageBufferUpdateAfterBind |
          on.descriptorBindingUniformTexelBufferUpdateAfterBind |
          on.descriptorBindingStorageTexelBufferUpdateAfterBind) == VK_FALSE;
}

void add_wishes(const Support& support, const HalyardDeviceDesc& desc, ExternalDevice& external) {
  Features wanted =
      support.features_for(desc.capabilities, desc.robust != 0 && can_be_robust(support, external));
  if (support.api_version >= VK_API_VERSION_1_3) {
    // They are on unasked, and the device may lack the extensions whose structs they are in.
    wanted.dynamic1.extendedDynamicState = VK_FALSE;
    wanted.dynamic2.extendedDynamicState2 = VK_FALSE;
  }
  // What can fail comes before any change.
  external.extensions.reserve(external.extensions.size() + support.extensions.size());
  external.added_structs.reserve(external.added_structs.size() + 1);
  external.added_structs.push_back(add_to_chain(wanted, external.features));
  for (const char* name : support.extensions) {
    if (!is_among(external.extensions, name)) external.extensions.push_back(name);
  }
}

HalyardStatus request(HalyardInstance* instance, const HalyardDeviceDesc* desc, void* native,
                      HalyardError* error) {
  return abi::attempt(error, [&] {
    add_wishes(from_abi(instance).adapters[desc->index].support, *desc,
               *static_cast<ExternalDevice*>(native));
  });
}

void describe_native(HalyardDevice* handle, std::uint32_t type, void* object, void* native) {
  if (object == nullptr) {
    const Device& device = from_abi(handle);
    const Queue& queue = device.queues[HALYARD_QUEUE_MAIN];
    *static_cast<Handles*>(native) = {
        .get_instance_proc_addr = device.instance.loader.find.in_instance,
        .instance = device.instance.handle.get(),
        .physical_device = device.adapter.handle,
        .device = device.handle.get(),
        .queue = queue.handle(),
        .queue_family = queue.family()};
  } else if (type == HALYARD_OBJECT_BUFFER) {
    static_cast<ExternalBuffer*>(native)->buffer = static_cast<Buffer*>(object)->handle();
  } else {
    static_cast<ExternalImage*>(native)->image = static_cast<Texture*>(object)->handle();
    static_cast<ExternalImage*>(native)->format = static_cast<Texture*>(object)->native_format();
  }
}

QueueLock& main_lock(HalyardDevice* device) {
  return from_abi(device).queues[HALYARD_QUEUE_MAIN].lock();
}

}  // namespace

constexpr HalyardInterop kInterop{
    .struct_size = sizeof(HalyardInterop),
    .request = request,
    .describe = describe_native,
    .lock_queue = [](HalyardDevice* device) { main_lock(device).lock(); },
    .unlock_queue = [](HalyardDevice* device) { main_lock(device).unlock(); }};

}  // namespace halyard::vulkan
