#pragma once

#include <memory>
#include <vector>

#include "adapter.hpp"

namespace halyard::gles {

struct Instance {
  explicit Instance(const HalyardInstanceDesc& its_desc);

  HalyardInstanceDesc desc;  ///< Its options are not kept.
  Egl egl;
  std::vector<std::unique_ptr<Adapter>> adapters;  ///< GPUs first.
  std::vector<HalyardDeviceInfo> infos;
};

}  // namespace halyard::gles
