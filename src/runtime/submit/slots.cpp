#include "runtime/submit/slots.hpp"

#include <algorithm>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/resources/texture.hpp"
#include "runtime/rules/range_rules.hpp"

namespace halyard::detail {
namespace {

constexpr GraphResources::Kind kSlot = GraphResources::Kind::slot;

/// Which of the graph's slots a binding is for.
Result<std::uint32_t> slot_index(const SlotBinding& binding, std::uint64_t graph,
                                 const GraphResources& locals) {
  const auto* memory = Internals::memory(binding);
  const auto* image = Internals::image(binding);
  if (memory != nullptr ? !memory->slot : !image->slot) return empty_handle("Slot");
  const auto [owner, key] =
      memory != nullptr
          ? std::pair(Internals::graph(memory->slot), Internals::resource(memory->slot))
          : std::pair(Internals::graph(image->slot), Internals::local(image->slot));
  const std::uint32_t index = GraphResources::index_of(key);
  if (owner == graph && GraphResources::kind_of(key) == kSlot && index < locals.all(kSlot).size()) {
    return index;
  }
  return fail(ErrorCode::invalid_argument,
              {"a slot belongs to another graph, or was made after this one was compiled or "
               "before it was cleared"});
}

}  // namespace

Name BoundSlots::Given::name() const {
  return buffer != nullptr ? buffer->name() : texture->name();
}

Result<> BoundSlots::give(std::uint32_t index, const GraphResources::Local& slot,
                          const Range& range, const DeviceState& device) {
  const auto buffer = buffer_of(range, device);
  HALYARD_TRY(buffer);
  const Name name = (*buffer)->name();
  if (range.size() != slot.size) {
    return fail(ErrorCode::binding_mismatch,
                {"it has ", slot.size, " bytes, and is given ", range.size(), " of ", name});
  }
  HALYARD_TRY(check_alignment(range.offset(), slot.usage, device.info.limits, name));
  HALYARD_TRY(check_multiple(range.offset(), slot.alignment, name,
                             "as the vertices, indices or texels in it need"));
  given_[index].buffer = *buffer;
  extents_[index] = (*buffer)->extent(range.offset(), range.size());
  return {};
}

Result<> BoundSlots::give(std::uint32_t index, const plan::Texture& slot, const Texture& texture,
                          const DeviceState& device) {
  if (!texture) return empty_handle("Texture");
  const auto view = view_of_texture(texture, device);
  HALYARD_TRY(view);
  TextureShape compared = view->shape;
  if (slot.shape.view_format == Format::none) compared.view_format = Format::none;
  if (compared != slot.shape) {
    return fail(ErrorCode::binding_mismatch, {"it is ", describe(slot.shape), ", and is given ",
                                              view->name, ", which is ", describe(view->shape)});
  }
  for (const auto usage : {TextureUsage::sampled, TextureUsage::target, TextureUsage::storage}) {
    if (includes(slot.usage, usage)) HALYARD_TRY(view->check_usage(usage));
  }
  given_[index].texture = Internals::state(texture).get();
  extents_[index] = {given_[index].texture->id, 0, plan::subresources_of(slot.shape)};
  return {};
}

Result<> BoundSlots::bind(std::uint64_t graph, const GraphResources& locals,
                          std::span<const plan::Texture> textures, const List<SlotBinding>& given,
                          const DeviceState& device) {
  const std::vector<GraphResources::Local>& slots = locals.all(kSlot);
  extents_.clear();
  extents_.resize(slots.size());
  given_.clear();
  given_.resize(slots.size());

  for (const SlotBinding& binding : given) {
    const auto index = slot_index(binding, graph, locals);
    HALYARD_TRY(index);
    const GraphResources::Local& slot = slots[*index];
    const Name name = locals.name(kSlot, slot);
    if (given_[*index]) return fail(ErrorCode::binding_mismatch, {name, " is given twice"});
    const auto* image = Internals::image(binding);
    const Result<> fits = image != nullptr
                              ? give(*index, textures[slot.texture], image->texture, device)
                              : give(*index, slot, Internals::memory(binding)->range, device);
    if (!fits) return fail({name}, fits.error());
    if (slot.usage == 0) extents_[*index] = {};
  }

  used_.clear();
  for (std::uint32_t index = 0; index < slots.size(); ++index) {
    if (slots[index].usage == 0) continue;
    if (!given_[index]) {
      return fail(ErrorCode::binding_mismatch,
                  {locals.name(kSlot, slots[index]), " is missing: it is given no ",
                   slots[index].texture != plan::kNone ? "texture" : "buffer"});
    }
    used_.push_back(index);
  }
  return {};
}

Result<> BoundSlots::check_apart(const GraphResources& locals, plan::Footprint& fixed) {
  const std::vector<GraphResources::Local>& slots = locals.all(kSlot);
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
    // A copy changes the layout of a texture that it only reads.
    const std::string_view why = given_[index].texture != nullptr
                                     ? ", and at least one of them is written or copied"
                                     : ", and at least one of them is written";
    if (other != plan::kNone && extents_[other].overlaps(extent)) {
      return fail(ErrorCode::overlap,
                  {name(other), " and ", name(index), " are given overlapping ranges of ",
                   given_[index].name(), why});
    }
    if (fixed.conflicts(extent, slots[index].access())) {
      return fail(ErrorCode::overlap, {name(index), " is given a range of ", given_[index].name(),
                                       " that overlaps one the graph uses directly", why});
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

void BoundSlots::add_to(const GraphResources& locals, plan::Footprint& footprint) const {
  for (const std::uint32_t index : used_) {
    footprint.add(extents_[index], locals.all(kSlot)[index].access());
  }
}

void BoundSlots::add_to(const GraphResources& locals, BackendObjects& tables) const {
  for (const std::uint32_t index : used_) {
    const GraphResources::Local& slot = locals.all(kSlot)[index];
    if (const BufferState* buffer = given_[index].buffer) {
      tables.resources[slot.resource] = {buffer->memory.buffer.get(), extents_[index].begin};
    } else {
      tables.set_texture(slot.resource, slot.texture, *given_[index].texture->native);
    }
  }
}

}  // namespace halyard::detail
