#pragma once

#include <cstdint>

#include "base/errors.hpp"
#include "base/webgpu.hpp"

/// The chains of extension structs that descriptors carry.
namespace halyard::webgpu {

/// The parts of Dawn's header that programs use to set it up, with the values that it gives them.
namespace dawn {

inline constexpr std::uint32_t kTogglesType = 0x0005000A;
/// Asks for thread safety, which this library always has.
inline constexpr std::uint32_t kImplicitDeviceSynchronization = 0x00050004;

struct Toggles {
  WGPUChainedStruct chain;
  std::size_t enabled_count;
  const char* const* enabled;
  std::size_t disabled_count;
  const char* const* disabled;
};

}  // namespace dawn

/// The struct of that type in a chain, or null.
template <class T>
const T* find_in_chain(const WGPUChainedStruct* chain, auto type) {
  for (; chain != nullptr; chain = chain->next) {
    if (static_cast<std::uint32_t>(chain->sType) == static_cast<std::uint32_t>(type)) {
      return reinterpret_cast<const T*>(chain);
    }
  }
  return nullptr;
}

/// Fails if the chain has a struct of any other type, whose meaning would be lost. It is not for
/// inner structs that nothing extends, whose pointer programs such as Dear ImGui leave
/// uninitialised.
void check_chain(const WGPUChainedStruct* chain, auto... known) {
  for (; chain != nullptr; chain = chain->next) {
    const auto type = static_cast<std::uint32_t>(chain->sType);
    require(((type == static_cast<std::uint32_t>(known)) || ...),
            "a chained struct has the sType {:#010x}, which is not supported here", type);
  }
}

}  // namespace halyard::webgpu
