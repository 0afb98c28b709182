// The host's access to buffers that it can map.

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/rules/range_rules.hpp"

namespace halyard {
namespace detail {

struct MappingState {
  MappingState(std::shared_ptr<BufferState> mapped, const Range& range, Access access)
      : buffer(std::move(mapped)),
        claim{buffer->extent(range.offset(), range.size()), access, buffer->label,
              &buffer->addressed} {
    buffer->hold();
  }
  MappingState(const MappingState&) = delete;
  MappingState& operator=(const MappingState&) = delete;
  ~MappingState() {
    buffer->device->queues.release(claim);
    buffer->let_go();
  }

  std::shared_ptr<BufferState> buffer;
  Claim claim;
  Queues::Values users{};  ///< The work that has to finish before the host may touch the bytes.
};

namespace {

Result<> check_mappable(const BufferState& buffer) {
  if (buffer.intent != Intent::device) return {};
  return fail(ErrorCode::invalid_argument,
              {buffer.name(), " cannot be mapped: its intent is device, not upload or ",
               "read_back. Use Device::upload and Device::read"});
}

/// Gives `copy` the mapped bytes of a range under a brief claim. If there is none to be had, it
/// calls `queue` in its place.
template <class Copy, class Enqueue>
Result<> copy_mapped(const Range& range, Access access, Copy copy, Enqueue queue) {
  return guarded([&]() -> Result<> {
    const auto& buffer = Internals::buffer(range);
    if (!buffer) return empty_handle("Buffer");
    HALYARD_TRY(check_mappable(*buffer));
    HALYARD_TRY(check_range(range, buffer->name()));
    MappingState mapping(buffer, range, access);
    HALYARD_TRY(buffer->check_not_destroyed());
    mapping.claim.is_brief = true;
    const auto claimed = buffer->device->queues.try_claim(mapping.claim);
    HALYARD_TRY(claimed);
    if (!*claimed) return queue(Internals::wrap<Device>(buffer->device));
    copy(buffer->memory.mapped + range.offset());
    return {};
  });
}

/// Checks the request, and has `claim` claim its range.
template <class TakeClaim>
Result<Mapping> map_range(const Buffer& buffer, const MapDesc& desc, TakeClaim claim) {
  return guarded([&]() -> Result<Mapping> {
    const auto& state = Internals::state(buffer);
    if (!state) return empty_handle("Buffer");
    HALYARD_TRY(check_mappable(*state));
    if (!reads(desc.access) && !writes(desc.access)) {
      return fail(ErrorCode::invalid_argument,
                  {"mapping ", state->name(), " needs an access of read, write or both"});
    }
    const Range range = buffer.slice(desc.offset, desc.size);
    HALYARD_TRY(check_range(range, state->name()));

    // No bytes at the very start overlap nothing.
    auto mapping = std::make_shared<MappingState>(
        state, range.size() == 0 ? buffer.slice(0, 0) : range, desc.access);
    HALYARD_TRY(state->check_not_destroyed());  // Only now, as the mapping holds the memory.
    if (const Result<> claimed = claim(state->device->queues, *mapping); !claimed) {
      return fail({"mapping ", state->name()}, claimed.error());
    }
    return Internals::wrap<Mapping>(std::move(mapping));
  });
}

}  // namespace
}  // namespace detail

using namespace detail;

Result<Mapping> Buffer::map(const MapDesc& desc) const {
  return map_range(*this, desc, [&](Queues& queues, const MappingState& mapping) {
    return queues.claim(mapping.claim, desc.timeout);
  });
}

Result<Mapping> Buffer::map_async(const MapDesc& desc) const {
  return map_range(*this, desc, [](Queues& queues, MappingState& mapping) -> Result<> {
    HALYARD_TRY(queues.check_alive());
    mapping.users = queues.reserve(mapping.claim);
    return {};
  });
}

Result<> Buffer::read(std::span<std::byte> bytes, std::uint64_t offset) const {
  if (state_ && bytes.empty()) return {};
  const Range range = slice(offset, bytes.size());
  return copy_mapped(
      range, Access::read,
      [&](const std::byte* mapped) { std::copy_n(mapped, bytes.size(), bytes.data()); },
      [&](const Device& device) { return device.read(range, bytes); });
}

Result<> Buffer::write(Bytes bytes, std::uint64_t offset) const {
  if (state_ && bytes.empty()) return {};
  const Range range = slice(offset, bytes.size());
  return copy_mapped(
      range, Access::write, [&](std::byte* mapped) { std::ranges::copy(bytes, mapped); },
      [&](const Device& device) -> Result<> {
        HALYARD_TRY(device.upload(range, bytes));
        return {};
      });
}

std::span<std::byte> Mapping::bytes() const {
  if (!state_) return {};
  const Queues& queues = state_->buffer->device->queues;
  if (queues.is_inherited() || !queues.all_known_finished(state_->users)) return {};
  const plan::Extent& extent = state_->claim.extent;
  return {state_->buffer->memory.mapped + extent.begin, extent.end - extent.begin};
}

Fence Mapping::ready() const {
  return state_ ? Internals::fence(state_->buffer->device, state_->users) : Fence();
}

}  // namespace halyard
