#pragma once

// Includes the whole runtime API. Include these separately: the shader compiler (compiler.hpp),
// reports and tuning (profile_report.hpp, tuning.hpp), the names of enumerators (names.hpp),
// backend-specific API (vulkan.hpp, cpu.hpp), the headers for native kernels (*_kernel.h) and those
// for backends (backend*, os/).
//
// docs/reference/compatibility.md says what may change between releases.

#include "halyard/access.hpp"             // IWYU pragma: export
#include "halyard/bind_group_layout.hpp"  // IWYU pragma: export
#include "halyard/binding.hpp"            // IWYU pragma: export
#include "halyard/block.hpp"              // IWYU pragma: export
#include "halyard/buffer.hpp"             // IWYU pragma: export
#include "halyard/bundle.hpp"             // IWYU pragma: export
#include "halyard/bytes.hpp"              // IWYU pragma: export
#include "halyard/cache_folders.hpp"      // IWYU pragma: export
#include "halyard/capability.hpp"         // IWYU pragma: export
#include "halyard/counters.hpp"           // IWYU pragma: export
#include "halyard/device.hpp"             // IWYU pragma: export
#include "halyard/device_info.hpp"        // IWYU pragma: export
#include "halyard/dispatch.hpp"           // IWYU pragma: export
#include "halyard/draw.hpp"               // IWYU pragma: export
#include "halyard/entry_point.hpp"        // IWYU pragma: export
#include "halyard/error.hpp"              // IWYU pragma: export
#include "halyard/explanation.hpp"        // IWYU pragma: export
#include "halyard/fence.hpp"              // IWYU pragma: export
#include "halyard/format.hpp"             // IWYU pragma: export
#include "halyard/graph.hpp"              // IWYU pragma: export
#include "halyard/kernel.hpp"             // IWYU pragma: export
#include "halyard/layouts.hpp"            // IWYU pragma: export
#include "halyard/list.hpp"               // IWYU pragma: export
#include "halyard/profile.hpp"            // IWYU pragma: export
#include "halyard/profiler.hpp"           // IWYU pragma: export
#include "halyard/program.hpp"            // IWYU pragma: export
#include "halyard/push_constants.hpp"     // IWYU pragma: export
#include "halyard/render_pass.hpp"        // IWYU pragma: export
#include "halyard/render_pipeline.hpp"    // IWYU pragma: export
#include "halyard/render_state.hpp"       // IWYU pragma: export
#include "halyard/sampler.hpp"            // IWYU pragma: export
#include "halyard/surface.hpp"            // IWYU pragma: export
#include "halyard/texture.hpp"            // IWYU pragma: export
#include "halyard/version.h"              // IWYU pragma: export
