#pragma once

#include <cuda.h>

#include "halyard/backend_failure.hpp"

namespace halyard::cuda {

using abi::Failure;

/// What a driver's error means to the runtime.
HalyardStatus status_of(CUresult result);

}  // namespace halyard::cuda
