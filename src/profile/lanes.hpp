#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "halyard/profile_report.hpp"

namespace halyard::profile {

/// Each lane's place from the top: queues, workers and then threads, each with its scopes first.
std::vector<std::uint32_t> ranks_of(std::span<const Lane> lanes);

}  // namespace halyard::profile
