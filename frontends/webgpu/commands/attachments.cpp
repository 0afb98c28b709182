#include "commands/attachments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

class AttachmentChecker {
 public:
  AttachmentChecker(const Stream& stream, const Caps& caps, UsageScope& scope)
      : stream_(stream), caps_(caps), scope_(scope) {}

  void add_color(std::size_t index, const cmd::Attach& it) {
    const TextureView& view = stream_[it.view];
    add_target(view, it.slice);
    add_samples(view);
    check_ops(view, it.load, it.store);
    targets.layout.colors.at(index) = view.info.format;
    if (!it.resolve) return;
    const TextureView& resolve = stream_[it.resolve];
    require(!resolve.texture->info.is_3d(), "the resolve target is 3D");
    within("the resolve target", [&] { add_target(resolve, WGPU_DEPTH_SLICE_UNDEFINED); });
    require(view.texture->info.shape.samples > 1,
            "it has a resolve target, and is not multisampled");
    require(resolve.texture->info.shape.samples == 1, "the resolve target is multisampled");
    require(!is_transient(resolve.info.usage), "the resolve target is a transient attachment");
    require(resolve.info.format == view.info.format, "it is {}, and the resolve target is {}",
            name_of(view.info.format), name_of(resolve.info.format));
    require_ability(view.info.format, kResolve, caps_);
  }

  void add_depth_stencil(const cmd::BeginRenderPass& it) {
    const TextureView& view = stream_[it.depth_stencil];
    check_view(view);
    add_samples(view);
    targets.layout.depth_stencil = view.info.format;
    const FormatInfo& format = info_of(view.info.format);
    within("depth", [&] { add_aspect(view, Aspect::depth, format.depth, it.depth); });
    within("stencil", [&] { add_aspect(view, Aspect::stencil, format.stencil, it.stencil); });
    require(!format.depth || it.depth.load != WGPULoadOp_Clear ||
                (it.clear_depth >= 0 && it.clear_depth <= 1),
            "depthClearValue is {}, and must be from 0 to 1", it.clear_depth);
    targets.depth_read_only = it.depth.read_only != 0 && (format.depth || !caps_.lenient);
    targets.stencil_read_only = it.stencil.read_only != 0 && (format.stencil || !caps_.lenient);
  }

  PassTargets targets;

 private:
  struct Region {
    const Texture* texture;
    std::uint32_t mip, layer, slice;

    bool operator==(const Region&) const = default;
  };

  void check_view(const TextureView& view) {
    const Texture& texture = *view.texture;
    const Part& part = view.info.part;
    require((view.info.usage & WGPUTextureUsage_RenderAttachment) != 0,
            "the view of {} lacks the usage RenderAttachment", texture);
    require(part.mips == 1 && part.layers == 1 && part.aspect == Aspect::all,
            "the view of {} must have one mip level, one layer and all aspects", texture);
    require(!view.info.is_swizzled(), "the view of {} is swizzled", texture);
    const Extent size = texture.info.size_at(part.first_mip);
    if (targets.width == 0)
      std::tie(targets.width, targets.height) = std::tie(size.width, size.height);
    require(size.width == targets.width && size.height == targets.height,
            "the view of {} is {}x{}, and the first attachment is {}x{}", texture, size.width,
            size.height, targets.width, targets.height);
  }

  void add_target(const TextureView& view, std::uint32_t slice) {
    check_view(view);
    const Texture& texture = *view.texture;
    const Part& part = view.info.part;
    if (texture.info.is_3d()) {
      const std::uint32_t depth = texture.info.size_at(part.first_mip).depth;
      require(slice < depth, "depthSlice must be one of the {} slices of {}", depth, texture);
    } else {
      require(slice == WGPU_DEPTH_SLICE_UNDEFINED,
              "depthSlice is {}, and must be WGPU_DEPTH_SLICE_UNDEFINED as {} is not 3D", slice,
              texture);
    }
    const Region region{&texture, part.first_mip, part.first_layer, slice};
    require(std::ranges::count(regions_, region) == 0, "the same part of {} is attached twice",
            texture);
    regions_.push_back(region);
    scope_.add(texture, UsageScope::Usage::attachment, part);
  }

  void add_samples(const TextureView& view) {
    const std::uint32_t samples = view.texture->info.shape.samples;
    if (!std::exchange(has_samples_, true)) targets.layout.samples = samples;
    require(samples == targets.layout.samples, "{} has {} samples, and the first attachment has {}",
            *view.texture, samples, targets.layout.samples);
  }

  static void check_ops(const TextureView& view, WGPULoadOp load, WGPUStoreOp store) {
    require(load == WGPULoadOp_Load || load == WGPULoadOp_Clear,
            "the load operation must be Load or Clear");
    require(store == WGPUStoreOp_Store || store == WGPUStoreOp_Discard,
            "the store operation must be Store or Discard");
    require(!is_transient(view.info.usage) ||
                (load == WGPULoadOp_Clear && store == WGPUStoreOp_Discard),
            "a transient attachment must be cleared and discarded");
  }

  void add_aspect(const TextureView& view, Aspect aspect, bool exists, const cmd::AspectOps& ops) {
    const bool is_written = exists && ops.read_only == 0;
    if (is_written) check_ops(view, ops.load, ops.store);
    require(is_written || !exists || !is_transient(view.info.usage),
            "a transient attachment cannot be read-only");
    require(is_written || caps_.lenient ||
                (ops.load == WGPULoadOp_Undefined && ops.store == WGPUStoreOp_Undefined),
            "it is read-only or absent, so its load and store operations must be undefined");
    Part part = view.info.part;
    part.aspect = aspect;
    if (exists)
      scope_.add(*view.texture,
                 is_written ? UsageScope::Usage::attachment : UsageScope::Usage::read, part);
  }

  const Stream& stream_;
  const Caps& caps_;
  UsageScope& scope_;
  std::vector<Region> regions_;
  bool has_samples_ = false;
};

Store store_of(WGPUStoreOp store) {
  return store == WGPUStoreOp_Discard ? Store::discard : Store::keep;
}

/// WebGPU lets a value that an integer format cannot hold become any value.
double clear_value(cmd::Wide bits, Format of, std::size_t channel) {
  const FormatInfo& format = info_of(of);
  const auto value = std::bit_cast<double>(std::uint64_t{bits});
  if (format.numeric == Numeric::floating) return value;
  const int packed = channel < 3 ? 10 : 2;
  const double range =
      std::ldexp(1.0, of == Format::rgb10a2uint ? packed : 8 * format.block_size / format.channels);
  if (format.numeric == Numeric::signed_integer)
    return std::clamp(std::trunc(value), -range / 2, (range / 2) - 1);
  return std::clamp(std::trunc(value), 0.0, range - 1);
}

}  // namespace

PassTargets check_attachments(const Stream& stream, std::span<const cmd::Attach> colors,
                              const cmd::BeginRenderPass& begin, const Caps& caps,
                              UsageScope& scope) {
  AttachmentChecker checker(stream, caps, scope);
  for (std::size_t index = 0; index < colors.size(); ++index) {
    if (colors[index].view)
      within("color attachment", index, [&] { checker.add_color(index, colors[index]); });
  }
  if (begin.depth_stencil)
    within("the depth-stencil attachment", [&] { checker.add_depth_stencil(begin); });
  checker.targets.layout.check(caps);
  return checker.targets;
}

ColorAttachment color_ops(const cmd::Attach& attachment, Format format) {
  ColorAttachment it{
      .store = store_of(attachment.store),
      .slice = attachment.slice != WGPU_DEPTH_SLICE_UNDEFINED ? attachment.slice : 0};
  if (attachment.load != WGPULoadOp_Clear) return it;
  const auto channel = [&](std::size_t index) {
    return clear_value(attachment.clear.at(index), format, index);
  };
  it.clear = {channel(0), channel(1), channel(2), channel(3)};
  return it;
}

DepthStencilAttachment depth_stencil_ops(const cmd::BeginRenderPass& begin, Format format) {
  // The runtime wants an absent aspect to be like the other.
  const cmd::AspectOps& depth = info_of(format).depth ? begin.depth : begin.stencil;
  const cmd::AspectOps& stencil = info_of(format).stencil ? begin.stencil : begin.depth;
  const auto clears = [](const cmd::AspectOps& ops) {
    return ops.read_only == 0 && ops.load == WGPULoadOp_Clear;
  };
  const auto store = [](const cmd::AspectOps& ops) {
    return ops.read_only == 0 ? store_of(ops.store) : Store::keep;
  };
  DepthStencilAttachment it{.store = store(depth),
                            .read_only = depth.read_only != 0,
                            .stencil_store = store(stencil),
                            .stencil_read_only = stencil.read_only != 0};
  if (info_of(format).depth && clears(depth)) it.clear_depth = begin.clear_depth;
  if (info_of(format).stencil && clears(stencil))
    it.clear_stencil = static_cast<std::uint8_t>(begin.clear_stencil);
  return it;
}

}  // namespace halyard::webgpu
