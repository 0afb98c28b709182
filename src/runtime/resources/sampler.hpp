#pragma once

#include <memory>
#include <string>

#include "runtime/device/owned.hpp"
#include "runtime/handles/failure.hpp"

namespace halyard::detail {

struct SamplerState {
  std::shared_ptr<DeviceState> device;
  std::string label;
  std::shared_ptr<HalyardSampler> native;
  bool compares = false;
  bool filters = false;  ///< It blends texels, which not every format allows.

  Name name() const { return {"sampler", label}; }
};

}  // namespace halyard::detail
