#include "runtime/submit/reseating.hpp"

namespace halyard::detail {

Result<> reseat(DeviceState& device, const plan::Remap& remap,
                std::vector<std::shared_ptr<Pipeline>>& pipelines, BackendObjects& tables) {
  for (const plan::Layout& layout : remap.layouts) {
    const auto handle = device.layout(layout);
    HALYARD_TRY(handle);
    tables.layouts.push_back(*handle);
  }
  for (std::size_t index = 0; index < remap.kernels.size(); ++index) {
    const plan::Kernel& kernel = remap.kernels[index];
    if (kernel.layout < remap.first_layout) continue;
    pipelines[index] = device.pipelines.reseat(
        *pipelines[index],
        {{kernel.places.begin(), kernel.places.end()}, {kernel.sets.begin(), kernel.sets.end()}},
        tables.layouts[kernel.layout]);
  }
  return {};
}

}  // namespace halyard::detail
