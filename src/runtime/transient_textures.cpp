#include "runtime/transient_textures.hpp"

#include "runtime/device.hpp"

namespace halyard::detail {
namespace {

constexpr std::uint32_t kTexturePatience = 256;
/// A window that is being resized would otherwise leave a set of targets behind in every frame.
constexpr std::uint32_t kResizePatience = 8;

}  // namespace

Result<> TransientTextures::provide(const plan::Work& work, const plan::Plan& plan, Tables& tables,
                                    Counters& counted) {
  for (Pooled& each : pool_) ++each.idle;
  const std::vector<plan::Texture>& textures = plan.graphics.textures;
  for (std::uint32_t index = 0; index < textures.size(); ++index) {
    const std::uint32_t home = plan.texture_homes[index];
    if (home == plan::kNone || !work.resources[textures[index].resource].transient) continue;
    if (tables.textures[home] == nullptr) {
      const auto taken = take(textures[home], counted);
      HALYARD_TRY(taken);
      tables.textures[home] = *taken;
    }
    tables.set_texture(textures[index].resource, index, *tables.textures[home]);
  }
  for (Pooled& each : pool_) {
    const bool resized = std::exchange(each.resized, false);
    each.resizes = each.idle == 0 ? 0 : each.resizes + (resized ? 1 : 0);
  }
  std::erase_if(pool_, [](const Pooled& it) {
    return it.idle > kTexturePatience || it.resizes > kResizePatience;
  });
  return {};
}

Result<NativeTexture*> TransientTextures::take(const plan::Texture& wanted, Counters& counted) {
  for (Pooled& each : pool_) {
    NativeTexture& texture = *each.texture;
    if (each.idle == 0 || texture.shape != wanted.shape || texture.usage != wanted.usage) continue;
    each.idle = 0;
    return &texture;
  }
  for (Pooled& each : pool_) {
    each.resized |=
        each.texture->shape.format == wanted.shape.format && each.texture->usage == wanted.usage;
  }
  auto made = NativeTexture::create(device_, "transient texture", wanted.shape, wanted.usage);
  if (!made) return fail({"a transient texture"}, made.error());
  counted += {.allocations = 1, .transient_bytes = (*made)->memory->bytes};
  device_.count({.transient_bytes = (*made)->memory->bytes});
  pool_.push_back({std::move(*made)});
  return pool_.back().texture.get();
}

bool TransientTextures::release() { return !std::exchange(pool_, {}).empty(); }

}  // namespace halyard::detail
