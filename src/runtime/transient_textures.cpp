#include "runtime/transient_textures.hpp"

#include "runtime/device.hpp"

namespace halyard::detail {
namespace {

constexpr std::uint32_t kTexturePatience = 256;
/// For one whose like is asked for in another size. A window that is being resized would otherwise
/// leave a set of targets behind in every frame.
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
  std::erase_if(pool_, [](const Pooled& it) { return it.idle > kTexturePatience; });
  return {};
}

Result<NativeTexture*> TransientTextures::take(const plan::Texture& wanted, Counters& counted) {
  for (auto& [texture, idle] : pool_) {
    if (idle == 0 || texture->shape != wanted.shape || texture->usage != wanted.usage) continue;
    idle = 0;
    return texture.get();
  }
  std::erase_if(pool_, [&](const Pooled& it) {
    return it.idle > kResizePatience && it.texture->shape.format == wanted.shape.format &&
           it.texture->usage == wanted.usage;
  });
  auto made = NativeTexture::create(device_, "transient texture", wanted.shape, wanted.usage);
  if (!made) return fail({"a transient texture"}, made.error());
  counted += {.allocations = 1, .transient_bytes = (*made)->memory_size};
  device_.count({.transient_bytes = (*made)->memory_size});
  pool_.push_back({std::move(*made)});
  return pool_.back().texture.get();
}

bool TransientTextures::release() { return !std::exchange(pool_, {}).empty(); }

}  // namespace halyard::detail
