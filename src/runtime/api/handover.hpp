#pragma once

#include <memory>
#include <span>

#include "halyard/backend_interop.h"
#include "runtime/resources/texture.hpp"

/// Passing the turn, and textures, between a device and an application that shares it.
namespace halyard::detail {

struct DeviceImpl;

struct SharedTexture {
  TextureState* texture;
  std::uint64_t native_state;
};

/// What TextureState::absence holds.
std::shared_ptr<void> absence_of(const TextureState& texture);

/// Submits a HalyardHandover of the device's own textures.
Result<HalyardPoint> hand_over(DeviceImpl& device, std::uint32_t direction,
                               std::span<const HalyardSemaphore> semaphores,
                               std::span<const SharedTexture> textures);

}  // namespace halyard::detail
