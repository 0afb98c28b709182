#include "runtime/resources/texture_bindings.hpp"

#include <algorithm>

#include "halyard/capability.hpp"
#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

Result<> check_parts(const Internals::BoundImage* given, const BindingInfo& declared) {
  const bool takes_view = declared.kind != BindingKind::sampler;
  const bool takes_sampler = !takes_view || declared.kind == BindingKind::combined_texture;
  const bool has_view = given != nullptr && given->view;
  const bool has_sampler = given != nullptr && given->sampler;
  if (has_view == takes_view && has_sampler == takes_sampler) return {};
  const auto parts = [](bool view, bool sampler) {
    if (view) return sampler ? "a texture with a sampler" : "a texture alone";
    return sampler ? "a sampler alone" : "no texture or sampler";
  };
  return fail(ErrorCode::binding_mismatch,
              {"a ", noun_for(declared.kind), " takes ", parts(takes_view, takes_sampler),
               ", and it is given ", parts(has_view, has_sampler)});
}

bool sees_two_parts_of_one(std::span<const Image> images) {
  return std::ranges::any_of(images, [&](const Image& one) {
    return one.texture != plan::kNone && std::ranges::any_of(images, [&](const Image& other) {
             return one.texture == other.texture &&
                    std::tie(one.view.first_mip, one.view.mips, one.view.aspect) !=
                        std::tie(other.view.first_mip, other.view.mips, other.view.aspect);
           });
  });
}

}  // namespace

Result<> resolve_images(std::span<const Image> images, std::span<NativeTexture* const> textures,
                        std::vector<HalyardImage>& resolved) {
  resolved.clear();
  for (const Image& image : images) {
    HalyardImage& native = resolved.emplace_back();
    native.sampler = image.native_sampler();
    if (image.texture == plan::kNone || textures[image.texture] == nullptr) continue;
    const auto view = textures[image.texture]->view(image.view);
    HALYARD_TRY(view);
    native.view = *view;
  }
  return {};
}

std::span<const Binding> elements_of(const Binding& binding) {
  const auto* array = Internals::array(binding);
  return array != nullptr ? std::span(array->elements, array->size) : std::span(&binding, 1);
}

Result<Image> image_for(const Binding& element, const BindingInfo& declared,
                        const DeviceState& device, ImageHolder& holder) {
  const Internals::BoundImage* given = Internals::image(element);
  HALYARD_TRY(check_parts(given, declared));
  Image image;
  if (given->view) {
    const auto view = holder.hold(given->view);
    HALYARD_TRY(view);
    HALYARD_TRY(add_view(*view, declared, device, image));
  }
  if (const auto& sampler = Internals::state(given->sampler)) {
    HALYARD_TRY(holder.hold(sampler));
    if (sampler->compares != declared.compares) {
      return fail(ErrorCode::binding_mismatch,
                  {sampler->name(), sampler->compares ? " compares" : " does not compare",
                   " depths, and the shader ", declared.compares ? "does" : "does not"});
    }
    image.sampler = sampler.get();
    const Filtering both = filtering_of({&image, 1});
    HALYARD_TRY(check_filtering(both, both));
  }
  return image;
}

Result<> add_elements(const Binding& binding, const BindingInfo& declared,
                      const DeviceState& device, ImageHolder& holder, std::vector<Image>& images) {
  const auto* array = Internals::array(binding);
  const std::span<const Binding> elements = elements_of(binding);
  if (elements.size() != std::max(declared.array_size, 1U)) {
    return fail(ErrorCode::binding_mismatch,
                {declared.array_size == 0 ? "it is no array"
                                          : join({"it is an array of ", declared.array_size}),
                 ", and is given ", elements.size(), " elements"});
  }
  for (std::size_t index = 0; index < elements.size(); ++index) {
    const auto image = image_for(elements[index], declared, device, holder);
    if (!image && array != nullptr) return fail({"element ", index}, image.error());
    HALYARD_TRY(image);
    images.push_back(*image);
  }
  return {};
}

Filtering filtering_of(std::span<const Image> images) {
  Filtering found;
  for (const Image& image : images) {
    if (image.unfilterable != Format::none) found.unfilterable = info_of(image.unfilterable).name;
    if (image.sampler != nullptr && image.sampler->filters) found.filtering = image.sampler;
    found.has_integers |= image.has_integers;
    if (image.sampler != nullptr && image.sampler->has_border) found.bordered = image.sampler;
  }
  return found;
}

Result<> check_filtering(const Filtering& textures, const Filtering& samplers) {
  if (textures.has_integers && samplers.bordered != nullptr) {
    return fail(
        ErrorCode::binding_mismatch,
        {"the texture has integers, and ", samplers.bordered->name(), " has a border of floats"});
  }
  if (textures.unfilterable.empty() || samplers.filtering == nullptr) return {};
  return fail(ErrorCode::binding_mismatch,
              {"the device cannot filter ", textures.unfilterable, ", and ",
               samplers.filtering->name(), " has a linear filter"});
}

Result<> check_one_part_of_each(const Bindable& pipeline, std::span<const Image> images) {
  if (!sees_two_parts_of_one(images)) return {};
  return check_has(pipeline.device->info, capability::texture_views,
                   join({"giving ", pipeline.name(), " two different parts of one texture"}));
}

}  // namespace halyard::detail
