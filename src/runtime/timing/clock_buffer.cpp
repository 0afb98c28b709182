#include "runtime/timing/clock_buffer.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/device/device.hpp"

namespace halyard::detail {

std::span<const plan::Stripe> ClockBuffer::Collector::stripes() const {
  return {reinterpret_cast<const plan::Stripe*>(read_back.mapped),
          read_back.size / sizeof(plan::Stripe)};
}

std::uint64_t ClockBuffer::size_for(std::uint64_t stripes) {
  return (std::bit_ceil(std::max<std::uint64_t>(stripes, plan::kStripesInABlock)) + 1) *
         sizeof(plan::Stripe);
}

Result<ClockBuffer::Collectors> ClockBuffer::take() {
  Collectors taken;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    taken.splice(taken.end(), idle_, idle_.begin());
    return taken;
  }
  DeviceState& device = *buffer_->device;
  const std::uint64_t bytes = size() - sizeof(plan::Stripe);
  auto read_back = device.allocate("profiler's feedback", bytes, Intent::read_back);
  HALYARD_TRY(read_back);
  auto recording = device.create_recording(HALYARD_QUEUE_MAIN);
  HALYARD_TRY(recording);

  const std::array<HalyardResource, 2> resources{
      {{buffer_->memory.buffer.get(), padding()}, {read_back->buffer.get()}}};
  const std::array<HalyardRange, 2> ranges{{{0, 0, bytes}, {1, 0, bytes}}};
  const std::array<HalyardCommand, 2> commands{
      {{.kind = HALYARD_COMMAND_COPY, .kernel = plan::kNone, .ranges = {0, 2}},
       {.kind = HALYARD_COMMAND_FILL, .kernel = plan::kNone, .ranges = {0, 1}}}};
  const std::array<HalyardLevel, 2> levels{
      {{{0, 1}, 0, HALYARD_USAGE_TRANSFER},
       {{1, 1}, HALYARD_USAGE_TRANSFER, HALYARD_USAGE_TRANSFER}}};
  Counters counted;
  HALYARD_TRY(device.record(recording->get(),
                            {.struct_size = sizeof(HalyardPlan),
                             .replayed = 1,
                             .commands = abi::array_of(commands),
                             .levels = abi::array_of(levels),
                             .ranges = abi::array_of(ranges),
                             .resources = abi::array_of(resources)},
                            counted));
  taken.push_back({std::move(*read_back), std::move(*recording)});
  return taken;
}

void ClockBuffer::give_back(Collectors& collectors) {
  const std::scoped_lock lock(mutex_);
  idle_.splice(idle_.end(), collectors);
}

}  // namespace halyard::detail
