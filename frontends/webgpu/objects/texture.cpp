#include "objects/texture.hpp"

#include <tuple>

#include "rules/formats.hpp"

namespace halyard::webgpu {

void Texture::describe_as(const WGPUTextureDescriptor& descriptor) {
  given = descriptor;
  if (given.dimension == WGPUTextureDimension_Undefined) given.dimension = WGPUTextureDimension_2D;
  info = check_texture(descriptor, device->caps);
}

void Texture::create(const WGPUTextureDescriptor& descriptor) {
  describe_as(descriptor);
  device->require_alive();
  native = allocate();
}

halyard::Texture Texture::allocate() const {
  const TextureShape& shape = info.shape;
  // Only a render pass can clear every depth format.
  const TextureUsage to_clear = is_color(shape.format) ? TextureUsage::usual : TextureUsage::target;
  return must(device->native.create_texture({.label = label(),
                                             .format = shape.format,
                                             .size = shape.size,
                                             .dimension = shape.dimension,
                                             .mips = shape.mips,
                                             .samples = shape.samples,
                                             .usage = info.native_usage() | to_clear,
                                             .view_format = shape.view_format}));
}

void Texture::free_memory() const {
  if (native && owner == Owner::itself) std::ignore = native.destroy();
}

void TextureView::create(const WGPUTextureViewDescriptor& descriptor, Texture* of) {
  texture = &usable(*device, of, "the texture");
  info = within("in", *of, [&] { return check_view(of->info, descriptor, device->caps); });
  name = {of->name.id, info.packed()};
}

void Sampler::create(const WGPUSamplerDescriptor& descriptor) {
  const SamplerDesc it = check_sampler(descriptor, device->caps);
  device->require_alive();
  Key key;
  key.add(it.mag_filter, it.min_filter, it.mip_filter, it.address_u, it.address_v, it.address_w,
          it.min_lod, it.max_lod, it.anisotropy, descriptor.compare, it.border_color);
  content = device->samplers.get(key, [&] {
    Result<halyard::Sampler> made = device->native.create_sampler(it);
    if (!made) {
      // A driver allows only a few thousand, and cached bind groups may be all that hold them.
      device->bind_groups.clear();
      made = device->native.create_sampler(it);
    }
    return std::make_shared<const SamplerContent>(unique_id(), it, must(std::move(made)));
  });
  name.id = content->id;
}

}  // namespace halyard::webgpu
