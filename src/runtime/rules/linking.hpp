#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "halyard/device_info.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::detail {

/// What the stages of one pipeline declare between them.
struct Linked {
  std::vector<BindingInfo> bindings;
  /// For each stage, which of `bindings` each of its own is.
  std::vector<std::vector<std::uint32_t>> by_stage;
  std::vector<SamplerPair> sampler_pairs;
  std::uint32_t push_size = 0;
  bool uses_addresses = false;
  bool has_images = false;  ///< Whether it declares any texture or sampler.
};

/// The device allows that many bindings of each kind in one pipeline.
Result<> check_binding_counts(std::span<const BindingInfo> bindings, const DeviceInfo& device);

/// Checks that the stages, in the order that they run, fit each other and the device. Their arrays
/// may have no size yet, so it leaves out check_binding_counts.
Result<Linked> link(std::span<const EntryPoint* const> stages, const DeviceInfo& device);

std::string_view noun_for(BindingKind kind);
std::string_view noun_for(Numeric numeric);
Numeric numeric_of(ScalarType type);

inline std::string_view first_name(const BindingInfo& binding) {
  return binding.names.empty() ? std::string_view() : binding.names.front();
}

}  // namespace halyard::detail
