#include "backends/vulkan/filler.hpp"

#include <utility>

#include "backends/vulkan/device.hpp"

namespace halyard::vulkan {

std::unique_ptr<Filler> Filler::create_if_needed(const Device& device) {
  const Properties& driver = device.adapter.support.properties;
  // Older ones all give their version as 0.0.1.
  const bool needed = driver.v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE &&
                      VK_API_VERSION_MAJOR(driver.v10.driverVersion) < 24 &&
                      device.features.dynamic_rendering.dynamicRendering != VK_FALSE;
  return needed ? std::make_unique<Filler>(device) : nullptr;
}

Filler::Filler(const Device& device)
    : texture_(device, {.format = std::to_underlying(Format::rgba8unorm),
                        .size = {1, 1, 1},
                        .mips = 1,
                        .samples = 1,
                        .usage = HALYARD_FORMAT_SAMPLED,
                        .label = "filler"}),
      view_(device, {.usage = HALYARD_FORMAT_SAMPLED,
                     .texture = reinterpret_cast<HalyardTexture*>(&texture_),
                     .part = {0, 1, 0, 1}}),
      sampler_(device, {.anisotropy = 1}) {}

}  // namespace halyard::vulkan
