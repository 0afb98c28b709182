#pragma once

#include <span>

#include "commands/render_bundle.hpp"
#include "halyard/graph.hpp"
#include "objects/texture.hpp"

/// A render pass's attachments: their rules, and what they are in Halyard's terms.
namespace halyard::webgpu {

struct PassTargets : DrawTargets {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
};

/// Also adds their uses to `scope`.
PassTargets check_attachments(const Stream& stream, std::span<const cmd::Attach> colors,
                              const cmd::BeginRenderPass& begin, const Caps& caps,
                              UsageScope& scope);

/// These have no views.
ColorAttachment color_ops(const cmd::Attach& attachment, Format format);
DepthStencilAttachment depth_stencil_ops(const cmd::BeginRenderPass& begin, Format format);

}  // namespace halyard::webgpu
