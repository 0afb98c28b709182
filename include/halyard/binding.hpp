#pragma once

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

namespace halyard {

namespace detail {
struct BindGroupState;
}

/// What a shader's binding is given. `{}` leaves empty a binding that the shader never uses.
class Binding {
 public:
  Binding() = default;
  Binding(Buffer buffer) : value_(Memory{std::move(buffer)}) {}
  Binding(Range range) : value_(Memory{std::move(range)}) {}
  /// Binds all of `range`, with a promise that the kernel touches only `size` bytes at `offset`
  /// within it, so that it can run beside commands that touch the others. The promise is not
  /// checked, and the Khronos validation layer, which knows nothing of it, may report hazards.
  Binding(Range range, std::uint64_t offset, std::uint64_t size)
      : value_(Memory{std::move(range), offset, size}) {}

  /// A storage texture is the view's first mip.
  Binding(Texture texture) : value_(Image{std::move(texture)}) {}
  Binding(TextureView view) : value_(Image{std::move(view)}) {}
  Binding(Sampler sampler) : value_(Image{{}, std::move(sampler)}) {}
  /// For a texture combined with its sampler, such as GLSL's sampler2D.
  Binding(TextureView view, Sampler sampler) : value_(Image{std::move(view), std::move(sampler)}) {}

  /// For an array of textures or samplers: one for each element. It borrows them, as a span does.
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

struct BindGroupDesc {
  std::string_view label{};
  /// One of these two. The group also serves any other of its sort that uses the same kinds of
  /// binding in the same places.
  Kernel kernel{};
  RenderPipeline pipeline{};
  /// As DispatchDesc::bind, but with nothing of a graph's or of a Surface's.
  List<Binding> bind{};
};

/// Bindings that are checked and written to the device once for use in many graphs. It keeps alive
/// what it binds, and never changes.
class BindGroup : public detail::Handle<detail::BindGroupState> {};

}  // namespace halyard
