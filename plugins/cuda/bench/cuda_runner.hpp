#pragma once

#include <memory>

#include "runners/runner.hpp"

namespace halyard::bench {

/// The driver API used by hand, on its first device, with the PTX that Halyard runs.
std::unique_ptr<Runner> open_cuda_runner();

}  // namespace halyard::bench
