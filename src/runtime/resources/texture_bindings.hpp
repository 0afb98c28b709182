#pragma once

#include <memory>
#include <span>
#include <vector>

#include "halyard/binding.hpp"
#include "plan/work.hpp"
#include "runtime/pipelines/bindable.hpp"
#include "runtime/resources/shader_views.hpp"

/// Textures and samplers as shaders and passes are given them.
namespace halyard::detail {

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

/// Calls `visit(begin, end)` for each run of subresources in a view, as hazards number them.
template <class Visit>
void for_each_run(const TextureShape& shape, const ViewKey& part, Visit visit) {
  const std::uint32_t layers = plan::layers_of(shape);
  const std::uint32_t together = part.layers == layers ? part.mips : 1;
  for (std::uint32_t mip = 0; mip < part.mips; mip += together) {
    const std::uint64_t begin = (std::uint64_t{part.first_mip + mip} * layers) + part.first_layer;
    visit(begin, begin + (std::uint64_t{together} * part.layers));
  }
}

/// Those of an array, or else the binding itself.
std::span<const Binding> elements_of(const Binding& binding);

/// Checks one element of a texture or sampler binding.
Result<Image> image_for(const Binding& element, const BindingInfo& declared,
                        const DeviceState& device, ImageHolder& holder);

/// Checks what a texture or sampler binding is given, and appends an image for each element.
Result<> add_elements(const Binding& binding, const BindingInfo& declared,
                      const DeviceState& device, ImageHolder& holder, std::vector<Image>& images);

/// What decides whether one binding's textures can meet another's samplers.
struct Filtering {
  std::string_view unfilterable;            ///< The format of such a texture, if there is one.
  const SamplerState* filtering = nullptr;  ///< A sampler that blends texels, if there is one.
  const SamplerState* bordered = nullptr;   ///< A sampler with a border, if there is one.
  bool has_integers = false;
};

Filtering filtering_of(std::span<const Image> images);
Result<> check_filtering(const Filtering& textures, const Filtering& samplers);

/// Checks each texture against the samplers that the shaders use with it. `filtering_at` takes the
/// index of a binding.
template <class FilteringAt>
Result<> check_sampler_pairs(const Bindable& pipeline, FilteringAt filtering_at) {
  for (const auto& [texture, sampler] : pipeline.linked().sampler_pairs) {
    const Result<> fits = check_filtering(filtering_at(texture), filtering_at(sampler));
    if (!fits) return pipeline.at_binding(texture, fits.error());
  }
  return {};
}

/// For a device without capability::texture_views. `images` are all that one command binds.
Result<> check_one_part_of_each(const Bindable& pipeline, std::span<const Image> images);

}  // namespace halyard::detail
