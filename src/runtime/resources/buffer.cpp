#include "runtime/resources/buffer.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/range_rules.hpp"
#include "runtime/submit/transfer.hpp"

namespace halyard {
namespace detail {

struct MappingState {
  MappingState(std::shared_ptr<BufferState> mapped, const Range& range, Access access)
      : buffer(std::move(mapped)),
        claim{buffer->extent(range.offset(), range.size()), access, buffer->label,
              &buffer->addressed} {}
  MappingState(const MappingState&) = delete;
  MappingState& operator=(const MappingState&) = delete;
  ~MappingState() { buffer->device->queues.release(claim); }

  std::shared_ptr<BufferState> buffer;
  Claim claim;
};

namespace {

Result<> check_desc(const BufferDesc& desc, std::uint64_t size, const Limits& limits) {
  const Name name{"buffer", desc.label};
  if (size > limits.max_buffer_size) {
    return fail(ErrorCode::limit_exceeded, {name, " has ", size, " bytes, over the device's ",
                                            "max_buffer_size of ", limits.max_buffer_size});
  }
  if (desc.data.size() > size) {
    return fail(ErrorCode::out_of_range,
                {name, " has ", size, " bytes, too few for its ", desc.data.size(), " of data"});
  }
  if (desc.intent > Intent::read_back) {
    return fail(ErrorCode::invalid_argument,
                {name, " has the unknown intent ", std::to_underlying(desc.intent)});
  }
  return {};
}

/// A new buffer has no users, so on the transfer queue it need not wait for running kernels. But a
/// small one is most likely for the next frame, which should not wait for weights to load.
Result<Queue> queue_for_new(const BufferState& buffer) {
  constexpr std::uint64_t kSmall = std::uint64_t{1} << 20;
  if (buffer.memory.size > kSmall) return Queue::transfer;
  Queues& queues = buffer.device->queues;
  const auto idle = queues.poll(queues.last_submitted(HALYARD_QUEUE_TRANSFER));
  HALYARD_TRY(idle);
  return *idle ? Queue::transfer : Queue::main;
}

Result<> initialise(const BufferState& buffer, const BufferDesc& desc) {
  const std::uint64_t zeros = desc.uninitialized ? 0 : buffer.memory.size - desc.data.size();
  if (desc.intent != Intent::device) {
    std::fill_n(std::ranges::copy(desc.data, buffer.memory.mapped).out, zeros, std::byte{0});
    return {};
  }
  const auto queue = queue_for_new(buffer);
  HALYARD_TRY(queue);
  if (!desc.data.empty()) HALYARD_TRY(upload(buffer, 0, desc.data, {*queue}));
  if (zeros > 0) HALYARD_TRY(clear(buffer, desc.data.size(), zeros, {*queue}));
  return {};
}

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
    mapping.claim.is_brief = true;
    const auto claimed = buffer->device->queues.try_claim(mapping.claim);
    HALYARD_TRY(claimed);
    if (!*claimed) return queue(Internals::wrap<Device>(buffer->device));
    copy(buffer->memory.mapped + range.offset());
    return {};
  });
}

/// With no memory yet.
std::shared_ptr<BufferState> new_buffer(const std::shared_ptr<DeviceState>& device,
                                        std::string_view label, Intent intent) {
  auto buffer = std::make_shared<BufferState>();
  buffer->device = device;
  buffer->id = DeviceState::next_memory_id();
  buffer->intent = intent;
  buffer->label = label;
  return buffer;
}

}  // namespace

Result<Buffer> adopt_buffer(const std::shared_ptr<DeviceState>& device, std::string_view label,
                            std::uint64_t size, const void* native) {
  if (size == 0)
    return fail(ErrorCode::invalid_argument, {Name{"buffer", label}, " has zero size"});
  HALYARD_TRY(check_desc({.label = label}, size, device->info.limits));
  auto buffer = new_buffer(device, label, Intent::device);
  const HalyardBufferDesc desc{.struct_size = sizeof(HalyardBufferDesc),
                               .intent = HALYARD_INTENT_DEVICE,
                               .label = buffer->label.c_str(),
                               .size = size,
                               .native = native};
  HalyardBufferInfo made{.struct_size = sizeof(HalyardBufferInfo)};
  HALYARD_TRY(device->call(&HalyardBackend::create_buffer, &desc, &made));
  buffer->memory.buffer = {made.buffer, Retire(device->queues)};
  buffer->memory.size = size;
  buffer->memory.address = made.address;
  buffer->lacks_address = made.address == 0;
  return Internals::wrap<Buffer>(std::move(buffer));
}

}  // namespace detail

using namespace detail;

Result<Buffer> Device::create_buffer(const BufferDesc& desc) const {
  return with_device(state_, [&]() -> Result<Buffer> {
    const std::uint64_t size = desc.size != 0 ? desc.size : desc.data.size();
    HALYARD_TRY(check_desc(desc, size, state_->info.limits));

    auto buffer = new_buffer(state_, desc.label, desc.intent);
    // No API has buffers of no bytes.
    auto memory =
        state_->allocate(buffer->label.c_str(), std::max<std::uint64_t>(size, 1), desc.intent);
    HALYARD_TRY(memory);
    buffer->memory = std::move(*memory);
    buffer->memory.size = size;
    if (auto done = initialise(*buffer, desc); !done) {
      return fail({"initialising ", buffer->name()}, done.error());
    }
    return Internals::wrap<Buffer>(std::move(buffer));
  });
}

std::string_view Buffer::label() const { return state_ ? state_->label : std::string_view(); }
std::uint64_t Buffer::size() const { return state_ ? state_->memory.size : 0; }
Intent Buffer::intent() const { return state_ ? state_->intent : Intent::device; }

Range Buffer::slice(std::uint64_t offset, std::uint64_t size) const {
  return Range(*this).slice(offset, size);
}

Result<std::uint64_t> Buffer::address() const {
  return guarded([&]() -> Result<std::uint64_t> {
    if (!state_) return empty_handle("Buffer");
    HALYARD_TRY(state_->device->queues.check_not_inherited());
    if (!state_->device->info.has(capability::buffer_address)) {
      return fail(ErrorCode::unsupported, {state_->name(), " has no address: the device lacks ",
                                           capability::buffer_address});
    }
    if (state_->lacks_address) {
      return fail(ErrorCode::unsupported, {state_->name(), " has no address: its usage lacks one"});
    }
    if (!state_->addressed) state_->device->addressed_buffers.add(Key().add(state_->id), state_);
    state_->addressed = true;
    return state_->memory.address;
  });
}

Result<Mapping> Buffer::map(const MapDesc& desc) const {
  return guarded([&]() -> Result<Mapping> {
    if (!state_) return empty_handle("Buffer");
    HALYARD_TRY(check_mappable(*state_));
    if (!reads(desc.access) && !writes(desc.access)) {
      return fail(ErrorCode::invalid_argument,
                  {"mapping ", state_->name(), " needs an access of read, write or both"});
    }
    const Range range = slice(desc.offset, desc.size);
    HALYARD_TRY(check_range(range, state_->name()));

    // No bytes at the very start overlap nothing.
    auto mapping = std::make_shared<MappingState>(state_, range.size() == 0 ? slice(0, 0) : range,
                                                  desc.access);
    if (auto claimed = state_->device->queues.claim(mapping->claim, desc.timeout); !claimed) {
      return fail({"mapping ", state_->name()}, claimed.error());
    }
    return Internals::wrap<Mapping>(std::move(mapping));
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
  if (!state_ || state_->buffer->device->queues.is_inherited()) return {};
  const plan::Extent& extent = state_->claim.extent;
  return {state_->buffer->memory.mapped + extent.begin, extent.end - extent.begin};
}

}  // namespace halyard
