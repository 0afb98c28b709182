#include "backends/vulkan/code_statistics.hpp"

#include "backends/vulkan/device.hpp"
#include "backends/vulkan/kernel.hpp"

namespace halyard::vulkan {
namespace {

double number_of(const VkPipelineExecutableStatisticKHR& statistic) {
  const VkPipelineExecutableStatisticValueKHR& value = statistic.value;
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR: return value.b32 != VK_FALSE ? 1 : 0;
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR: return static_cast<double>(value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR: return static_cast<double>(value.u64);
    default: return value.f64;
  }
}

}  // namespace

void list_code_statistics(const Device& device, const Kernel& kernel,
                          void (*receive)(void*, const HalyardCodeStatistic*), void* context) {
  const VkPipelineInfoKHR pipeline{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
                                   .pipeline = kernel.pipeline()};
  const auto parts = enumerate<VkPipelineExecutablePropertiesKHR>(
      "vkGetPipelineExecutablePropertiesKHR",
      [&](auto size, auto items) {
        return device.vk.GetPipelineExecutablePropertiesKHR(device.handle.get(), &pipeline, size,
                                                            items);
      },
      {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_PROPERTIES_KHR});
  for (std::uint32_t index = 0; index < parts.size(); ++index) {
    const VkPipelineExecutableInfoKHR part{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                           .pipeline = kernel.pipeline(),
                                           .executableIndex = index};
    const auto statistics = enumerate<VkPipelineExecutableStatisticKHR>(
        "vkGetPipelineExecutableStatisticsKHR",
        [&](auto size, auto items) {
          return device.vk.GetPipelineExecutableStatisticsKHR(device.handle.get(), &part, size,
                                                              items);
        },
        {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    for (const VkPipelineExecutableStatisticKHR& statistic : statistics) {
      const HalyardCodeStatistic found{sizeof(HalyardCodeStatistic), parts[index].name,
                                       statistic.name, statistic.description, number_of(statistic)};
      receive(context, &found);
    }
  }
}

}  // namespace halyard::vulkan
