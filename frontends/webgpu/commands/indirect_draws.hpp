#pragma once

#include <cstddef>
#include <deque>

#include "commands/command_stream.hpp"
#include "commands/helpers.hpp"

namespace halyard::webgpu {

/// Adds the checks of a render pass's indirect draws, which have to run before the pass begins.
/// `position` is that of a command before its first draw. Returns the checked records of each
/// command that has any, in order.
std::deque<Range> check_indirect_draws(const Stream& stream, std::size_t position, Helpers& helpers,
                                       Graph& graph);

}  // namespace halyard::webgpu
