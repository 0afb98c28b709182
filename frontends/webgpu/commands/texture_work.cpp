#include "commands/texture_work.hpp"

#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

void clear_with_pass(Graph& graph, const halyard::TextureView& view, const FormatInfo& format,
                     Aspect aspect, std::uint32_t slice) {
  PassDesc pass{.label = "zero"};
  if (format.depth || format.stencil) {
    pass.depth_stencil.view = view;
    if (format.depth && aspect != Aspect::stencil) pass.depth_stencil.clear_depth = 0.0F;
    if (format.stencil && aspect != Aspect::depth) pass.depth_stencil.clear_stencil = 0;
  } else {
    pass.color = {{.view = view, .clear = Color{}, .slice = slice}};
  }
  graph.begin_pass(pass);
  graph.end_pass();
}

void clear_with_copy(Graph& graph, const halyard::TextureView& view, const FormatInfo& format,
                     Extent size) {
  const auto blocks = [](std::uint64_t side, std::uint32_t block) {
    return (side + block - 1) / block;
  };
  const std::uint64_t bytes = blocks(size.width, format.block_width) *
                              blocks(size.height, format.block_height) * size.depth *
                              format.block_size;
  graph.copy(graph.transient("zeros", bytes), view);
}

}  // namespace

void zero_texture(Graph& graph, const halyard::TextureView& whole, const TextureInfo& info,
                  const Part& part, std::uint32_t slice) {
  const FormatInfo& format = info_of(info.shape.format);
  const bool is_target =
      !is_color(info.shape.format) || (info.usage & WGPUTextureUsage_RenderAttachment) != 0;
  for (std::uint32_t mip = part.first_mip; mip < part.first_mip + part.mips; ++mip) {
    Extent size = info.size_at(mip);
    if (!info.is_3d()) size.depth = 1;
    for (std::uint32_t layer = part.first_layer; layer < part.first_layer + part.layers; ++layer) {
      const halyard::TextureView view = whole.view({mip, 1, layer, 1});
      if (is_target && (!info.is_3d() || slice != kAll)) {
        clear_with_pass(graph, view, format, part.aspect, info.is_3d() ? slice : 0);
      } else {
        clear_with_copy(graph, view, format, size);
      }
    }
  }
}

void copy_texture(Graph& graph, const CopiedTexture& source, const CopiedTexture& destination,
                  const WGPUExtent3D& size) {
  const CopiedRegion read = copied_region(source.info, source.at, size);
  const CopiedRegion written = copied_region(destination.info, destination.at, size);
  const halyard::TextureView from = source.whole.view(read.view);
  const halyard::TextureView to = destination.whole.view(written.view);
  const auto is_1d = [](const CopiedTexture& it) {
    return it.info.shape.dimension == Dimension::d1;
  };
  if (read.texels.size == written.texels.size && is_1d(source) == is_1d(destination)) {
    return graph.copy(
        from, to,
        {.from = read.texels.origin, .to = written.texels.origin, .size = read.texels.size});
  }
  // Vulkan cannot copy directly if only one end is 1D, or has a block that hangs over its edge.
  const Range blocks = graph.transient("blocks", read.bytes, {.uninitialized = true});
  graph.copy(from, blocks, read.texels);
  graph.copy(blocks, to, written.texels);
}

}  // namespace halyard::webgpu
