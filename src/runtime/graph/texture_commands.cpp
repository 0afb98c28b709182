#include <algorithm>

#include "halyard/capability.hpp"
#include "runtime/device/device.hpp"
#include "runtime/graph/command_builder.hpp"
#include "runtime/graph/commands.hpp"
#include "runtime/rules/texel_rules.hpp"

namespace halyard::detail {
namespace {

constexpr HalyardTexturePlace kNoTexture{.resource = plan::kNone};

/// Notes the use of a box by a copy, and says where the box is in the whole texture.
Result<HalyardTexturePlace> use_box(CommandBuilder& builder, const Viewed& view, const Box& box,
                                    bool is_source) {
  const std::uint32_t z = view.part.first_layer + box.origin.z;
  const bool is_3d = view.shape.dimension == Dimension::d3;
  const Extent whole = plan::size_of_mip(view.shape, view.part.first_mip);
  builder.command.leaves_gaps |=
      !is_source &&
      box.size != Extent{whole.width, whole.height, is_3d ? whole.depth : box.size.depth};
  HALYARD_TRY(builder.use(view.texture,
                          {view.part.first_mip, 1, is_3d ? 0 : z, is_3d ? 1 : box.size.depth},
                          HALYARD_USAGE_TRANSFER, is_source ? Access::read_write : Access::write));
  return HalyardTexturePlace{builder.graph.work.graphics.textures[view.texture].resource,
                             view.part.first_mip,
                             {box.origin.x, box.origin.y, z}};
}

Result<> finish_copy(CommandBuilder& builder, const HalyardTextureCopy& copy) {
  if (!builder.runs()) return builder.finish();
  std::vector<HalyardTextureCopy>& copies = builder.graph.work.graphics.copies;
  builder.command.detail = plan::count(copies);
  copies.push_back(copy);
  return builder.finish();
}

Result<> check_suits_buffer(const TexelLayout& layout, const Viewed& view, const Located& at) {
  constexpr std::uint32_t kMostPitch = 1 << 28;  // So that no driver's arithmetic wraps.
  HALYARD_TRY(CommandBuilder::align(at, view.format().channels == 0 ? 4 : layout.block_size,
                                    "as texels of its format need"));
  if (layout.row_pitch % layout.block_size != 0) {
    return fail(ErrorCode::misaligned,
                {"row_pitch is ", layout.row_pitch, ", not a multiple of the ", layout.block_size,
                 " bytes of a texel or block of ", view.name});
  }
  if (std::max<std::uint64_t>(layout.row_pitch, layout.rows_per_image) > kMostPitch) {
    return fail(ErrorCode::limit_exceeded,
                {"row_pitch is ", layout.row_pitch, " and rows_per_image ", layout.rows_per_image,
                 "; the most is ", kMostPitch});
  }
  return check_room(layout, at.range.size, at.name);
}

/// Whether every API can copy the bytes of one to the other.
bool are_compatible(Format a, Format b) {
  const FormatInfo& one = info_of(a);
  const FormatInfo& other = info_of(b);
  return a == b || a == srgb_counterpart(b) ||
         (one.channels != 0 && other.channels != 0 && one.block_size == other.block_size &&
          std::min(one.block_width, other.block_width) == 1);
}

Result<> check_alike(const Viewed& from, const Viewed& to) {
  const auto sort_of = [](const Viewed& it) {
    return std::pair(it.shape.samples, it.shape.dimension == Dimension::d1);
  };
  if (sort_of(from) != sort_of(to) || !are_compatible(from.shape.format, to.shape.format)) {
    return fail(
        ErrorCode::invalid_argument,
        {"both must have compatible formats and the same samples, and be 1D or not; ", from.name,
         " is ", describe(from.shape), ", and ", to.name, " is ", describe(to.shape)});
  }
  if (from.part.aspect == to.part.aspect) return {};
  return fail(ErrorCode::invalid_argument,
              {"the views of ", from.name, " and ", to.name, " have different aspects"});
}

Result<Box> box_to_copy(const Viewed& view, Origin origin, Extent size) {
  auto box = box_in(view, origin, size);
  HALYARD_TRY(box);
  const Extent whole = plan::size_of_mip(view.shape, view.part.first_mip);
  if ((view.format().channels != 0 && view.shape.samples == 1) || box->is_empty() ||
      (box->size.width == whole.width && box->size.height == whole.height)) {
    return box;
  }
  return fail(ErrorCode::invalid_argument,
              {view.name, " has depth, stencil or several samples, so a copy covers all ",
               whole.width, "x", whole.height, " texels of a layer"});
}

/// The texels of `to` that the bytes of a box in `from` fill.
Result<Extent> size_in_destination(const Viewed& from, const Viewed& to, Extent size) {
  const FormatInfo& source = from.format();
  const FormatInfo& target = to.format();
  if (source.block_width == target.block_width) return size;
  if (size.width % source.block_width != 0 || size.height % source.block_height != 0) {
    return fail(ErrorCode::misaligned, {"a box of ", describe(size), " ends in part of a block of ",
                                        from.name, ", and so cannot be copied to ", target.name});
  }
  return Extent{size.width / source.block_width * target.block_width,
                size.height / source.block_height * target.block_height, size.depth};
}

Result<> check_has_mipmaps(const Viewed& view) {
  const FormatInfo& format = view.format();
  if (format.channels == 0 || format.numeric != Numeric::floating || format.block_width > 1) {
    return fail(
        ErrorCode::invalid_argument,
        {view.name, " is ", format.name,
         ", and integers, depth, stencil and compressed blocks cannot be filtered into mipmaps"});
  }
  if (view.part.format == Format::none) return {};
  return fail(ErrorCode::invalid_argument,
              {"the mipmaps of ", view.name, " are filtered in its own format, ", format.name,
               ", and the view has another"});
}

/// Scales the first mip of one view to fill that of another, which has as many layers.
Result<> add_resize(GraphState& graph, const Viewed& from, const Viewed& to,
                    std::string_view label) {
  constexpr Extent kWhole{kAll, kAll, kAll};
  CommandBuilder builder(graph, HALYARD_COMMAND_RESIZE_TEXTURE);
  builder.command.label = graph.work.labels.add(label);
  builder.command.scope = graph.scope;
  const Box read = *box_in(from, {}, kWhole);
  const auto from_place = use_box(builder, from, read, true);
  HALYARD_TRY(from_place);
  const auto to_place = use_box(builder, to, *box_in(to, {}, kWhole), false);
  HALYARD_TRY(to_place);
  return finish_copy(
      builder, {*from_place, *to_place, {read.size.width, read.size.height, read.size.depth}});
}

/// Halving an odd side with a linear filter would skip texels: of three, it reads only the middle
/// one. Returns the view if it has no such side, and otherwise a transient that is a texel shorter
/// there, in which all of the view's texels count almost equally.
Result<Viewed> with_even_sides(GraphState& graph, const Viewed& view, std::string_view label) {
  const auto even = [](std::uint32_t side) { return std::max(side & ~1U, 1U); };
  const Extent size = box_in(view, {}, {kAll, kAll, kAll})->size;
  const Dimension own = view.shape.dimension;
  const TextureShape shape{
      view.shape.format,
      {even(size.width), even(size.height), own == Dimension::d3 ? even(size.depth) : size.depth},
      own == Dimension::d3 || own == Dimension::d1 ? own : Dimension::d2_array};
  if (shape.size == size) return view;

  const std::uint32_t texture =
      graph.add_texture({.transient = true, .uninitialized = true}, shape);
  graph.local_of(texture) = graph.locals.add(
      GraphResources::Kind::transient, label,
      {.resource = graph.work.graphics.textures[texture].resource, .texture = texture});
  const Viewed evened{
      .shape = shape, .part = {.mips = 1, .layers = view.part.layers}, .texture = texture};
  HALYARD_TRY(add_resize(graph, view, evened, label));
  return evened;
}

}  // namespace

Result<> add_texel_copy(GraphState& graph, std::uint32_t kind, const Range& range,
                        const TextureView& view, const TexelCopyDesc& desc) {
  const bool from_texture = kind == HALYARD_COMMAND_COPY_FROM_TEXTURE;
  const Access access = from_texture ? Access::write : Access::read;
  CommandBuilder builder(graph, kind);
  const auto viewed = builder.hold(view);
  if (!viewed) return fail({from_texture ? "its source" : "its destination"}, viewed.error());
  auto at = builder.locate(range, access);
  if (!at) return fail({from_texture ? "its destination" : "its source"}, at.error());

  if (const auto needed = capability_to_copy(viewed->format(), from_texture); !needed.empty()) {
    HALYARD_TRY(builder.require(needed));
  }
  const auto layout = texel_layout(*viewed, desc);
  HALYARD_TRY(layout);
  HALYARD_TRY(check_suits_buffer(*layout, *viewed, *at));
  at->range.size = layout->size;
  if (layout->box.is_empty()) builder.leave_out();
  builder.command.leaves_gaps =
      from_texture && layout->size != layout->row_size * layout->rows * layout->box.size.depth;
  builder.use_and_list(*at, HALYARD_USAGE_TRANSFER, access);
  const auto place = use_box(builder, *viewed, layout->box, from_texture);
  HALYARD_TRY(place);

  const Extent& size = layout->box.size;
  return finish_copy(builder, {.from = from_texture ? *place : kNoTexture,
                               .to = from_texture ? kNoTexture : *place,
                               .size = {size.width, size.height, size.depth},
                               .aspect = std::to_underlying(viewed->single_aspect()),
                               .row_pitch = static_cast<std::uint32_t>(layout->row_pitch),
                               .rows_per_image = layout->rows_per_image});
}

Result<> add_texture_copy(GraphState& graph, const TextureView& from, const TextureView& to,
                          const TextureCopyDesc& desc) {
  CommandBuilder builder(graph, HALYARD_COMMAND_COPY_TEXTURE);
  const auto source = builder.hold(from);
  if (!source) return fail({"its source"}, source.error());
  const auto target = builder.hold(to);
  if (!target) return fail({"its destination"}, target.error());
  HALYARD_TRY(check_alike(*source, *target));
  if (source->shape.format != target->shape.format) {
    HALYARD_TRY(builder.require(capability::reinterpreting_copy));
  }
  if (source->format().block_width > target->format().block_width) {
    HALYARD_TRY(builder.require(capability::compressed_read));
  }
  if (source->shape.samples > 1) HALYARD_TRY(builder.require(capability::multisampled_copy));
  if (const FormatInfo& format = info_of(source->shape.format);
      format.depth && format.stencil && source->part.aspect != Aspect::all) {
    HALYARD_TRY(builder.require(capability::depth_stencil_copy));
  }

  const auto read = box_to_copy(*source, desc.from, desc.size);
  if (!read) return fail({"its source"}, read.error());
  const auto filled = size_in_destination(*source, *target, read->size);
  HALYARD_TRY(filled);
  const auto written = box_to_copy(*target, desc.to, *filled);
  if (!written) return fail({"its destination"}, written.error());
  if (read->is_empty()) {
    builder.leave_out();
    return builder.finish();
  }
  const auto from_place = use_box(builder, *source, *read, true);
  HALYARD_TRY(from_place);
  const auto to_place = use_box(builder, *target, *written, false);
  HALYARD_TRY(to_place);
  if (const auto both = std::span(graph.work.uses).last(2); plan::conflict(both[0], both[1])) {
    return fail(ErrorCode::overlap, {"both boxes are in the same mip and layer of ", source->name});
  }

  const Extent& size = read->size;
  return finish_copy(builder, {.from = *from_place,
                               .to = *to_place,
                               .size = {size.width, size.height, size.depth},
                               .aspect = std::to_underlying(source->part.aspect)});
}

Result<> add_mipmaps(GraphState& graph, const TextureView& view, std::string_view label) {
  CommandBuilder checker(graph, HALYARD_COMMAND_RESIZE_TEXTURE, false);
  auto level = checker.hold(view);
  HALYARD_TRY(level);
  HALYARD_TRY(checker.finish());
  HALYARD_TRY(check_has_mipmaps(*level));
  if (graph.device) HALYARD_TRY(check_makes_mipmaps(level->shape.format, graph.device->info));
  graph.work.graphics.textures[level->texture].makes_mipmaps = true;
  for (std::uint32_t left = level->part.mips; left > 1; --left) {
    const auto source = with_even_sides(graph, *level, label);
    HALYARD_TRY(source);
    ++level->part.first_mip;
    HALYARD_TRY(add_resize(graph, *source, *level, label));
  }
  return {};
}

Result<> add_clear(GraphState& graph, const Texture& texture) {
  CommandBuilder builder(graph, HALYARD_COMMAND_CLEAR_TEXTURE);
  const auto view = builder.hold(texture);
  HALYARD_TRY(view);
  HALYARD_TRY(builder.use(view->texture, {.mips = view->part.mips, .layers = view->part.layers},
                          HALYARD_USAGE_TRANSFER, Access::write));
  return finish_copy(
      builder, {.from = kNoTexture, .to = {graph.work.graphics.textures[view->texture].resource}});
}

}  // namespace halyard::detail
