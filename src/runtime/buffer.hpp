#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "halyard/buffer.hpp"
#include "plan/footprint.hpp"
#include "runtime/failure.hpp"
#include "runtime/owned.hpp"

namespace halyard::detail {

struct BufferState {
  std::shared_ptr<DeviceState> device;
  std::uint64_t id = 0;  ///< Never reused, unlike an address.
  Allocation memory;
  Intent intent{};
  std::string label;
  std::atomic<bool> addressed = false;  ///< Whether shaders may know its address.

  Name name() const { return {"buffer", label}; }
  plan::Extent extent(std::uint64_t offset, std::uint64_t size) const {
    return {id, offset, offset + size};
  }
};

}  // namespace halyard::detail
