#pragma once

#include <vector>

#include "conformance/graphics/fixture.hpp"

namespace halyard::test {

/// What blending makes of a shader's colour and a target's, before it is clamped and rounded.
Vec4 blended(const ColorTarget& target, const Vec4& src, const Vec4& dst, const Vec4& constant);

/// Rectangles of whole pixels in random states, as plain data, so that they can be both drawn on a
/// device and worked out on the host.
struct Scene {
  static constexpr Extent kSize{16, 16};
  static constexpr Format kDepthStencil = Format::depth24plus_stencil8;
  static constexpr Vec4 kClearColor{0.2F, 0.4F, 0.6F, 0.8F};
  static constexpr float kClearDepth = 0.5;
  static constexpr std::uint8_t kClearStencil = 2;

  struct Draw {
    std::uint32_t state = 0;
    Scissor area{};
    Scissor scissor{};
    bool clockwise = false;
    Vec4 color{};
    /// Far from every other draw's, so that neither rounding nor bias decides a test.
    float depth = 0;
    std::uint8_t stencil_reference = 0;
    Vec4 blend_constant{};
    bool ends_pass = false;
  };

  std::vector<RenderPipelineDesc> states;
  std::vector<Draw> draws;
};

/// With several samples it also has states that only a device can work out, such as wireframes.
Scene random_scene(Dice& dice, const DeviceInfo& device, std::uint32_t samples);

/// Records a draw with the pipeline made from its state.
void record(Graph& graph, const Scene& scene, const Scene::Draw& draw,
            const RenderPipeline& pipeline);

struct ScenePixel {
  Vec4 color = Scene::kClearColor;
  float error = 0;  ///< The most that rounding can have changed the colour by.
  float depth = Scene::kClearDepth;
  std::uint8_t stencil = Scene::kClearStencil;
};

/// What a scene with one sample leaves in its targets, row by row.
std::vector<ScenePixel> pixels_of(const Scene& scene);

}  // namespace halyard::test
