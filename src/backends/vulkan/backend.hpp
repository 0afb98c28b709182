#pragma once

#include "halyard/backend.h"

namespace halyard::vulkan {

const HalyardBackend& backend();

}  // namespace halyard::vulkan
