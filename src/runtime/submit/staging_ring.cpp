#include "runtime/submit/staging_ring.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/device/device.hpp"

namespace halyard::detail {
namespace {

constexpr std::uint64_t kSmallest = std::uint64_t{64} << 10;
constexpr std::uint64_t kPatience = 32;

}  // namespace

Result<> StagingRing::reserve(std::uint64_t size) {
  const auto offset = make_room(size);
  HALYARD_TRY(offset);
  staged_ = {.begin = *offset, .end = *offset + size};
  return {};
}

HalyardResource StagingRing::put(Bytes bytes, std::uint64_t offset) const {
  std::memcpy(memory_.mapped + staged_.begin + offset, bytes.data(), bytes.size());
  return {memory_.buffer.get(), staged_.begin + offset};
}

Result<HalyardResource> StagingRing::stage(Bytes bytes) {
  HALYARD_TRY(reserve(bytes.size()));
  return put(bytes, 0);
}

void StagingRing::hold_until(HalyardPoint point) {
  staged_.until = point.value;
  held_.push(staged_);
}

Result<std::uint64_t> StagingRing::make_room(std::uint64_t size) {
  while (!held_.empty()) {
    const auto finished = device_.queues.poll({queue_, held_.front().until});
    HALYARD_TRY(finished);
    if (!*finished) break;
    held_.pop();
  }

  // A graph's data that is larger than the staging size gets a ring of its own size, for a while.
  const bool oversized = size > device_.staging_size;
  blocks_since_oversized_ = oversized ? 0 : blocks_since_oversized_ + 1;
  const std::uint64_t most =
      oversized ? std::min(std::bit_ceil(size), device_.info.limits.max_buffer_size)
                : device_.staging_size;
  std::uint64_t wanted = std::bit_ceil(std::max(kDepth * size, kSmallest));
  if (!find_room(size) && !held_.full()) wanted = std::max(wanted, 2 * memory_.size);
  wanted = std::min(wanted, most);
  if (wanted > memory_.size || (memory_.size > most && blocks_since_oversized_ > kPatience)) {
    memory_ = {};
    held_ = {};
    auto replacement = device_.allocate("staging ring", wanted, Intent::upload, !oversized);
    HALYARD_TRY(replacement);
    memory_ = std::move(*replacement);
  }

  for (;;) {
    if (const auto offset = find_room(size)) return *offset;
    HALYARD_TRY(device_.queues.wait({queue_, held_.front().until}));
    held_.pop();
  }
}

std::optional<std::uint64_t> StagingRing::find_room(std::uint64_t size) {
  if (held_.full() || size > memory_.size) return std::nullopt;
  if (held_.empty()) return 0;
  const std::uint64_t oldest = held_.front().begin;
  const std::uint64_t next = plan::align_up(held_.back().end, device_.planning.heaps.alignment);
  const bool wrapped = held_.back().begin < oldest;
  if (next + size <= (wrapped ? oldest : memory_.size)) return next;
  if (!wrapped && size <= oldest) return 0;
  return std::nullopt;
}

}  // namespace halyard::detail
