#pragma once

#include <memory>
#include <utility>

#include "halyard/backend.h"
#include "halyard/halyard.hpp"

namespace halyard::detail {

/// The runtime's one way into the private parts of the public types.
struct Internals {
  template <class State>
  static const std::shared_ptr<State>& state(const Handle<State>& handle) {
    return handle.state_;
  }
  template <class Public, class State>
  static Public wrap(std::shared_ptr<State> state) {
    Public handle;
    handle.state_ = std::move(state);
    return handle;
  }

  static Fence fence(std::shared_ptr<DeviceState> device, decltype(Fence::values_) values) {
    Fence fence;
    fence.device_ = std::move(device);
    fence.values_ = values;
    return fence;
  }
  static Fence fence(std::shared_ptr<DeviceState> device, HalyardPoint point) {
    decltype(Fence::values_) values{};
    values[point.queue] = point.value;
    return fence(std::move(device), values);
  }
  /// Null for a default-constructed Fence.
  static const DeviceState* device(const Fence& fence) { return fence.device_.get(); }
  static const auto& values(const Fence& fence) { return fence.values_; }

  template <class Public>
  static Public graph_range(std::uint64_t graph, std::uint32_t resource, std::uint64_t size,
                            bool open_ended) {
    Public range;
    range.open_ended_ = open_ended;
    range.graph_ = graph;
    range.resource_ = resource;
    range.size_ = size;
    return range;
  }
  /// Null for a graph's range.
  static const std::shared_ptr<BufferState>& buffer(const Range& r) { return state(r.buffer_); }
  static std::uint64_t graph(const Range& range) { return range.graph_; }
  static std::uint32_t resource(const Range& range) { return range.resource_; }
  static const auto& overran(const Range& range) { return range.overran_; }
  static bool open_ended(const Range& range) { return range.open_ended_; }

  static PushSlot push_slot(std::uint64_t graph, std::uint32_t key) {
    PushSlot slot;
    slot.graph_ = graph;
    slot.key_ = key;
    return slot;
  }
  static std::uint64_t graph(const PushSlot& slot) { return slot.graph_; }
  static std::uint32_t local(const PushSlot& slot) { return slot.key_; }
  static std::uint32_t offset(const PushSlot& slot) { return slot.offset_; }

  template <class Public>
  static Public graph_view(std::uint64_t graph, std::uint32_t local, ViewDesc part) {
    Public view;
    view.graph_ = graph;
    view.local_ = local;
    view.part_ = part;
    return view;
  }
  /// Null for a graph's view.
  static const std::shared_ptr<TextureState>& texture(const TextureView& view) {
    return state(view.texture_);
  }
  static std::uint64_t graph(const TextureView& view) { return view.graph_; }
  static std::uint32_t local(const TextureView& view) { return view.local_; }
  static const ViewDesc& part(const TextureView& view) { return view.part_; }
  static bool overran(const TextureView& view) { return view.overran_; }

  // Each is null if it holds something else.
  using BoundMemory = Binding::Memory;
  using BoundImage = Binding::Image;
  static const BoundMemory* memory(const Binding& it) { return std::get_if<1>(&it.value_); }
  static const BoundImage* image(const Binding& it) { return std::get_if<2>(&it.value_); }
  static const auto* array(const Binding& it) { return std::get_if<3>(&it.value_); }
  static const auto* memory(const SlotBinding& it) { return std::get_if<0>(&it.value_); }
  static const auto* image(const SlotBinding& it) { return std::get_if<1>(&it.value_); }
  static const auto* push(const SlotBinding& it) { return std::get_if<2>(&it.value_); }
  static const Range& range(const Binding& binding) {
    if (memory(binding) != nullptr) return memory(binding)->range;
    static const Range kEmpty;
    return kEmpty;
  }
  static auto touched(const Binding& b) {
    return std::pair(memory(b)->touched_offset, memory(b)->touched_size);
  }

  static const auto& value(const Constant::Key& key) { return key.value_; }
  static const auto& value(const Scalar& scalar) { return scalar.value_; }

  /// Null for a graph that nothing has been recorded in.
  static const GraphState* state(const Graph& graph) { return graph.state_.get(); }
  /// Runs `record` on the graph's state, and remembers if memory ran out.
  template <class Record>
  static auto change(Graph& graph, Record record);
  /// Adds a command that zeroes all of an uncompressed texture.
  static void clear_texture(Graph& graph, const Texture& texture);
};

}  // namespace halyard::detail
