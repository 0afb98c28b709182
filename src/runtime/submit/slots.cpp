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
constexpr GraphResources::Kind kPush = GraphResources::Kind::push;

/// The id of the graph that declared a binding's slot, and the slot's key there.
std::pair<std::uint64_t, std::uint32_t> slot_of(const SlotBinding& binding) {
  if (const auto* it = Internals::memory(binding)) {
    return {Internals::graph(it->slot), Internals::resource(it->slot)};
  }
  if (const auto* it = Internals::image(binding)) {
    return {Internals::graph(it->slot), Internals::local(it->slot)};
  }
  const PushSlot& slot = Internals::push(binding)->slot;
  return {Internals::graph(slot), Internals::local(slot)};
}

/// Which of the graph's slots, or of its push slots, a binding is for.
Result<std::uint32_t> slot_index(const SlotBinding& binding, std::uint64_t graph,
                                 const GraphResources& locals) {
  const auto [owner, key] = slot_of(binding);
  if (owner == 0) return empty_handle("Slot");
  const GraphResources::Kind kind = Internals::push(binding) != nullptr ? kPush : kSlot;
  const std::uint32_t index = GraphResources::index_of(key);
  if (owner == graph && GraphResources::kind_of(key) == kind && index < locals.all(kind).size()) {
    return index;
  }
  return fail(ErrorCode::invalid_argument,
              {"a slot belongs to another graph, or was made after this one was compiled or "
               "before it was cleared"});
}

Result<> check_size(const GraphResources::Local& slot, std::uint64_t size, const Name& name) {
  if (slot.resizable ? size < slot.size : size != slot.size) {
    return fail(ErrorCode::binding_mismatch,
                {slot.resizable ? "it has at least " : "it has ", slot.size,
                 " bytes, and is given ", size, " of ", name});
  }
  if (size - slot.size <= slot.max_growth) return {};
  return fail(ErrorCode::limit_exceeded,
              {"it is given ", size, " bytes of ", name, ", and with more than ",
               slot.size + slot.max_growth,
               " a binding is over the device's max_storage_range or max_uniform_range"});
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
  HALYARD_TRY(check_size(slot, range.size(), name));
  HALYARD_TRY(check_alignment(range.offset(), slot.usage, device.info.limits, name));
  HALYARD_TRY(check_multiple(range.offset(), slot.alignment, name,
                             "as the vertices, indices or texels in it need"));
  if (slot.resizable) {
    growth_.resize(std::max<std::size_t>(growth_.size(), slot.resource + 1));
    growth_[slot.resource] = range.size() - slot.size;
  }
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

Result<> BoundSlots::give_push(std::uint32_t index, const GraphResources& locals, Bytes bytes) {
  const GraphResources::Local& slot = locals.all(kPush)[index];
  const Name name = locals.name(kPush, slot);
  if (has_push_[index]) return fail(ErrorCode::binding_mismatch, {name, " is given twice"});
  if (bytes.size() != slot.size) {
    return fail(ErrorCode::binding_mismatch,
                {name, " has ", slot.size, " bytes, and is given ", bytes.size()});
  }
  has_push_[index] = true;
  if (slot.usage != 0) std::ranges::copy(bytes, push_.data() + slot.offset);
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
  push_.assign(locals.push_size(), {});
  has_push_.assign(locals.all(kPush).size(), false);

  for (const SlotBinding& binding : given) {
    const auto index = slot_index(binding, graph, locals);
    HALYARD_TRY(index);
    if (const auto* push = Internals::push(binding)) {
      HALYARD_TRY(give_push(*index, locals, push->bytes()));
      continue;
    }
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
  return check_complete(locals);
}

Result<> BoundSlots::check_complete(const GraphResources& locals) {
  const std::vector<GraphResources::Local>& slots = locals.all(kSlot);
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
  for (std::uint32_t index = 0; index < has_push_.size(); ++index) {
    const GraphResources::Local& slot = locals.all(kPush)[index];
    if (slot.usage == 0 || has_push_[index]) continue;
    return fail(ErrorCode::binding_mismatch,
                {locals.name(kPush, slot), " is missing: it is given no bytes"});
  }
  for (const auto [from, to] : locals.copied) {
    const std::uint64_t read = growth_[slots[from].resource];
    const std::uint64_t written = growth_[slots[to].resource];
    if (read == written) continue;
    return fail(ErrorCode::binding_mismatch,
                {locals.name(kSlot, slots[from]), " is copied to ", locals.name(kSlot, slots[to]),
                 ", and they are given ", read, " and ", written, " bytes over their least sizes"});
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
      return fail(ErrorCode::overlap,
                  {name(index), " is given a range of ", given_[index].name(),
                   " that the graph also uses directly or through a table", why});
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
