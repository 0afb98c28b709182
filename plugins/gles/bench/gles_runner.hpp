#pragma once

#include <memory>
#include <string>

#include "runners/runner.hpp"

namespace halyard::bench {

/// Runs chains of step.comp by OpenGL ES calls written by hand, on the device of that name. Its
/// context is robust, as Halyard's is by default, and current on the calling thread.
std::unique_ptr<Runner> open_gles_runner(const std::string& device);

}  // namespace halyard::bench
