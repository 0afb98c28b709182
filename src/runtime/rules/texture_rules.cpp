#include "runtime/rules/texture_rules.hpp"

#include <algorithm>
#include <bit>

#include "halyard/capability.hpp"
#include "halyard/names.hpp"
#include "plan/graphics.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

/// For one of the three.
std::string_view noun_of_usage(TextureUsage usage) {
  if (usage == TextureUsage::sampled) return "sampled";
  return usage == TextureUsage::target ? "target" : "storage";
}

/// What no API allows of a shape, or "".
std::string_view flaw_in_shape(const TextureShape& shape) {
  using enum Dimension;
  const FormatInfo& format = info_of(shape.format);
  const auto [width, height, depth] = shape.size;
  const Dimension dimension = shape.dimension;
  const bool is_cube = dimension == cube || dimension == cube_array;
  const bool is_plain = format.channels != 0 && format.block_width == 1;
  const bool is_bc =
      shape.format >= Format::bc1_rgba_unorm && shape.format < Format::etc2_rgb8unorm;
  const std::initializer_list<std::pair<bool, std::string_view>> rules{
      {width != 0 && height != 0 && depth != 0, "its size is zero"},
      {dimension != d1 || (height == 1 && depth == 1), "a 1D texture has a height and depth of 1"},
      {dimension != d2 || depth == 1, "more layers than one need Dimension::d2_array"},
      {!is_cube || width == height, "a cube's faces are square"},
      {dimension != cube || depth == 6, "a cube has 6 layers"},
      {dimension != cube_array || depth % 6 == 0, "an array of cubes has a multiple of 6 layers"},
      {is_plain || dimension != d1, "a 1D texture has an uncompressed colour format"},
      {is_plain || is_bc || dimension != d3,
       "a 3D texture has a colour format that is uncompressed or BC"},
      {width % format.block_width == 0 && height % format.block_height == 0,
       "a compressed texture's width and height are multiples of its block's"},
      {shape.view_format == Format::none || shape.view_format == srgb_counterpart(shape.format),
       "a view format differs from the texture's only in whether it is sRGB"},
      {std::has_single_bit(shape.samples), "the number of samples is a power of two"},
      {shape.samples == 1 || (dimension == d2 && shape.mips == 1),
       "several samples need a 2D texture with one mip"}};
  for (const auto& [holds, flaw] : rules) {
    if (!holds) return flaw;
  }
  return {};
}

}  // namespace

Result<TextureShape> complete_shape(TextureShape shape) {
  if (shape.format == Format::none || std::to_underlying(shape.format) >= kFormatCount) {
    return fail(ErrorCode::invalid_argument, {"it has no format"});
  }
  HALYARD_TRY(check_known("its dimension", shape.dimension, Dimension::d1));
  const auto [width, height, depth] = shape.size;
  const auto most = static_cast<std::uint32_t>(
      std::bit_width(std::max({width, height, shape.dimension == Dimension::d3 ? depth : 1U})));
  if (shape.mips == kAll) shape.mips = most;
  if (shape.view_format == shape.format) shape.view_format = Format::none;
  if (const std::string_view flaw = flaw_in_shape(shape); !flaw.empty()) {
    return fail(ErrorCode::invalid_argument, {"it cannot be ", describe(shape), ": ", flaw});
  }
  if (shape.mips != 0 && shape.mips <= most) return shape;
  return fail(ErrorCode::invalid_argument, {"it is given ", shape.mips, " mips, and a size of ",
                                            describe(shape.size), " has from 1 to ", most});
}

Result<> check_support(Format format, TextureUsage usage, std::uint32_t samples,
                       const DeviceInfo& device) {
  const FormatSupport support = device.support(format);
  const std::string_view name = info_of(format).name;
  if (!support.available)
    return fail(ErrorCode::unsupported, {"the device lacks the format ", name});
  for (const auto& [one, has] : {std::pair(TextureUsage::sampled, support.sampled),
                                 std::pair(TextureUsage::target, support.target),
                                 std::pair(TextureUsage::storage, support.storage)}) {
    if (has || !includes(usage, one)) continue;
    return fail(ErrorCode::unsupported,
                {"the device does not have ", name, " for the usage ", noun_of_usage(one)});
  }
  if (samples == 1 || (std::has_single_bit(samples) && (support.samples & samples) != 0)) return {};
  return fail(std::has_single_bit(samples) ? ErrorCode::unsupported : ErrorCode::invalid_argument,
              {"the device does not have ", name, " with ", samples, " samples"});
}

Result<> check_shape(const TextureShape& shape, TextureUsage usage, const DeviceInfo& device) {
  const bool is_target = includes(usage, TextureUsage::target);
  if (shape.samples > 1 && (!is_target || includes(usage, TextureUsage::storage))) {
    return fail(ErrorCode::invalid_argument,
                {"with several samples it must have the usage target, and cannot have storage"});
  }
  if (shape.dimension == Dimension::d1) {
    if (is_target) return fail(ErrorCode::invalid_argument, {"a 1D texture cannot be a target"});
    HALYARD_TRY(check_has(device, capability::texture_1d, "a 1D texture"));
  }
  if (shape.dimension == Dimension::d3 && info_of(shape.format).block_width > 1) {
    HALYARD_TRY(check_has(device, capability::bc_3d, "a compressed 3D texture"));
  }
  if (shape.dimension == Dimension::cube_array) {
    HALYARD_TRY(check_has(device, capability::cube_arrays, "an array of cubes"));
  }
  HALYARD_TRY(check_support(shape.format, usage, shape.samples, device));
  if (shape.view_format != Format::none) {
    HALYARD_TRY(check_has(device, capability::view_formats, "its view_format"));
    // Few devices have sRGB storage textures, so that usage is checked for each view.
    const TextureUsage of_views{static_cast<std::uint8_t>(
        std::to_underlying(usage) & ~std::to_underlying(TextureUsage::storage))};
    HALYARD_TRY(check_support(shape.view_format, of_views, shape.samples, device));
  }

  const Limits& limits = device.limits;
  const auto [width, height, depth] = shape.size;
  if (shape.dimension == Dimension::d3) {
    return check_limit("its longest side", std::max({width, height, depth}), "max_texture_size_3d",
                       limits.max_texture_size_3d);
  }
  HALYARD_TRY(check_limit("its longest side", std::max(width, height), "max_texture_size",
                          limits.max_texture_size));
  return check_limit("its number of layers", depth, "max_texture_layers",
                     limits.max_texture_layers);
}

Result<> check_makes_mipmaps(Format format, const DeviceInfo& device) {
  if (device.support(format).mipmaps) return {};
  return fail(ErrorCode::unsupported,
              {"the device cannot filter ", info_of(format).name, " into mipmaps"});
}

Result<> check_layers(std::uint32_t layers, std::uint32_t views, const DeviceInfo& device) {
  if (views != 0) {
    HALYARD_TRY(check_has(device, capability::multiview, "drawing to views"));
    return check_limit("the number of views", views, "max_views", device.limits.max_views);
  }
  if (layers == 1) return {};
  HALYARD_TRY(check_has(device, capability::layered_rendering, "drawing to several layers"));
  return check_limit("the number of layers", layers, "max_pass_layers",
                     device.limits.max_pass_layers);
}

TextureUsage usual_usage(const TextureShape& shape, const DeviceInfo& device) {
  const FormatSupport support = device.support(shape.format);
  const bool is_target = shape.samples > 1 || (support.target && shape.dimension != Dimension::d1);
  return (support.sampled ? TextureUsage::sampled : TextureUsage::usual) |
         (is_target ? TextureUsage::target : TextureUsage::usual);
}

std::string describe(const Extent& size) {
  return join({size.width, "x", size.height, size.depth == 1 ? "" : join({"x", size.depth})});
}

std::string describe(const TextureShape& shape) {
  return join({to_string(shape.dimension), " ", info_of(shape.format).name, " of ",
               describe(shape.size), shape.mips == 1 ? "" : join({" with ", shape.mips, " mips"}),
               shape.samples == 1 ? "" : join({" with ", shape.samples, " samples"}),
               shape.view_format == Format::none
                   ? ""
                   : join({" with the view format ", info_of(shape.view_format).name})});
}

Aspect Viewed::single_aspect() const {
  if (part.aspect != Aspect::all || format().channels != 0) return part.aspect;
  return format().depth ? Aspect::depth : Aspect::stencil;
}

Result<> Viewed::check_usage(TextureUsage needed) const {
  if (includes(usage, needed)) return {};
  return fail(ErrorCode::binding_mismatch,
              {name, " was made without the usage ", noun_of_usage(needed)});
}

Result<Viewed> check_view(const TextureView& view, const TextureShape& shape, TextureUsage usage,
                          Name name) {
  const ViewDesc& part = Internals::part(view);
  if (Internals::overran(view)) {
    const auto some = [](std::uint32_t count) { return count == kAll ? "all" : join({count}); };
    return fail(
        ErrorCode::out_of_range,
        {"a view of ", some(part.mips), " mips from ", part.first_mip, " and ", some(part.layers),
         " layers from ", part.first_layer, " reaches outside what it is taken from; ", name,
         " has ", shape.mips, " mips and ", plan::layers_of(shape), " layers"});
  }
  if (part.mips == 0 || part.layers == 0) {
    return fail(ErrorCode::invalid_argument, {"the view of ", name, " has no mips or no layers"});
  }
  HALYARD_TRY(check_known("the view's aspect", part.aspect, Aspect::stencil));
  const FormatInfo& format = info_of(shape.format);
  if ((part.aspect == Aspect::depth && !format.depth) ||
      (part.aspect == Aspect::stencil && !format.stencil)) {
    return fail(ErrorCode::invalid_argument, {name, " is ", format.name, ", which has no ",
                                              part.aspect == Aspect::depth ? "depth" : "stencil"});
  }
  if (part.format != Format::none && part.format != shape.format &&
      part.format != shape.view_format) {
    return fail(ErrorCode::invalid_argument,
                {"the view's format is ", to_string(part.format), ", and ", name, " is ",
                 format.name, " and was not given that as its view_format"});
  }
  Viewed viewed{shape, part, name, usage};
  if (part.format == shape.format) viewed.part.format = Format::none;
  if (!format.depth || !format.stencil) viewed.part.aspect = Aspect::all;
  return viewed;
}

}  // namespace halyard::detail
