#pragma once

#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "plan/plan.hpp"
#include "runtime/graph/backend_objects.hpp"
#include "runtime/resources/native_texture.hpp"

namespace halyard::detail {

/// The textures behind transients, for plans that run one after another and so can share them.
class TransientTextures {
 public:
  explicit TransientTextures(DeviceState& device) : device_(device) {}

  /// Puts a texture in `tables` for each transient that the plan uses. What it allocates is added
  /// to `counted`.
  Result<> provide(const plan::Work& work, const plan::Plan& plan, BackendObjects& tables,
                   Counters& counted);
  /// Counts the plan that has just taken its textures, and gives back those that it makes too old.
  /// All earlier plans must have been submitted.
  void age();
  /// False if there was nothing to give back.
  bool release();

 private:
  struct Pooled {
    std::unique_ptr<NativeTexture> texture;
    std::uint32_t idle = 0;  ///< Plans since it was last taken.
    /// Those of them that had to make its like in another size.
    std::uint32_t resizes = 0;
  };
  /// Textures that can stand for each other. A plan takes them from the front.
  struct Shelf {
    std::vector<Pooled> textures;
    std::size_t taken = 0;
  };

  Result<NativeTexture*> take(const plan::Texture& wanted, Counters& counted);

  DeviceState& device_;
  std::map<plan::TextureKind, Shelf> pool_;
  /// Of the textures that this plan has had to make.
  std::set<std::pair<Format, TextureUsage>> made_;
};

}  // namespace halyard::detail
