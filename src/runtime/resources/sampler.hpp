#pragma once

#include <memory>
#include <string>

#include "halyard/sampler.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/handles/weak_table.hpp"

namespace halyard::detail {

struct SamplerState {
  std::shared_ptr<DeviceState> device;
  std::string label;
  std::shared_ptr<HalyardSampler> native;
  bool compares = false;
  bool has_border = false;
  bool filters = false;  ///< It blends texels, which not every format allows.

  Name name() const { return {"sampler", label}; }
};

/// A device's native samplers, which equal descriptions share.
using SamplerTable = WeakTable<HalyardSampler>;

Result<> set_up(SamplerState& sampler, const SamplerDesc& desc, SamplerTable& samplers);

}  // namespace halyard::detail
