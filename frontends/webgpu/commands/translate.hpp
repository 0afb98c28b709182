#pragma once

#include <cstdint>
#include <vector>

#include "commands/command_stream.hpp"
#include "commands/helpers.hpp"
#include "halyard/program.hpp"

namespace halyard::webgpu {

/// A swapchain's texture, which is another one in each frame.
struct FrameSlot {
  TextureSlot slot;
  std::uint32_t object;  ///< The texture or one of its views, as an index into a stream's objects.
};

/// Adds a valid stream's commands to an empty graph. None of its resources may be destroyed, and
/// the queue's lock must be held.
std::vector<FrameSlot> translate(const Stream& stream, const Context& device, Helpers& helpers,
                                 Graph& graph);

/// For the stream that was translated, or one that equals it.
std::vector<SlotBinding> bind_frames(std::span<const FrameSlot> slots, const Stream& stream);

}  // namespace halyard::webgpu
