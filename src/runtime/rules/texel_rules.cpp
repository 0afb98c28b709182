#include "runtime/rules/texel_rules.hpp"

#include <array>

#include "halyard/capability.hpp"
#include "plan/graphics.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {

Result<Box> box_in(const Viewed& view, Origin origin, Extent size) {
  Extent whole = plan::size_of_mip(view.shape, view.part.first_mip);
  if (view.shape.dimension != Dimension::d3) whole.depth = view.part.layers;
  const std::array starts{origin.x, origin.y, origin.z};
  const std::array sides{whole.width, whole.height, whole.depth};
  std::array lengths{size.width, size.height, size.depth};
  const std::array<std::uint32_t, 3> blocks{view.format().block_width, view.format().block_height,
                                            1};

  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::uint32_t start = starts[axis];
    std::uint32_t& length = lengths[axis];
    if (length == kAll) length = start < sides[axis] ? sides[axis] - start : 1;
    const auto refuse = [&](ErrorCode code, std::string_view why) {
      return fail(code,
                  {"a box of ", length, " texels from ", start, " in ",
                   std::string_view("xyz").substr(axis, 1), why, "; mip ", view.part.first_mip,
                   " of the view of ", view.name, " is ", describe(whole)});
    };
    const std::uint64_t end = std::uint64_t{start} + length;
    const std::uint32_t block = blocks[axis];
    if (end > sides[axis]) return refuse(ErrorCode::out_of_range, " reaches outside the texture");
    if (start % block != 0 || (end % block != 0 && end != sides[axis])) {
      return refuse(ErrorCode::misaligned,
                    join({" is not made of whole blocks of ", blocks[0], "x", blocks[1]}));
    }
  }
  return Box{origin, {lengths[0], lengths[1], lengths[2]}};
}

Result<TexelLayout> texel_layout(const Viewed& view, const TexelCopyDesc& desc) {
  const FormatInfo& format = view.format();
  TexelLayout layout{.block_size =
                         view.single_aspect() == Aspect::stencil ? 1U : format.block_size};
  if (view.shape.samples > 1) {
    return fail(ErrorCode::invalid_argument,
                {view.name, " has ", view.shape.samples,
                 " samples, and so cannot be copied to or from memory; resolve it first"});
  }
  if (layout.block_size == 0) {
    return fail(ErrorCode::unsupported, {"the depth of ", view.name, " is ", format.name,
                                         ", which has no fixed layout in memory"});
  }
  const auto box = box_in(view, desc.origin, desc.size);
  HALYARD_TRY(box);
  layout.box = *box;
  if (box->is_empty()) return layout;

  layout.row_size =
      std::uint64_t{plan::blocks_in(box->size.width, format.block_width)} * layout.block_size;
  layout.rows = plan::blocks_in(box->size.height, format.block_height);
  layout.row_pitch = desc.row_pitch != 0 ? desc.row_pitch : layout.row_size;
  layout.rows_per_image = desc.rows_per_image != 0 ? desc.rows_per_image : layout.rows;
  if (layout.row_pitch < layout.row_size) {
    return fail(ErrorCode::invalid_argument, {"row_pitch is ", layout.row_pitch, ", and a row of ",
                                              view.name, " takes ", layout.row_size, " bytes"});
  }
  if (layout.rows_per_image < layout.rows) {
    return fail(ErrorCode::invalid_argument,
                {"rows_per_image is ", layout.rows_per_image, ", and the box in ", view.name,
                 " has ", layout.rows, " rows"});
  }
  // A gap that never comes between two rows or images need not trouble the driver.
  if (box->size.depth == 1) layout.rows_per_image = layout.rows;
  const std::uint64_t rows_before_last =
      product(layout.rows_per_image, box->size.depth - 1) + layout.rows - 1;
  layout.size = product(rows_before_last, layout.row_pitch) + layout.row_size;
  return layout;
}

Result<> check_room(const TexelLayout& layout, std::uint64_t size, Name name) {
  if (layout.size <= size) return {};
  return fail(ErrorCode::out_of_range,
              {describe(layout.box.size), " texels at a row pitch of ", layout.row_pitch, " take ",
               layout.size, " bytes, and ", name, " has ", size});
}

std::string_view capability_to_copy(const FormatInfo& format, bool from_texture) {
  if (format.channels == 0) return capability::depth_stencil_copy;
  return from_texture && format.block_width > 1 ? capability::compressed_read : "";
}

Result<TexelLayout> layout_on_host(const Viewed& view, const TexelCopyDesc& desc, bool reading,
                                   const DeviceInfo& device) {
  if (const auto needed = capability_to_copy(view.format(), reading); !needed.empty()) {
    HALYARD_TRY(check_has(device, needed, join({"copying ", view.format().name})));
  }
  return texel_layout(view, desc);
}

Result<TexelLayout> layout_of_mip(const TextureShape& shape, std::uint32_t mip,
                                  const DeviceInfo& device) {
  const ViewDesc part{.first_mip = mip, .mips = 1, .layers = plan::layers_of(shape)};
  return layout_on_host({.shape = shape, .part = part, .name = {"the texture"}}, {}, false, device);
}

Result<std::uint32_t> mips_in(Bytes data, const TextureShape& shape, const DeviceInfo& device) {
  std::uint64_t taken = 0;
  std::uint32_t mips = 0;
  for (; taken < data.size() && mips < shape.mips; ++mips) {
    const auto layout = layout_of_mip(shape, mips, device);
    HALYARD_TRY(layout);
    taken += layout->size;
  }
  if (taken == data.size()) return mips;
  return fail(
      taken < data.size() ? ErrorCode::out_of_range : ErrorCode::invalid_argument,
      {"its data has ", data.size(), " bytes, and must be whole mips: up to the end of mip ",
       mips - 1, ", ", describe(shape), " takes ", taken});
}

}  // namespace halyard::detail
