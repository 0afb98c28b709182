#pragma once

#include "plan/work.hpp"
#include "runtime/resources/native_texture.hpp"
#include "runtime/resources/sampler.hpp"
#include "runtime/rules/texture_rules.hpp"

/// How a shader's binding sees a texture.
namespace halyard::detail {

/// A HalyardImage whose texture may not be known yet.
struct Image {
  std::uint32_t texture = plan::kNone;  ///< Among those of whatever holds it.
  ViewKey view{};
  Format unfilterable = Format::none;  ///< Its format, if samplers must not blend its texels.
  bool has_integers = false;
  const SamplerState* sampler = nullptr;

  HalyardSampler* native_sampler() const {
    return sampler != nullptr ? sampler->native.get() : nullptr;
  }
  bool operator==(const Image& other) const {
    return texture == other.texture && view == other.view &&
           native_sampler() == other.native_sampler();
  }
};

/// Checks that the view suits the binding, and fills in all of `image` but its sampler.
Result<> add_view(const Viewed& view, const BindingInfo& declared, const DeviceState& device,
                  Image& image);

}  // namespace halyard::detail
