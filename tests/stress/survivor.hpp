#pragma once

#include "halyard/halyard.hpp"

/// In a shared library, whose statics keep them until it is unloaded or the process ends.
extern "C" HALYARD_EXPORT void halyard_keep(const halyard::Device& device,
                                            const halyard::Program& program);
