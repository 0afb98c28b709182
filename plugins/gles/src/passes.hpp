#pragma once

#include <array>

#include "context.hpp"

/// Framebuffers, and what happens to targets at the two ends of a pass.
namespace halyard::gles {

inline constexpr std::size_t kDepthStencil = HALYARD_MAX_COLOR_TARGETS;

struct Pass {
  Targets targets{};
  Targets resolves{};
  std::array<HalyardAttachment, kDepthStencil + 1> attachments{};
  /// Whether a draw samples the depth and stencil target. That is undefined in OpenGL ES even if
  /// nothing writes to it, so the draws test against a copy. If they write to that, it is copied
  /// back.
  bool samples_depth_stencil = false;
};

/// Both leave every piece of a draw's state undefined.
void begin_pass(Context& context, const Pass& pass);
void end_pass(Context& context, const Pass& pass);

/// Binds a framebuffer with this one target for drawing, and returns it.
GLuint draw_only_to(Context& context, const Layer& layer);

/// Of a format that can be a target.
void zero_layer(const Gl& gl, const Layer& layer);

}  // namespace halyard::gles
