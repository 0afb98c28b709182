#include "backends/vulkan/failure.hpp"

#include <array>

namespace halyard::vulkan {
namespace {

struct Row {
  VkResult result;
  HalyardStatus status;
  const char* meaning;
};

constexpr auto kResults = std::to_array<Row>({
    {VK_ERROR_OUT_OF_HOST_MEMORY, HALYARD_OUT_OF_MEMORY, "out of host memory"},
    {VK_ERROR_OUT_OF_DEVICE_MEMORY, HALYARD_OUT_OF_MEMORY, "out of device memory"},
    {VK_ERROR_OUT_OF_POOL_MEMORY, HALYARD_OUT_OF_MEMORY, "out of pool memory"},
    {VK_ERROR_FRAGMENTED_POOL, HALYARD_OUT_OF_MEMORY, "out of pool memory"},
    {VK_ERROR_FRAGMENTATION, HALYARD_OUT_OF_MEMORY, "memory is too fragmented"},
    {VK_ERROR_TOO_MANY_OBJECTS, HALYARD_OUT_OF_MEMORY, "too many objects"},
    {VK_ERROR_MEMORY_MAP_FAILED, HALYARD_OUT_OF_MEMORY, "memory could not be mapped"},
    {VK_ERROR_DEVICE_LOST, HALYARD_DEVICE_LOST, "the device has been lost"},
    {VK_ERROR_INCOMPATIBLE_DRIVER, HALYARD_UNAVAILABLE, "no Vulkan driver is installed"},
    {VK_ERROR_INITIALIZATION_FAILED, HALYARD_UNAVAILABLE, "the driver could not start"},
    {VK_ERROR_LAYER_NOT_PRESENT, HALYARD_UNAVAILABLE, "a layer could not be loaded"},
    {VK_ERROR_EXTENSION_NOT_PRESENT, HALYARD_UNSUPPORTED, "an extension is missing"},
    {VK_ERROR_FEATURE_NOT_PRESENT, HALYARD_UNSUPPORTED, "a feature is missing"},
    {VK_ERROR_SURFACE_LOST_KHR, HALYARD_UNAVAILABLE, "the window is gone"},
    {VK_ERROR_NATIVE_WINDOW_IN_USE_KHR, HALYARD_UNAVAILABLE,
     "something else presents to the window"},
});

}  // namespace

void fail(VkResult result, const char* call) {
  const std::string cause = std::string(call) + " returned " + std::to_string(result);
  for (const Row& row : kResults) {
    if (row.result == result) throw Failure(row.status, row.meaning + (" (" + cause + ")"));
  }
  throw Failure(HALYARD_DRIVER_FAILURE, cause);
}

}  // namespace halyard::vulkan
