#pragma once

#include <memory>
#include <span>
#include <vector>

#include "halyard/binding.hpp"
#include "plan/work.hpp"
#include "runtime/resources/shader_views.hpp"

/// Textures and samplers as shaders and passes are given them.
namespace halyard::detail {

struct Bindable;

/// Finds the views. One whose texture is null in `textures` stays null.
Result<> resolve_images(std::span<const Image> images, std::span<NativeTexture* const> textures,
                        std::vector<HalyardImage>& resolved);

/// A graph or a bind group: it checks that it can have a texture or sampler, and keeps it alive.
class ImageHolder {
 public:
  virtual Result<Viewed> hold(const TextureView& view) = 0;
  virtual Result<> hold(const std::shared_ptr<SamplerState>& sampler) = 0;

 protected:
  ~ImageHolder() = default;
};

/// What the textures and samplers among one pipeline's bindings are given.
class BoundImages {
 public:
  /// The list has passed Bindable::check_complete.
  Result<> gather(const Bindable& pipeline, const List<Binding>& bind, ImageHolder& holder);
  /// The rules that are about several bindings at once. `gather` checks them too.
  Result<> check_together(const Bindable& pipeline) const;

  std::span<const Image> all() const { return images_; }
  /// Empty for a buffer, and for a binding that is never used.
  HalyardSpan span_of(std::size_t binding) const { return spans_[binding]; }
  std::span<const Image> of(std::size_t binding) const {
    return plan::slice(images_, spans_[binding]);
  }

 private:
  std::vector<Image> images_;
  std::vector<HalyardSpan> spans_;
};

}  // namespace halyard::detail
