#pragma once

#include <memory>
#include <vector>

#include "plan/plan.hpp"
#include "runtime/native_texture.hpp"
#include "runtime/tables.hpp"

namespace halyard::detail {

/// The textures behind transients, for plans that run one after another and so can share them.
class TransientTextures {
 public:
  explicit TransientTextures(DeviceState& device) : device_(device) {}

  /// Puts a texture in `tables` for each transient that the plan uses, and gives back those that
  /// have long been idle. What it allocates is added to `counted`.
  Result<> provide(const plan::Work& work, const plan::Plan& plan, Tables& tables,
                   Counters& counted);
  /// False if there was nothing to give back.
  bool release();

 private:
  struct Pooled {
    std::unique_ptr<NativeTexture> texture;
    std::uint32_t idle = 0;  ///< Plans since it was last taken.
    /// Those of them that had to make its like in another size, and whether this plan is one.
    std::uint32_t resizes = 0;
    bool resized = false;
  };

  Result<NativeTexture*> take(const plan::Texture& wanted, Counters& counted);

  DeviceState& device_;
  std::vector<Pooled> pool_;
};

}  // namespace halyard::detail
