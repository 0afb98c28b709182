#include "device/encoders.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "base/chain.hpp"
#include "commands/validate.hpp"
#include "objects/buffer.hpp"
#include "objects/texture.hpp"
#include "rules/formats.hpp"

namespace halyard::webgpu {
namespace {

cmd::Timestamps timestamps_of(Stream& stream, const WGPUPassTimestampWrites* writes) {
  if (writes == nullptr) return {};
  return {stream.id_of(&required(from(writes->querySet), "timestampWrites.querySet")),
          writes->beginningOfPassWriteIndex, writes->endOfPassWriteIndex};
}

cmd::Id<TextureView> target_of(Stream& stream, WGPUTextureView handle, bool is_overwritten) {
  TextureView* const view = from(handle);
  // Only a surface's texture is all in one view, and still waits for its zeros.
  const bool is_frame =
      view != nullptr && view->texture && view->texture->owner != Texture::Owner::itself;
  return stream.id_of_target(view, is_overwritten && is_frame);
}

cmd::Attach attachment_of(Stream& stream, const WGPURenderPassColorAttachment& it) {
  if (it.view == nullptr) return {};
  check_chain(it.nextInChain);
  const bool clears = it.loadOp == WGPULoadOp_Clear;
  cmd::Attach attach{target_of(stream, it.view, clears), target_of(stream, it.resolveTarget, true),
                     it.depthSlice, it.loadOp, it.storeOp};
  if (!clears) return attach;
  const auto [r, g, b, a] = it.clearValue;
  for (std::size_t index = 0; const double value : {r, g, b, a}) {
    require(std::isfinite(value), "a clear value is {}", value);
    attach.clear.at(index++) = std::bit_cast<std::uint64_t>(value);
  }
  return attach;
}

void add_render_pass(Stream& stream, const WGPURenderPassDescriptor& descriptor,
                     const WGPULimits& limits) {
  constexpr std::uint64_t kUsualMaxDraws = 50'000'000;
  check_chain(descriptor.nextInChain, WGPUSType_RenderPassMaxDrawCount);
  require_limit("the number of color attachments", descriptor.colorAttachmentCount,
                "maxColorAttachments", limits.maxColorAttachments);
  for (const auto& it :
       items_of(descriptor.colorAttachments, descriptor.colorAttachmentCount, "colorAttachments")) {
    stream.add(attachment_of(stream, it));
  }
  const auto* most = find_in_chain<WGPURenderPassMaxDrawCount>(descriptor.nextInChain,
                                                               WGPUSType_RenderPassMaxDrawCount);
  cmd::BeginRenderPass begin{.occlusion = stream.id_of(from(descriptor.occlusionQuerySet)),
                             .timestamps = timestamps_of(stream, descriptor.timestampWrites),
                             .max_draws = most != nullptr ? most->maxDrawCount : kUsualMaxDraws};
  if (const WGPURenderPassDepthStencilAttachment* it = descriptor.depthStencilAttachment) {
    check_chain(it->nextInChain);
    begin.depth_stencil = stream.id_of(&required(from(it->view), "the depth-stencil view"));
    begin.depth = {it->depthLoadOp, it->depthStoreOp, it->depthReadOnly};
    begin.stencil = {it->stencilLoadOp, it->stencilStoreOp, it->stencilReadOnly};
    begin.clear_depth = it->depthClearValue;
    begin.clear_stencil = it->stencilClearValue;
  }
  stream.add(begin);
}

}  // namespace

void Encoder::invalidate(Stream& stream, std::string_view call, Failure failure) {
  failure.message = fmt::format("{}: {}", call, failure.message);
  if (!stream.error) stream.error = std::move(failure);
}

void Encoder::refuse(std::string_view call) {
  device->report({Cause::validation, "it has ended, and takes no more commands"},
                 fmt::format("{} on", call), *this);
}

CommandEncoder::CommandEncoder(Context& its_device, std::string_view label)
    : Encoder(Kind::command_encoder, its_device, label), owned_(Stream::make(its_device)) {
  stream_ = owned_.get();
}

void CommandEncoder::refuse(std::string_view call) {
  if (!owned_) return Encoder::refuse(call);
  invalidate(*owned_, call, {Cause::validation, "a pass has not ended"});
}

template <class Pass>
Ref<Pass> CommandEncoder::begin_pass(std::string_view call, std::string_view label,
                                     const auto& append) {
  auto pass = Ref<Pass>::make(*this, label);
  encode(call, [&](Stream& stream) {
    stream.add_label(label);
    append(stream);
  });
  if (stream_ != nullptr) {
    pass_ = pass.get();
    pass_->stream_ = std::exchange(stream_, nullptr);
  }
  return pass;
}

Ref<ComputePassEncoder> CommandEncoder::begin_compute_pass(
    const WGPUComputePassDescriptor* descriptor) {
  return begin_pass<ComputePassEncoder>(
      "BeginComputePass", label_of(descriptor), [&](Stream& stream) {
        if (descriptor == nullptr) return stream.add(cmd::BeginComputePass{});
        check_chain(descriptor->nextInChain);
        stream.add(cmd::BeginComputePass{timestamps_of(stream, descriptor->timestampWrites)});
      });
}

Ref<RenderPassEncoder> CommandEncoder::begin_render_pass(
    const WGPURenderPassDescriptor* descriptor) {
  return begin_pass<RenderPassEncoder>(
      "BeginRenderPass", label_of(descriptor), [&](Stream& stream) {
        add_render_pass(stream, required(descriptor, "the descriptor"), device->caps.limits);
      });
}

Ref<CommandBuffer> CommandEncoder::finish(std::string_view label, ReplayCache& cache) {
  auto buffer = Ref<CommandBuffer>::make(*device, label);
  Stream::Owned stream = std::move(owned_);
  const bool is_open = std::exchange(stream_, nullptr) != nullptr;
  if (pass_ != nullptr) std::exchange(pass_, nullptr)->stream_ = nullptr;
  buffer->valid = device->guard("finishing", *this, [&] {
    require(stream != nullptr, "it has been finished already");
    if (stream->error) throw Failure(*stream->error);
    require(is_open, "a pass has not ended");
    buffer->match = cache.match(*stream);
    if (!buffer->match.repeat) validate_commands(*stream, device->caps);
    buffer->stream = std::move(stream);
  });
  return buffer;
}

PassEncoder::~PassEncoder() {
  if (parent_->pass_ == this) parent_->pass_ = nullptr;
}

// If it could not begin, its command encoder has the error.
void PassEncoder::refuse(std::string_view call) {
  if (has_ended_ || !parent_->owned_) Encoder::refuse(call);
}

void PassEncoder::end() {
  has_ended_ = true;
  encode("End", [](Stream& stream) { stream.add(cmd::EndPass{}); });
  if (stream_ == nullptr) return;
  parent_->stream_ = std::exchange(stream_, nullptr);
  parent_->pass_ = nullptr;
}

RenderBundleEncoder::RenderBundleEncoder(Context& its_device, std::string_view label)
    : Encoder(Kind::render_bundle_encoder, its_device, label), owned_(Stream::make(its_device)) {
  stream_ = owned_.get();
}

void RenderBundleEncoder::create(const WGPURenderBundleEncoderDescriptor& descriptor) {
  const Caps& caps = device->caps;
  const auto optional_format = [&](WGPUTextureFormat format) {
    return format == WGPUTextureFormat_Undefined ? Format::none : format_of(format, caps);
  };
  check_chain(descriptor.nextInChain);
  require_limit("the number of color formats", descriptor.colorFormatCount, "maxColorAttachments",
                caps.limits.maxColorAttachments);
  TargetLayout& layout = targets_.layout;
  std::ranges::transform(
      items_of(descriptor.colorFormats, descriptor.colorFormatCount, "colorFormats"),
      layout.colors.begin(), optional_format);
  layout.depth_stencil = optional_format(descriptor.depthStencilFormat);
  layout.samples = descriptor.sampleCount;
  layout.check(caps);
  targets_.depth_read_only = descriptor.depthReadOnly != 0;
  targets_.stencil_read_only = descriptor.stencilReadOnly != 0;
}

Ref<RenderBundle> RenderBundleEncoder::finish(std::string_view label) {
  auto bundle = Ref<RenderBundle>::make(*device, label);
  stream_ = nullptr;
  bundle->stream = std::move(owned_);
  bundle->targets = targets_;
  bundle->valid = device->guard("finishing", *this, [&] {
    require(bundle->stream != nullptr, "it has been finished already");
    require(valid, "it is invalid, as its creation failed");
    if (bundle->stream->error) throw Failure(*bundle->stream->error);
    validate_bundle(*bundle);
  });
  return bundle;
}

}  // namespace halyard::webgpu
