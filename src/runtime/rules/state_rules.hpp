#pragma once

#include "halyard/backend_graphics.h"
#include "halyard/device_info.hpp"
#include "halyard/render_pipeline.hpp"

namespace halyard::detail {

/// Checks a pipeline's fixed-function state against its shaders, either of which may be null, and
/// against the device. `state` starts as zero and gets all but the vertex input, normalised.
Result<> convert_state(const RenderPipelineDesc& desc, const EntryPoint* vertex,
                       const EntryPoint* fragment, const DeviceInfo& device,
                       HalyardRenderState& state);

}  // namespace halyard::detail
