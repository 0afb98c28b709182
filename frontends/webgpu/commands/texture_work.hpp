#pragma once

#include "halyard/graph.hpp"
#include "rules/copy_rules.hpp"

/// Clears and copies of textures that take more than one of a Graph's commands.
namespace halyard::webgpu {

/// `whole` is all of the texture. For a 3D texture, `slice` is one slice or kAll.
void zero_texture(Graph& graph, const halyard::TextureView& whole, const TextureInfo& info,
                  const Part& part, std::uint32_t slice = kAll);

struct CopiedTexture {
  const halyard::TextureView& whole;
  const TextureInfo& info;
  TexelPosition at;
};

void copy_texture(Graph& graph, const CopiedTexture& source, const CopiedTexture& destination,
                  const WGPUExtent3D& size);

}  // namespace halyard::webgpu
