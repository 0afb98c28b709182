#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "halyard/format.hpp"
#include "halyard/render_pass.hpp"
#include "halyard/render_state.hpp"

namespace halyard::bench {

/// A renderer's frames, described once for every API and for the CPU. Each draw is a textured,
/// indexed rectangle, made by frame.vert and frame.frag. Every result is exact.
struct Frame {
  /// Frames are numbered. Each of this many culls other draws.
  static constexpr std::uint32_t kPeriod = 20;
  static constexpr std::uint32_t kNone = UINT32_MAX;
  /// Of every mesh: top left, bottom left, top right, and then the other half.
  static constexpr std::array<std::uint16_t, 6> kIndices{0, 2, 1, 1, 2, 3};
  /// The uniform that every draw shares, and adds to its colour.
  static constexpr std::array<float, 4> kAmbient{0, 1.0F / 255, 0, 0};

  /// A square texture. One without texels is a render target.
  struct Image {
    std::uint32_t size = 0;
    Format format = Format::rgba8unorm;  ///< Or depth32float.
    std::vector<std::uint32_t> texels{};

    bool is_depth() const { return format == Format::depth32float; }
  };
  /// Four vertices, each of which is a position within its object and a texture coordinate.
  using Mesh = std::array<std::array<float, 2>, 4>;
  /// One draw's uniforms, as far apart as any device wants them.
  struct alignas(256) Object {
    static constexpr std::uint32_t kBoundBytes = 64;

    std::array<float, 4> rectangle{};  ///< The top left corner and the size, in clip space.
    std::array<float, 4> scale{1, 1, 1, 1};
    std::array<float, 4> color{};  ///< Added to the scaled texel.
    float depth = 0;
    std::uint32_t image = 0;  ///< That of its draw, for a shader that samples a table.
  };
  /// A pipeline. It writes depth unless it blends.
  struct State {
    bool has_color = true;
    bool has_depth = true;
    bool culls_back = false;
    Compare compare = Compare::less;
    bool adds = false;  ///< It blends with both factors one.
  };
  /// Its members are indices into the Frame's lists.
  struct Draw {
    std::uint32_t state = 0;
    std::uint32_t image = 0;
    std::uint32_t mesh = 0;
    std::uint32_t object = 0;
    std::uint32_t culled_in = kNone;   ///< The frame that leaves it out.
    std::optional<Scissor> scissor{};  ///< Either every draw of a pass has one, or none does.

    /// Each period after the first also leaves out one more object.
    bool is_culled_in(std::size_t number) const {
      return culled_in == number % kPeriod ||
             (culled_in != kNone && object + 1 == number / kPeriod);
    }
  };
  /// It clears its targets.
  struct Pass {
    std::uint32_t color = kNone;
    std::uint32_t depth = kNone;
    float clear_depth = 1;
    std::vector<Draw> draws{};
  };

  std::string name{};
  std::uint32_t size = 0;  ///< Of every render target; a power of two, at least 64.
  /// Whether the meshes are sent in every frame, as one vertex buffer. Otherwise each has a vertex
  /// buffer and an index buffer of its own.
  bool streams_meshes = false;
  /// Whether the shared uniform is written in every frame, as a camera is. Only for webgpu.h.
  bool moves = false;
  std::vector<Image> images{};
  std::vector<Mesh> meshes{};
  std::vector<Object> objects{};
  std::vector<State> states{};
  std::vector<Pass> passes{};

  std::array<float, 4> ambient_in(std::size_t number) const {
    return {moves ? static_cast<float>(number % 8) / 255 : 0, kAmbient[1], 0, 0};
  }
  std::uint32_t result() const { return passes.back().color; }
};

/// The pixels of one frame's result, worked out on the CPU.
std::vector<std::uint32_t> paint(const Frame& frame, std::uint32_t number);

}  // namespace halyard::bench
