#include "runtime/resources/buffer.hpp"

#include <algorithm>
#include <tuple>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/range_rules.hpp"

namespace halyard {
namespace detail {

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

BufferState::~BufferState() {
  if (is_freed()) std::ignore = memory.buffer.release();
}

void BufferState::free_memory() noexcept {
  memory.buffer.get_deleter()(memory.buffer.get());
  memory.entry.reset();
}

Result<std::shared_ptr<BufferState>> allocate_buffer(const std::shared_ptr<DeviceState>& device,
                                                     const BufferDesc& desc) {
  const std::uint64_t size = desc.size != 0 ? desc.size : desc.data.size();
  HALYARD_TRY(check_desc(desc, size, device->info.limits));
  auto buffer = new_buffer(device, desc.label, desc.intent);
  // No API has buffers of no bytes.
  auto memory =
      device->allocate(buffer->label.c_str(), std::max<std::uint64_t>(size, 1), desc.intent);
  HALYARD_TRY(memory);
  buffer->memory = std::move(*memory);
  buffer->memory.size = size;
  return buffer;
}

Result<const BufferState*> buffer_of(const Range& range, const DeviceState& device) {
  if (!range) return fail(ErrorCode::invalid_argument, {"the range is empty: it has no buffer"});
  const BufferState* buffer = Internals::buffer(range).get();
  if (buffer == nullptr) {
    return fail(ErrorCode::invalid_argument,
                {"the range must be of a Buffer, not of a graph's slot, transient or data"});
  }
  if (buffer->device.get() != &device) return other_device(buffer->name());
  HALYARD_TRY(buffer->check_not_destroyed());
  HALYARD_TRY(check_range(range, buffer->name()));
  return buffer;
}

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

std::string_view Buffer::label() const { return state_ ? state_->label : std::string_view(); }
std::uint64_t Buffer::size() const { return state_ ? state_->memory.size : 0; }
Intent Buffer::intent() const { return state_ ? state_->intent : Intent::device; }

Range Buffer::slice(std::uint64_t offset, std::uint64_t size) const {
  return Range(*this).slice(offset, size);
}

}  // namespace halyard
