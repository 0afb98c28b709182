#include "backends/vulkan/matrix_shapes.hpp"

#include <algorithm>
#include <array>

#include "backends/vulkan/failure.hpp"

namespace halyard::vulkan {
namespace {

/// By VkComponentTypeKHR.
constexpr auto kScalarTypes = std::to_array<std::uint32_t>(
    {HALYARD_SCALAR_FLOAT16, HALYARD_SCALAR_FLOAT32, HALYARD_SCALAR_FLOAT64, HALYARD_SCALAR_INT8,
     HALYARD_SCALAR_INT16, HALYARD_SCALAR_INT32, HALYARD_SCALAR_INT64, HALYARD_SCALAR_UINT8,
     HALYARD_SCALAR_UINT16, HALYARD_SCALAR_UINT32, HALYARD_SCALAR_UINT64});
static_assert(VK_COMPONENT_TYPE_FLOAT16_KHR == 0 &&
              VK_COMPONENT_TYPE_UINT64_KHR == kScalarTypes.size() - 1);

}  // namespace

std::vector<HalyardMatrixShape> matrix_shapes_of(const InstanceFunctions& vk,
                                                 VkPhysicalDevice device) {
  std::vector<HalyardMatrixShape> shapes;
  if (vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR == nullptr) return shapes;
  const auto offered = enumerate<VkCooperativeMatrixPropertiesKHR>(
      "vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR",
      [&](auto count, auto items) {
        return vk.GetPhysicalDeviceCooperativeMatrixPropertiesKHR(device, count, items);
      },
      {VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR});
  for (const VkCooperativeMatrixPropertiesKHR& it : offered) {
    if (it.scope != VK_SCOPE_SUBGROUP_KHR ||
        std::max({it.AType, it.BType, it.CType, it.ResultType}) > VK_COMPONENT_TYPE_UINT64_KHR) {
      continue;
    }
    shapes.push_back({it.MSize, it.NSize, it.KSize, kScalarTypes[it.AType], kScalarTypes[it.BType],
                      kScalarTypes[it.CType], kScalarTypes[it.ResultType],
                      it.saturatingAccumulation});
  }
  return shapes;
}

}  // namespace halyard::vulkan
