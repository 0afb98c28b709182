#include "rules/texture_rules.hpp"

#include <algorithm>
#include <bit>

#include "base/chain.hpp"
#include "rules/enums.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

void check_size(const TextureShape& shape, const WGPULimits& limits) {
  const auto [width, height, depth] = shape.size;
  require(width != 0 && height != 0 && depth != 0, "its size is {}x{}x{}, which is empty", width,
          height, depth);
  std::uint32_t longest = std::max(width, height);
  if (shape.dimension == Dimension::d1) {
    require_limit("its width", width, "maxTextureDimension1D", limits.maxTextureDimension1D);
    require(height == 1 && depth == 1, "a 1D texture must have a height and a depth of 1");
    longest = 1;
  } else if (shape.dimension == Dimension::d3) {
    longest = std::max(longest, depth);
    require_limit("its longest side", longest, "maxTextureDimension3D",
                  limits.maxTextureDimension3D);
  } else {
    require_limit("its longest side", longest, "maxTextureDimension2D",
                  limits.maxTextureDimension2D);
    require_limit("its layer count", depth, "maxTextureArrayLayers", limits.maxTextureArrayLayers);
  }
  const std::uint32_t most = std::bit_width(longest);
  require(shape.mips >= 1 && shape.mips <= most, "mipLevelCount is {}, and must be from 1 to {}",
          shape.mips, most);
  require_multiple("its width", width, info_of(shape.format).block_width);
  require_multiple("its height", height, info_of(shape.format).block_height);
}

void check_format_serves(Format format, WGPUTextureUsage usage, const Caps& caps) {
  if ((usage & WGPUTextureUsage_RenderAttachment) != 0) require_ability(format, kRender, caps);
  if ((usage & WGPUTextureUsage_StorageBinding) != 0) require_ability(format, kStorage, caps);
}

void check_usage(const TextureInfo& texture, const Caps& caps) {
  const auto& [shape, usage] = texture;
  require(usage != 0, "its usage is empty");
  require_flags("its usage", usage, (WGPUTextureUsage_TransientAttachment << 1) - 1);
  check_format_serves(shape.format, usage, caps);
  const bool is_target = (usage & WGPUTextureUsage_RenderAttachment) != 0;
  require(!is_target || shape.dimension != Dimension::d1, "a 1D texture cannot be an attachment");
  const bool is_plain = shape.dimension == Dimension::d2 && shape.mips == 1;
  if (is_transient(usage)) {
    require(usage == (WGPUTextureUsage_TransientAttachment | WGPUTextureUsage_RenderAttachment) &&
                is_plain,
            "a transient attachment must be 2D with one layer and one mip level, and its only "
            "other usage must be RenderAttachment");
  }
  require_sample_count(shape.samples, caps);
  if (shape.samples == 1) return;
  require_ability(shape.format, kMultisample, caps);
  require(can_have_samples(shape.format, shape.samples, caps),
          "the device does not support {} samples of {}", shape.samples, name_of(shape.format));
  require(is_plain, "a multisampled texture must be 2D, with one layer and one mip level");
  require(is_target && (usage & WGPUTextureUsage_StorageBinding) == 0,
          "a multisampled texture must have the usage RenderAttachment, and not StorageBinding");
}

/// What WebGPU calls the format of one aspect.
Format format_of_aspect(Format format, Aspect aspect) {
  if (aspect == Aspect::all) return format;
  if (aspect == Aspect::stencil) return Format::stencil8;
  return format == Format::depth24plus_stencil8 ? Format::depth24plus : Format::depth32float;
}

void check_view_dimension(const TextureShape& shape, const ViewInfo& view) {
  const std::string_view name = to_string(view.dimension);
  const auto family = [](Dimension it) { return it >= Dimension::d3 ? it : Dimension::d2; };
  require(family(view.dimension) == family(shape.dimension), "a {} texture cannot have a {} view",
          to_string(family(shape.dimension)), name);
  require(shape.samples == 1 || view.dimension == Dimension::d2,
          "a multisampled texture cannot have a {} view", name);
  const std::uint32_t layers = view.part.layers;
  if (view.dimension == Dimension::d2_array) return;
  if (view.dimension != Dimension::cube && view.dimension != Dimension::cube_array) {
    return require(layers == 1, "a {} view must have one layer, and it has {}", name, layers);
  }
  require(view.dimension == Dimension::cube ? layers == 6 : layers % 6 == 0,
          "a {} view needs 6 layers for a cube, and it has {}", name, layers);
  require(shape.size.width == shape.size.height, "a {} view needs a square texture", name);
}

/// A channel that stays where it is becomes `same`.
Swizzle swizzle_in(const WGPUChainedStruct* chain) {
  using enum Channel;
  const auto* it = find_in_chain<WGPUTextureComponentSwizzleDescriptor>(
      chain, WGPUSType_TextureComponentSwizzleDescriptor);
  if (it == nullptr) return {};
  const auto channel = [](WGPUComponentSwizzle given, Channel own) {
    const Channel found = convert("a swizzle", given, own, std::array{zero, one, r, g, b, a});
    return found == own ? same : found;
  };
  return {channel(it->swizzle.r, r), channel(it->swizzle.g, g), channel(it->swizzle.b, b),
          channel(it->swizzle.a, a)};
}

AddressMode address_mode_of(WGPUAddressMode mode, const Caps& caps) {
  const AddressMode found = convert_in_order("an address mode", mode, AddressMode::clamp_to_edge,
                                             AddressMode::clamp_to_border);
  if (found == AddressMode::clamp_to_border &&
      !caps.features.has(WGPUNativeFeature_AddressModeClampToZero)) {
    caps.features.require(WGPUNativeFeature_AddressModeClampToBorder, "ClampToBorder");
  }
  return found;
}

}  // namespace

Extent TextureInfo::size_at(std::uint32_t mip) const {
  const auto shrunk = [&](std::uint32_t side) { return std::max(side >> mip, 1U); };
  const auto [width, height, depth] = shape.size;
  return {shrunk(width), shrunk(height), is_3d() ? shrunk(depth) : depth};
}

TextureUsage TextureInfo::native_usage() const {
  const auto flag = [&](WGPUTextureUsage wanted, TextureUsage native) {
    return (usage & wanted) != 0 ? native : TextureUsage::usual;
  };
  return flag(WGPUTextureUsage_TextureBinding, TextureUsage::sampled) |
         flag(WGPUTextureUsage_RenderAttachment, TextureUsage::target) |
         flag(WGPUTextureUsage_StorageBinding, TextureUsage::storage);
}

bool Part::overlaps(const Part& other) const {
  const auto meet = [](std::uint64_t a, std::uint64_t a_count, std::uint64_t b,
                       std::uint64_t b_count) { return a < b + b_count && b < a + a_count; };
  return meet(first_mip, mips, other.first_mip, other.mips) &&
         meet(first_layer, layers, other.first_layer, other.layers) &&
         (aspect == other.aspect || aspect == Aspect::all || other.aspect == Aspect::all);
}

std::uint64_t ViewInfo::packed() const {
  std::uint64_t bits = part.mips;
  const auto append = [&](auto value, int width) {
    bits = (bits << width) | static_cast<std::uint64_t>(value);
  };
  append(part.first_mip, 5);
  append(part.first_layer, 16);
  append(part.layers, 16);
  append(part.aspect, 2);
  append(dimension, 3);
  append(format, 8);
  append(usage, 6);
  append(is_swizzled(), 1);
  return bits;
}

TextureInfo check_texture(const WGPUTextureDescriptor& descriptor, const Caps& caps) {
  using enum Dimension;
  check_chain(descriptor.nextInChain, WGPUSType_TextureBindingViewDimension);
  const auto [width, height, depth] = descriptor.size;
  const Dimension flat = depth == 1 ? d2 : d2_array;
  TextureInfo texture{
      {.format = format_of(descriptor.format, caps),
       .size = {width, height, depth},
       .dimension = convert("its dimension", descriptor.dimension, flat, std::array{d1, flat, d3}),
       .mips = descriptor.mipLevelCount,
       .samples = descriptor.sampleCount},
      descriptor.usage};
  TextureShape& shape = texture.shape;
  if (shape.dimension == d3 && is_compressed(shape.format) &&
      shape.format < Format::etc2_rgb8unorm) {
    caps.features.require(WGPUFeatureName_TextureCompressionBCSliced3D, "a compressed 3D texture");
  } else {
    require(shape.dimension == flat || (is_color(shape.format) && !is_compressed(shape.format)),
            "a texture of {} must be 2D", name_of(shape.format));
  }
  check_size(shape, caps.limits);
  check_usage(texture, caps);
  require(!is_transient(texture.usage) || descriptor.viewFormatCount == 0,
          "a transient attachment can have no viewFormats");
  for (const WGPUTextureFormat each :
       items_of(descriptor.viewFormats, descriptor.viewFormatCount, "viewFormats")) {
    const Format format = format_of(each, caps);
    if (format == shape.format) continue;
    require(format == srgb_counterpart(shape.format),
            "the view format {} differs from {} in more than being sRGB", name_of(format),
            name_of(shape.format));
    shape.view_format = format;
  }
  return texture;
}

Part check_part(const TextureInfo& texture, const WGPUImageSubresourceRange& range) {
  const auto resolve = [](std::string_view what, std::uint32_t first, std::uint32_t count,
                          std::uint32_t total) {
    if (count == kAll && first < total) count = total - first;
    require(first < total, "the texture has {} {}, so none has the index {}", total, what, first);
    require(count != 0 && fits(first, count, total),
            "{} {} from index {} are not a part of the texture's {}", count, what, first, total);
    return count;
  };
  const FormatInfo& format = info_of(texture.shape.format);
  const Aspect aspect = aspect_of(range.aspect);
  require(
      (aspect != Aspect::depth || format.depth) && (aspect != Aspect::stencil || format.stencil),
      "{} has no {} aspect", format.name, aspect == Aspect::depth ? "depth" : "stencil");
  return {range.baseMipLevel,
          resolve("mip levels", range.baseMipLevel, range.mipLevelCount, texture.shape.mips),
          range.baseArrayLayer,
          resolve("layers", range.baseArrayLayer, range.arrayLayerCount, texture.layers()),
          format.depth && format.stencil ? aspect : Aspect::all};
}

ViewInfo check_view(const TextureInfo& texture, const WGPUTextureViewDescriptor& descriptor,
                    const Caps& caps) {
  check_chain(descriptor.nextInChain, WGPUSType_TextureComponentSwizzleDescriptor);
  const TextureShape& shape = texture.shape;
  ViewInfo view{.format = shape.format,
                .dimension = dimension_of(descriptor.dimension, shape.dimension),
                .usage = descriptor.usage != 0 ? descriptor.usage : texture.usage,
                .swizzle = swizzle_in(descriptor.nextInChain)};
  if (view.is_swizzled())
    caps.features.require(WGPUFeatureName_TextureComponentSwizzle, "a swizzle");
  std::uint32_t layers = descriptor.arrayLayerCount;
  if (layers == kAll && view.dimension != Dimension::d2_array &&
      view.dimension != Dimension::cube_array) {
    layers = view.dimension == Dimension::cube ? 6 : 1;
  }
  view.part = check_part(texture, {descriptor.aspect, descriptor.baseMipLevel,
                                   descriptor.mipLevelCount, descriptor.baseArrayLayer, layers});
  check_view_dimension(shape, view);
  if (descriptor.format != WGPUTextureFormat_Undefined) {
    const Format format = format_of(descriptor.format, caps);
    if (format == shape.view_format) view.format = format;
    require(format == format_of_aspect(view.format, view.part.aspect) ||
                (format == shape.format && caps.lenient),
            "{} is not the format of this aspect of the texture, which is {}, or one of its "
            "viewFormats",
            name_of(format), name_of(format_of_aspect(shape.format, view.part.aspect)));
  }
  require((view.usage & ~texture.usage) == 0, "its usage has {:#x}, which the texture's lacks",
          view.usage & ~texture.usage);
  require(!is_transient(texture.usage) || view.usage == texture.usage,
          "a view of a transient attachment must have all of its usage");
  if (descriptor.usage == 0 && caps.lenient && !has_ability(view.format, kStorage, caps)) {
    view.usage &= ~WGPUTextureUsage_StorageBinding;
  }
  check_format_serves(view.format, view.usage, caps);
  return view;
}

SamplerDesc check_sampler(const WGPUSamplerDescriptor& descriptor, const Caps& caps) {
  check_chain(descriptor.nextInChain, WGPUSType_SamplerDescriptorExtras);
  const auto filter_of = [](auto mode) {
    return convert_in_order("a filter", mode, Filter::nearest, Filter::linear);
  };
  SamplerDesc it{.mag_filter = filter_of(descriptor.magFilter),
                 .min_filter = filter_of(descriptor.minFilter),
                 .mip_filter = filter_of(descriptor.mipmapFilter),
                 .address_u = address_mode_of(descriptor.addressModeU, caps),
                 .address_v = address_mode_of(descriptor.addressModeV, caps),
                 .address_w = address_mode_of(descriptor.addressModeW, caps),
                 .min_lod = descriptor.lodMinClamp,
                 .max_lod = descriptor.lodMaxClamp,
                 .anisotropy = descriptor.maxAnisotropy};
  if (descriptor.compare != WGPUCompareFunction_Undefined) {
    it.compare = compare_of("compare", descriptor.compare);
  }
  if (const auto* extras = find_in_chain<WGPUSamplerDescriptorExtras>(
          descriptor.nextInChain, WGPUSType_SamplerDescriptorExtras)) {
    using enum BorderColor;
    it.border_color =
        convert("the border color", extras->samplerBorderColor, transparent_black,
                std::array{transparent_black, opaque_black, opaque_white, transparent_black});
  }
  require(it.min_lod >= 0 && it.max_lod >= it.min_lod,
          "lodMinClamp is {} and lodMaxClamp is {}, but 0 <= min <= max must hold", it.min_lod,
          it.max_lod);
  require(it.anisotropy >= 1, "maxAnisotropy is 0, and must be at least 1");
  require(it.anisotropy == 1 ||
              std::min({it.mag_filter, it.min_filter, it.mip_filter}) == Filter::linear,
          "with a maxAnisotropy of {}, all three filters must be linear", it.anisotropy);
  return it;
}

}  // namespace halyard::webgpu
