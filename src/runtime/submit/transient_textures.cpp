#include "runtime/submit/transient_textures.hpp"

#include "runtime/device/device.hpp"

namespace halyard::detail {
namespace {

constexpr std::uint32_t kTexturePatience = 256;
/// A window that is being resized would otherwise leave a set of targets behind in every frame.
constexpr std::uint32_t kResizePatience = 8;

}  // namespace

Result<> TransientTextures::provide(const plan::Work& work, const plan::Plan& plan,
                                    BackendObjects& tables, Counters& counted) {
  made_.clear();
  for (auto& [kind, shelf] : pool_) shelf.taken = 0;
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
  return {};
}

void TransientTextures::age() {
  for (auto& [kind, shelf] : pool_) {
    for (auto& [texture, idle, resizes] : std::span(shelf.textures).subspan(shelf.taken)) {
      ++idle;
      if (made_.contains({texture->shape.format, texture->usage})) ++resizes;
    }
    std::erase_if(shelf.textures, [](const Pooled& it) {
      return it.idle > kTexturePatience || it.resizes > kResizePatience;
    });
  }
  std::erase_if(pool_, [](const auto& entry) { return entry.second.textures.empty(); });
}

Result<NativeTexture*> TransientTextures::take(const plan::Texture& wanted, Counters& counted) {
  const plan::TextureKind kind = plan::kind_of(wanted);
  if (const auto found = pool_.find(kind); found != pool_.end()) {
    auto& [textures, taken] = found->second;
    if (taken < textures.size()) {
      Pooled& pooled = textures[taken++];
      pooled.idle = pooled.resizes = 0;
      return pooled.texture.get();
    }
  }
  made_.emplace(wanted.shape.format, wanted.usage);
  auto made = NativeTexture::create(device_, "transient texture", wanted.shape, wanted.usage);
  if (!made) return fail({"a transient texture"}, made.error());
  counted += {.allocations = 1, .transient_bytes = (*made)->memory->bytes};
  device_.count({.transient_bytes = (*made)->memory->bytes});
  auto& [textures, taken] = pool_[kind];
  textures.push_back({std::move(*made)});
  return textures[taken++].texture.get();
}

bool TransientTextures::release() { return !std::exchange(pool_, {}).empty(); }

}  // namespace halyard::detail
