#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "halyard/buffer.hpp"
#include "halyard/handle.hpp"
#include "halyard/kernel.hpp"
#include "halyard/list.hpp"
#include "halyard/render_pipeline.hpp"
#include "halyard/sampler.hpp"
#include "halyard/texture.hpp"

/// The resources that are bound to shaders.
namespace halyard {

namespace detail {
struct BindGroupState;
}

/// The resource for one shader binding. Pass `{}` for a binding that the shader never uses.
class Binding {
 public:
  Binding() = default;
  /// Binds a whole buffer, or a range.
  Binding(Buffer buffer) : value_(Memory{std::move(buffer)}) {}
  Binding(Range range) : value_(Memory{std::move(range)}) {}
  /// Binds all of `range`, and promises that the kernel accesses only `size` bytes at `offset`
  /// within it. The dispatch can then overlap commands that access the rest. The promise is not
  /// checked, and the Khronos validation layer does not know of it, so it may report hazards.
  Binding(Range range, std::uint64_t offset, std::uint64_t size)
      : value_(Memory{std::move(range), offset, size}) {}

  /// Binds a texture, a view or a sampler. A storage texture uses the view's first mip level.
  Binding(Texture texture) : value_(Image{std::move(texture)}) {}
  Binding(TextureView view) : value_(Image{std::move(view)}) {}
  Binding(Sampler sampler) : value_(Image{{}, std::move(sampler)}) {}
  /// Binds a combined texture and sampler, such as GLSL's sampler2D.
  Binding(TextureView view, Sampler sampler) : value_(Image{std::move(view), std::move(sampler)}) {}

  /// Binds an array of textures or samplers, or a table's elements. `elements` is borrowed, not
  /// copied.
  static Binding array(std::span<const Binding> elements) {
    Binding binding;
    binding.value_ = Array{elements.data(), elements.size()};
    return binding;
  }

 private:
  friend struct detail::Internals;

  struct Memory {
    Range range;
    std::uint64_t touched_offset = 0;
    std::uint64_t touched_size = kRest;
  };
  struct Image {
    TextureView view;
    Sampler sampler{};
  };
  struct Array {
    const Binding* elements;
    std::size_t size;
  };

  std::variant<std::monostate, Memory, Image, Array> value_;
};

/// Options for Device::create_bind_group.
struct BindGroupDesc {
  std::string_view label{};
  /// Set one of `kernel`, `pipeline` and `layout`. With either of the first two, the group has all
  /// of that pipeline's bindings, and goes in DispatchDesc::bind_group. It also works with any
  /// other kernel (or render pipeline) that uses the same kinds of binding at the same positions.
  Kernel kernel{};
  RenderPipeline pipeline{};
  /// One resource for each of the pipeline's bindings or the layout's entries, in their order.
  /// Resources that belong to a Graph or a Surface are not allowed. A table takes `{}`, or a
  /// Binding::array of its first elements.
  List<Binding> bind{};
  /// With a layout, the group has the bindings of one set, and goes in DispatchDesc::bind_groups.
  /// It serves any pipeline whose shaders use a subset of them in that set.
  BindGroupLayout layout{};
};

/// A set of bindings, validated and written to the device once for use in many graphs. It keeps its
/// resources alive. Only its tables can change.
class HALYARD_API BindGroup : public detail::Handle<detail::BindGroupState> {
 public:
  /// Replaces elements of the table at `binding`, starting at index `first`. `{}` empties an
  /// element. Earlier submissions keep the old elements, and later ones see the new, whenever their
  /// graphs were recorded. It does not wait for the device.
  ///
  /// A Program is planned for the elements that its graph also writes directly, or uses directly
  /// while it writes the table. Adding another such resource makes submitting it fail with
  /// ErrorCode::overlap.
  Result<> update(std::uint32_t binding, std::uint32_t first, const List<Binding>& elements) const;
};

/// A bind group and its dynamic offsets, for one set of a command. It borrows the BindGroup, so
/// that a draw pays for no reference count. `{}` is for a set that the shaders do not use.
class BoundGroup {
 public:
  BoundGroup() = default;
  /// Takes an offset in bytes for each entry with LayoutEntry::dynamic_offset, in their order.
  template <std::integral... Offset>
    requires(sizeof...(Offset) <= 4)
  BoundGroup(const BindGroup& group, Offset... offsets)
      : group_(&group),
        count_(sizeof...(Offset)),
        own_{(std::in_range<std::uint32_t>(offsets) ? static_cast<std::uint32_t>(offsets)
                                                    : UINT32_MAX)...} {}
  /// Takes any number of offsets, and borrows them.
  BoundGroup(const BindGroup& group, std::span<const std::uint32_t> offsets)
      : group_(&group), borrowed_(offsets.data()), count_(offsets.size()) {}
  BoundGroup(const BindGroup&& group, auto... offsets) = delete;

  const BindGroup* group() const { return group_; }  ///< Null for `{}`.
  /// The dynamic offsets.
  std::span<const std::uint32_t> offsets() const {
    return {borrowed_ != nullptr ? borrowed_ : own_.data(), count_};
  }

 private:
  const BindGroup* group_ = nullptr;
  const std::uint32_t* borrowed_ = nullptr;
  std::size_t count_ = 0;
  std::array<std::uint32_t, 4> own_{};
};

}  // namespace halyard
