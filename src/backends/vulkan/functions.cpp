#include "backends/vulkan/functions.hpp"

#include "backends/vulkan/failure.hpp"

namespace halyard::vulkan {

AnyFunction Lookup::optional(const char* name) const {
  return AnyFunction(device != VK_NULL_HANDLE ? in_device(device, name)
                                              : in_instance(instance, name));
}

AnyFunction Lookup::operator()(const char* name) const {
  const PFN_vkVoidFunction address = optional(name);
  if (address == nullptr) {
    throw Failure(HALYARD_UNAVAILABLE, std::string("the Vulkan driver lacks ") + name);
  }
  return AnyFunction(address);
}

AnyFunction Lookup::promoted(const char* name) const {
  return (*this)(api_version >= VK_API_VERSION_1_3 ? name : (name + std::string("KHR")).c_str());
}

AnyFunction Lookup::promoted_if_any(const char* name, const char* suffix) const {
  return optional(api_version >= VK_API_VERSION_1_3 ? name : (name + std::string(suffix)).c_str());
}

}  // namespace halyard::vulkan
