#pragma once

#include <memory>
#include <utility>

#include "frame.hpp"
#include "halyard/device.hpp"
#include "runners/renderer.hpp"
#include "shader.hpp"

/// Each API's way to draw a Frame, which must outlive the Job. Job::submit takes the frame's
/// number, and Job::read gives the pixels of its result.
namespace halyard::bench {

/// How Halyard's draws are given their resources. `table` is like `groups`, with all of the images
/// that have texels in one bindless table.
enum class Binds : std::uint8_t { groups, lists, table };

/// With Encoding::once, every submission replays frame 0.
std::unique_ptr<Job> load_on_halyard(const Frame& frame, Device device, Encoding encoding,
                                     Binds binds);
/// With Encoding::once, every submission executes render bundles of frame 0.
std::unique_ptr<Job> load_on_wgpu(const Frame& frame, DeviceIdentity identity, Encoding encoding);
std::unique_ptr<Job> load_on_vulkan(const Frame& frame, DeviceIdentity identity,
                                    Robustness robustness);

/// What is bound in a pass so far, for an API that keeps state from one draw to the next.
struct Bound {
  std::uint32_t state = Frame::kNone;
  std::uint32_t image = Frame::kNone;
  std::uint32_t mesh = Frame::kNone;
  std::uint32_t object = Frame::kNone;
};

/// Updates one member of a Bound, and says whether that changed it.
inline bool changes(std::uint32_t& bound, std::uint32_t wanted) {
  return std::exchange(bound, wanted) != wanted;
}

/// frame.vert and frame.frag.
inline Bundle frame_shaders(std::vector<compiler::Define> defines = {}) {
  return pack_embedded({"frame.vert", "frame.frag"}, std::move(defines));
}

}  // namespace halyard::bench
