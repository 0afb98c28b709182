#include "runtime/resources/texture.hpp"

#include "plan/graphics.hpp"
#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/rules/texel_rules.hpp"

namespace halyard {
namespace detail {
namespace {

/// Narrows a run of mips or layers. False if the part reaches outside it.
bool narrow(std::uint32_t& first, std::uint32_t& count, std::uint32_t skip, std::uint32_t take) {
  if (skip > count || (take != kAll && take > count - skip)) return false;
  first += skip;
  count = take == kAll ? count - skip : take;
  return true;
}

}  // namespace

TextureState::TextureState(std::shared_ptr<DeviceState> owner, std::string_view its_label,
                           std::unique_ptr<NativeTexture> its_native)
    : device(std::move(owner)),
      id(DeviceState::next_memory_id()),
      label(its_label),
      native(std::move(its_native)) {}

Result<> TextureState::check_not_presented() const {
  if (!presented) return {};
  return fail(ErrorCode::invalid_argument,
              {name(), " has been presented; acquire a texture from its Surface for each frame"});
}

Result<> TextureState::check_lasts(std::string_view holder) const {
  if (!of_surface) return {};
  return fail(ErrorCode::invalid_argument, {name(), " is a Surface's and lasts for one frame, so ",
                                            holder, " cannot keep it; use a texture slot"});
}

Result<Texture> allocate_texture(const std::shared_ptr<DeviceState>& device,
                                 const TextureDesc& desc, const void* native) {
  HALYARD_TRY(device->check_graphics());
  const auto shape = complete_shape(
      {desc.format, desc.size, desc.dimension, desc.mips, desc.samples, desc.view_format});
  HALYARD_TRY(shape);
  HALYARD_TRY(check_known("its usage", desc.usage,
                          TextureUsage::sampled | TextureUsage::target | TextureUsage::storage));
  const TextureUsage usage = desc.usage == TextureUsage::usual && native == nullptr
                                 ? usual_usage(*shape, device->info)
                                 : desc.usage;
  HALYARD_TRY(check_shape(*shape, usage, device->info));
  HALYARD_TRY(mips_in(desc.data, *shape, device->info));

  auto made =
      NativeTexture::create(*device, std::string(desc.label).c_str(), *shape, usage, native);
  HALYARD_TRY(made);
  return Internals::wrap<Texture>(
      make_process_bound<TextureState>(device, desc.label, std::move(*made)));
}

Result<Viewed> view_of_texture(const TextureView& view, const DeviceState& device) {
  if (!view) return fail(ErrorCode::invalid_argument, {"the view is empty: it has no texture"});
  const TextureState* texture = Internals::texture(view).get();
  if (texture == nullptr) {
    return fail(ErrorCode::invalid_argument,
                {"the view must be of a Texture, not of a graph's slot or transient"});
  }
  if (texture->device.get() != &device) return other_device(texture->name());
  HALYARD_TRY(texture->check_not_destroyed());
  HALYARD_TRY(texture->check_not_presented());
  return check_view(view, texture->native->shape, texture->native->usage, texture->name());
}

}  // namespace detail

std::string_view Texture::label() const { return state_ ? state_->label : std::string_view(); }

const TextureShape& Texture::shape() const {
  static constexpr TextureShape kNothing{.size = {0, 0, 0}, .mips = 0};
  return state_ ? state_->native->shape : kNothing;
}

TextureUsage Texture::usage() const { return state_ ? state_->native->usage : TextureUsage::usual; }

TextureView Texture::view(const ViewDesc& desc) const { return TextureView(*this).view(desc); }
TextureView Texture::mip(std::uint32_t index) const { return TextureView(*this).mip(index); }
TextureView Texture::layer(std::uint32_t index) const { return TextureView(*this).layer(index); }

TextureView::TextureView(Texture texture)
    : texture_(std::move(texture)),
      part_{.mips = texture_.shape().mips, .layers = plan::layers_of(texture_.shape())} {}

TextureView TextureView::view(const ViewDesc& desc) const {
  TextureView smaller = *this;
  if (overran_) return smaller;
  ViewDesc& part = smaller.part_;
  if (desc.aspect != Aspect::all) part.aspect = desc.aspect;
  if (desc.format != Format::none) part.format = desc.format;
  if (desc.swizzle != Swizzle{}) part.swizzle = desc.swizzle;
  if (!detail::narrow(part.first_mip, part.mips, desc.first_mip, desc.mips) ||
      !detail::narrow(part.first_layer, part.layers, desc.first_layer, desc.layers)) {
    smaller.overran_ = true;
    part = desc;
  }
  return smaller;
}

}  // namespace halyard
