#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "halyard/buffer.hpp"
#include "plan/footprint.hpp"
#include "runtime/device/destruction.hpp"
#include "runtime/device/owned.hpp"
#include "runtime/handles/failure.hpp"
#include "runtime/handles/weak_table.hpp"

namespace halyard::detail {

struct BufferState final : Destroyable {
  ~BufferState() override;

  std::shared_ptr<DeviceState> device;
  std::uint64_t id = 0;  ///< Never reused, unlike an address.
  Allocation memory;
  Intent intent{};
  std::string label;
  bool lacks_address = false;           ///< Even if the device has addresses.
  std::atomic<bool> addressed = false;  ///< Whether shaders may know its address.

  Name name() const override { return {"buffer", label}; }
  plan::Extent extent(std::uint64_t offset, std::uint64_t size) const {
    return {id, offset, offset + size};
  }

 private:
  void free_memory() noexcept override;
};

/// The buffers whose address has been taken, and which any shader may therefore reach.
using AddressedBuffers = WeakTable<BufferState>;

/// Checks `desc` and allocates the buffer, but leaves its contents undefined.
Result<std::shared_ptr<BufferState>> allocate_buffer(const std::shared_ptr<DeviceState>& device,
                                                     const BufferDesc& desc);

/// The buffer of a range that passes check_range and is not a graph's, nor another device's, nor
/// destroyed.
Result<const BufferState*> buffer_of(const Range& range, const DeviceState& device);

/// A Buffer that stands for an application's. `native` is as in HalyardBufferDesc.
Result<Buffer> adopt_buffer(const std::shared_ptr<DeviceState>& device, std::string_view label,
                            std::uint64_t size, const void* native);

}  // namespace halyard::detail
