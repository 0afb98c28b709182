#pragma once

#include "halyard/halyard.hpp"

namespace halyard::test {

/// The kernel `advance`. For a device that runs the host's code it is a function of this program's,
/// so that a sanitizer sees what it touches.
KernelDesc step_kernel(const Device& device, Build build = Build::now);

}  // namespace halyard::test
