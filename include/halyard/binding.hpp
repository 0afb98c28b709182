#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

#include "halyard/buffer.hpp"
#include "halyard/handle.hpp"
#include "halyard/kernel.hpp"
#include "halyard/list.hpp"

namespace halyard {

namespace detail {
struct BindGroupState;
}

/// What a kernel's binding is given. `{}` leaves empty a binding that the kernel never uses.
class Binding {
 public:
  Binding() = default;
  Binding(Buffer buffer) : range_(std::move(buffer)) {}
  Binding(Range range) : range_(std::move(range)) {}
  /// Binds all of `range`, with a promise that the kernel touches only `size` bytes at `offset`
  /// within it, so that it can run beside commands that touch the others. The promise is not
  /// checked, and the Khronos validation layer, which knows nothing of it, may report hazards.
  Binding(Range range, std::uint64_t offset, std::uint64_t size)
      : range_(std::move(range)), touched_offset_(offset), touched_size_(size) {}

 private:
  friend struct detail::Internals;

  Range range_;
  std::uint64_t touched_offset_ = 0;
  std::uint64_t touched_size_ = kRest;
};

struct BindGroupDesc {
  std::string_view label{};
  /// The group also serves any kernel that uses the same kinds of binding in the same places.
  Kernel kernel{};
  /// As DispatchDesc::bind, but of Buffers only.
  List<Binding> bind{};
};

/// A kernel's bindings, checked and written to the device once for use in many graphs.
class BindGroup : public detail::Handle<detail::BindGroupState> {};

}  // namespace halyard
