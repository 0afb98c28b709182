#pragma once

#include "backends/vulkan/objects.hpp"
#include "halyard/backend_profiling.h"

namespace halyard::vulkan {

/// What the driver says of each part of a pipeline that was made to keep its statistics.
void list_code_statistics(const Device& device, const Kernel& kernel,
                          void (*receive)(void*, const HalyardCodeStatistic*), void* context);

}  // namespace halyard::vulkan
