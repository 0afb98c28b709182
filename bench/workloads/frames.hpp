#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "frame.hpp"
#include "runners/runner.hpp"

namespace halyard::bench {

/// Draws that are sorted by state and material, of which each frame culls a twentieth.
Frame make_scene(std::string name, std::uint32_t size, std::uint32_t draws);

/// Draws one frame, and throws unless its pixels are `expected`.
void check_frame(Job& job, const Frame& frame, std::uint32_t number,
                 std::span<const std::uint32_t> expected, std::string_view runner);

}  // namespace halyard::bench
