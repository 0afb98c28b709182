#include "backends/vulkan/sampled_shapes.hpp"

#include <string>

#include "backends/vulkan/failure.hpp"

namespace halyard::vulkan {

void SampledShapes::admit(const Shape& shape, const SetLimits& limits) {
  if (!limits) return;
  const std::scoped_lock lock(mutex_);
  if (seen_.contains(shape)) return;
  if (seen_.size() >= limits.sampled_shapes) {
    throw Failure(HALYARD_LIMIT_EXCEEDED,
                  "the driver maps memory for each size of texture that is sampled, and the "
                  "system's vm.max_map_count leaves room for " +
                      std::to_string(limits.sampled_shapes) +
                      "; use fewer sizes, open the device anew, or raise that limit");
  }
  seen_.insert(shape);
}

}  // namespace halyard::vulkan
