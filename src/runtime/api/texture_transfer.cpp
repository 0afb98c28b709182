// Moves texels between the host and a texture, in pieces that fit the staging memory.

#include <algorithm>
#include <cstring>

#include "runtime/api/device_impl.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/texture.hpp"
#include "runtime/rules/texel_rules.hpp"

namespace halyard {
namespace detail {
namespace {

/// Whole images, or some rows of one. In staging memory it has no gaps.
struct Chunk {
  const TexelLayout& layout;
  std::uint32_t block_height;
  std::uint32_t first_image;
  std::uint32_t images;
  std::uint32_t first_row;
  std::uint32_t rows;

  std::uint64_t size() const { return layout.row_size * rows * images; }
  std::uint64_t host_offset(std::uint64_t image, std::uint64_t row) const {
    return (((first_image + image) * layout.rows_per_image) + first_row + row) * layout.row_pitch;
  }
  bool is_contiguous() const {
    return host_offset(images - 1, rows - 1) - host_offset(0, 0) + layout.row_size == size();
  }

  TexelCopyDesc desc() const {
    const auto& [origin, whole] = layout.box;
    const std::uint32_t y = first_row * block_height;
    return {.origin = {origin.x, origin.y + y, origin.z + first_image},
            .size = {whole.width, std::min(rows * block_height, whole.height - y), images}};
  }

  /// Calls `visit` with each row's offset on the host, and in staging memory.
  template <class Visit>
  void for_each_row(Visit visit) const {
    for (std::uint64_t row = 0; row < std::uint64_t{images} * rows; ++row) {
      visit(host_offset(row / rows, row % rows), row * layout.row_size);
    }
  }
};

/// Each has at most `most` bytes, unless one row has more. The first is the largest.
template <class Visit>
Result<> for_each_chunk(const TexelLayout& layout, Format format, std::uint64_t most, Visit visit) {
  if (layout.box.is_empty()) return {};
  const std::uint32_t depth = layout.box.size.depth;
  const std::uint64_t fitting = std::max<std::uint64_t>(most / layout.row_size, 1);
  const auto rows = static_cast<std::uint32_t>(std::min<std::uint64_t>(fitting, layout.rows));
  const auto images =
      static_cast<std::uint32_t>(std::clamp<std::uint64_t>(fitting / layout.rows, 1, depth));
  for (std::uint32_t image = 0; image < depth; image += images) {
    for (std::uint32_t row = 0; row < layout.rows; row += rows) {
      HALYARD_TRY(
          visit(Chunk{layout, info_of(format).block_height, image, std::min(images, depth - image),
                      row, std::min(rows, layout.rows - row)}));
    }
  }
  return {};
}

Result<Fence> submit_on(TextureState& texture, const Graph& graph) {
  auto fence = Internals::wrap<Device>(texture.device).submit(graph);
  if (texture.is_new) texture.is_new = false;
  return fence;
}

/// With no `bytes`, it sends zeros.
Result<Fence> send(const TextureView& to, const TexelLayout& layout, Bytes bytes) {
  TextureState& texture = *Internals::texture(to);
  Graph graph;
  Fence last;
  std::vector<std::byte> packed;
  const auto send_chunk = [&](const Chunk& chunk) -> Result<> {
    const bool as_it_is = !bytes.empty() && chunk.is_contiguous();
    if (!as_it_is) packed.resize(chunk.size());
    if (!as_it_is && !bytes.empty()) {
      chunk.for_each_row([&](std::uint64_t host, std::uint64_t staged) {
        std::memcpy(&packed[staged], &bytes[host], layout.row_size);
      });
    }
    graph.clear();
    graph.copy(graph.data(as_it_is ? bytes.subspan(chunk.host_offset(0, 0), chunk.size()) : packed),
               to, chunk.desc());
    auto fence = submit_on(texture, graph);
    HALYARD_TRY(fence);
    last = std::move(*fence);
    return {};
  };
  HALYARD_TRY(for_each_chunk(layout, texture.native->shape.format,
                             texture.device->staging_size / StagingRing::kDepth, send_chunk));
  return last;
}

Result<> fetch(const TextureView& from, const TexelLayout& layout, std::span<std::byte> bytes) {
  TextureState& texture = *Internals::texture(from);
  Graph graph;
  Result<Buffer> staging;
  const auto fetch_chunk = [&](const Chunk& chunk) -> Result<> {
    if (!*staging) {
      staging = Internals::wrap<Device>(texture.device)
                    .create_buffer({.label = "read-back staging",
                                    .size = chunk.size(),
                                    .intent = Intent::read_back,
                                    .uninitialized = true});
      HALYARD_TRY(staging);
    }
    graph.clear();
    graph.copy(from, *staging, chunk.desc());
    HALYARD_TRY(submit_on(texture, graph));
    const auto mapping = staging->map({.access = Access::read});
    HALYARD_TRY(mapping);
    chunk.for_each_row([&](std::uint64_t host, std::uint64_t staged) {
      std::memcpy(&bytes[host], &mapping->bytes()[staged], layout.row_size);
    });
    return {};
  };
  return for_each_chunk(layout, texture.native->shape.format, texture.device->staging_size,
                        fetch_chunk);
}

Result<TexelLayout> check_texel_transfer(const TextureView& view, const TexelCopyDesc& desc,
                                         std::size_t size, bool reading,
                                         const DeviceState& device) {
  const auto viewed = view_of_texture(view, device);
  HALYARD_TRY(viewed);
  auto layout = layout_on_host(*viewed, desc, reading, device.info);
  HALYARD_TRY(layout);
  HALYARD_TRY(check_room(*layout, size, {"the host's memory for", viewed->name.label}));
  return layout;
}

/// Gives a new texture its first contents: the mips in `data`, and zero in the rest.
Result<> initialise_texture(const Texture& texture, Bytes data) {
  TextureState& state = *Internals::state(texture);
  const TextureShape& shape = texture.shape();
  const FormatInfo& format = info_of(shape.format);
  const std::uint32_t mips = mips_in(data, shape, state.device->info).value();
  state.is_new = true;
  const bool can_clear = format.block_width == 1;
  // Data for a format with both aspects is its depth alone.
  if (can_clear && (mips < shape.mips || (format.depth && format.stencil))) {
    Graph graph;
    Internals::clear_texture(graph, texture);
    HALYARD_TRY(submit_on(state, graph));
  }
  for (std::uint32_t mip = 0; mip < (can_clear ? mips : shape.mips); ++mip) {
    const auto layout = layout_of_mip(shape, mip, state.device->info);
    HALYARD_TRY(layout);
    HALYARD_TRY(send(texture.mip(mip), *layout, data));
    if (mip < mips) data = data.subspan(layout->size);
  }
  return {};
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Texture> Device::create_texture(const TextureDesc& desc) const {
  return with_device(state_, [&]() -> Result<Texture> {
    auto texture = allocate_texture(state_, desc);
    const Result<> done =
        texture ? initialise_texture(*texture, desc.data) : std::unexpected(texture.error());
    if (!done) return fail({Name{"texture", desc.label}}, done.error());
    return texture;
  });
}

Result<Fence> Device::upload(const TextureView& to, Bytes bytes, const TexelCopyDesc& desc) const {
  return with_device(state_, [&]() -> Result<Fence> {
    const auto layout = check_texel_transfer(to, desc, bytes.size(), false, *state_);
    if (!layout) return fail({Name{"upload", desc.label}}, layout.error());
    return send(to, *layout, bytes);
  });
}

Result<> Device::read(const TextureView& from, std::span<std::byte> bytes,
                      const TexelCopyDesc& desc) const {
  return with_device(state_, [&]() -> Result<> {
    const auto layout = check_texel_transfer(from, desc, bytes.size(), true, *state_);
    if (!layout) return fail({Name{"read", desc.label}}, layout.error());
    return fetch(from, *layout, bytes);
  });
}

}  // namespace halyard
