#include "runtime/slots.hpp"

#include <algorithm>

#include "runtime/buffer.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"
#include "runtime/range_rules.hpp"

namespace halyard::detail {
namespace {

constexpr Locals::Kind kSlot = Locals::Kind::slot;

Result<const BufferState*> check_fits(const Range& range, const Locals::Local& slot,
                                      const DeviceState& device) {
  auto buffer = buffer_of(range, device);
  HALYARD_TRY(buffer);
  if (range.size() != slot.size) {
    return fail(ErrorCode::binding_mismatch, {"it has ", slot.size, " bytes, and is given ",
                                              range.size(), " of ", (*buffer)->name()});
  }
  HALYARD_TRY(check_alignment(range.offset(), slot.usage, device.info.limits, (*buffer)->name()));
  return buffer;
}

}  // namespace

Result<> BoundSlots::bind(std::uint64_t graph, const Locals& locals, const List<SlotBinding>& given,
                          const DeviceState& device) {
  const std::vector<Locals::Local>& slots = locals.all(kSlot);
  extents_.clear();
  extents_.resize(slots.size());
  buffers_.clear();
  buffers_.resize(slots.size());

  for (const SlotBinding& binding : given) {
    const auto& [slot, range] = *Internals::memory(binding);
    if (!slot) return empty_handle("Slot");
    const std::uint32_t key = Internals::resource(slot);
    const std::uint32_t index = Locals::index_of(key);
    if (Internals::graph(slot) != graph || Locals::kind_of(key) != kSlot || index >= slots.size()) {
      return fail(ErrorCode::invalid_argument,
                  {"a slot belongs to another graph, or was made after this one was compiled or "
                   "before it was cleared"});
    }
    const Name name = locals.name(kSlot, slots[index]);
    if (buffers_[index] != nullptr)
      return fail(ErrorCode::binding_mismatch, {name, " is given twice"});
    const auto buffer = check_fits(range, slots[index], device);
    if (!buffer) return fail({name}, buffer.error());
    buffers_[index] = *buffer;
    if (slots[index].usage != 0) extents_[index] = (*buffer)->extent(range.offset(), range.size());
  }

  used_.clear();
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    if (slots[index].usage == 0) continue;
    if (buffers_[index] == nullptr) {
      return fail(ErrorCode::binding_mismatch,
                  {locals.name(kSlot, slots[index]), " is missing: it is given no buffer"});
    }
    used_.push_back(index);
  }
  return {};
}

Result<> BoundSlots::check_apart(const Locals& locals, plan::Footprint& fixed) {
  const std::vector<Locals::Local>& slots = locals.all(kSlot);
  const auto name = [&](std::uint32_t index) { return locals.name(kSlot, slots[index]); };
  std::ranges::sort(used_, {}, [&](std::uint32_t index) {
    return std::tuple(extents_[index].buffer, extents_[index].begin, index);
  });

  // Of the slots so far in this order, the one that ends last, and the written one that does.
  std::uint32_t last = plan::kNone;
  std::uint32_t last_written = plan::kNone;
  for (const std::uint32_t index : used_) {
    const plan::Extent& extent = extents_[index];
    const std::uint32_t other = slots[index].written ? last : last_written;
    if (other != plan::kNone && extents_[other].overlaps(extent)) {
      return fail(ErrorCode::overlap,
                  {name(other), " and ", name(index), " are given overlapping ranges of ",
                   buffers_[index]->name(), ", and at least one of them is written"});
    }
    if (fixed.conflicts(extent, slots[index].access())) {
      return fail(
          ErrorCode::overlap,
          {name(index), " is given a range of ", buffers_[index]->name(),
           " that overlaps one the graph uses directly, and at least one of them is written"});
    }
    const auto extend = [&](std::uint32_t& furthest) {
      if (furthest == plan::kNone || extents_[furthest].buffer != extent.buffer ||
          extents_[furthest].end < extent.end) {
        furthest = index;
      }
    };
    extend(last);
    if (slots[index].written) extend(last_written);
  }
  return {};
}

void BoundSlots::add_to(const Locals& locals, plan::Footprint& footprint) const {
  for (const std::uint32_t index : used_) {
    footprint.add(extents_[index], locals.all(kSlot)[index].access());
  }
}

void BoundSlots::add_to(const Locals& locals, std::span<HalyardResource> resources) const {
  for (const std::uint32_t index : used_) {
    resources[locals.all(kSlot)[index].resource] = {buffers_[index]->memory.buffer.get(),
                                                    extents_[index].begin};
  }
}

}  // namespace halyard::detail
