#pragma once

#include "halyard/backend.h"

namespace halyard::cpu {

const HalyardBackend& backend();

}  // namespace halyard::cpu
