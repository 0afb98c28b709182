#include "runtime/resources/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "halyard/capability.hpp"
#include "runtime/device/device.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {
namespace {

AddressMode last_address_mode(const SamplerDesc& desc) {
  return std::max({desc.address_u, desc.address_v, desc.address_w});
}

Result<HalyardSamplerDesc> convert_sampler(const SamplerDesc& desc, const DeviceInfo& device) {
  const auto [coarsest, finest] = std::minmax({desc.mag_filter, desc.min_filter, desc.mip_filter});
  HALYARD_TRY(check_known("a filter", finest, Filter::linear));
  HALYARD_TRY(
      check_known("an address mode", last_address_mode(desc), AddressMode::clamp_to_border));
  HALYARD_TRY(check_known("its border colour", desc.border_color, BorderColor::opaque_white));
  const bool has_border = last_address_mode(desc) == AddressMode::clamp_to_border;
  if (has_border) HALYARD_TRY(check_has(device, capability::border_color, "clamp_to_border"));
  if (!std::isfinite(desc.lod_bias)) {
    return fail(ErrorCode::invalid_argument, {"its lod_bias is not finite"});
  }
  if (desc.lod_bias != 0) HALYARD_TRY(check_has(device, capability::lod_bias, "its lod_bias"));
  const Compare compare = desc.compare.value_or(Compare::never);
  HALYARD_TRY(check_known("its comparison", compare, Compare::always));
  if (!std::isfinite(desc.min_lod) || std::isnan(desc.max_lod) || desc.min_lod < 0 ||
      desc.max_lod < desc.min_lod) {
    return fail(ErrorCode::invalid_argument, {"min_lod and max_lod are ", desc.min_lod, " and ",
                                              desc.max_lod, ", and must rise from 0 or more"});
  }
  if (desc.anisotropy == 0 || (desc.anisotropy > 1 && coarsest != Filter::linear)) {
    return fail(ErrorCode::invalid_argument,
                {"its anisotropy is ", desc.anisotropy,
                 "; it must be 1, or more with all three filters linear"});
  }
  constexpr float kPastEveryMip = 1000;
  return HalyardSamplerDesc{
      .struct_size = sizeof(HalyardSamplerDesc),
      .mag_filter = std::to_underlying(desc.mag_filter),
      .min_filter = std::to_underlying(desc.min_filter),
      .mip_filter = std::to_underlying(desc.mip_filter),
      .address = {std::to_underlying(desc.address_u), std::to_underlying(desc.address_v),
                  std::to_underlying(desc.address_w)},
      .min_lod = std::min(desc.min_lod, kPastEveryMip),
      .max_lod = std::min(desc.max_lod, kPastEveryMip),
      .anisotropy = std::min(desc.anisotropy, std::max(device.limits.max_anisotropy, 1U)),
      .compares = desc.compare.has_value(),
      .compare = std::to_underlying(compare),
      .border_color = has_border ? std::to_underlying(desc.border_color) : 0U,
      .lod_bias = desc.lod_bias};
}

}  // namespace

Result<> set_up(SamplerState& sampler, const SamplerDesc& desc, SamplerTable& samplers) {
  DeviceState& device = *sampler.device;
  HALYARD_TRY(device.check_graphics());
  const auto native = convert_sampler(desc, device.info);
  HALYARD_TRY(native);
  sampler.compares = desc.compare.has_value();
  sampler.has_border = last_address_mode(desc) == AddressMode::clamp_to_border;
  sampler.filters = !sampler.compares &&
                    std::max({desc.mag_filter, desc.min_filter, desc.mip_filter}) == Filter::linear;

  Key key;
  sampler.native = samplers.find(key.add(*native));
  if (sampler.native) return {};
  auto made = device.create<HalyardSampler>(&HalyardGraphics::create_sampler, &*native);
  HALYARD_TRY(made);
  sampler.native = samplers.add(key, std::move(*made));
  return {};
}

}  // namespace halyard::detail
