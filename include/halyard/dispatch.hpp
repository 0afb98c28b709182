#pragma once

#include <cstdint>
#include <string_view>

#include "halyard/binding.hpp"
#include "halyard/buffer.hpp"
#include "halyard/bytes.hpp"
#include "halyard/list.hpp"

/// The parameters of a compute dispatch.
namespace halyard {

/// The workgroup count in each dimension. If any count is zero, the dispatch does nothing.
struct Groups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

/// Memory that a shader accesses through a buffer address.
struct Touch {
  Range range{};
  Access access = Access::read_write;
};

/// A placeholder in a Graph for push constant bytes that are supplied at each submission.
class PushSlot {
 public:
  /// The same slot, for a command whose push constants have its bytes at `offset` instead of 0.
  PushSlot at(std::uint32_t offset) const {
    PushSlot moved = *this;
    moved.offset_ = offset;
    return moved;
  }
  explicit operator bool() const { return graph_ != 0; }  ///< Whether a Graph declared it.

 private:
  friend struct detail::Internals;

  std::uint64_t graph_ = 0;
  std::uint32_t key_ = 0;
  std::uint32_t offset_ = 0;
};

/// Options for Graph::dispatch.
struct DispatchDesc {
  std::string_view label{};  ///< Defaults to the kernel's label.
  Groups groups{};
  /// For an indirect dispatch: three uint32 counts that the device reads instead of `groups`. The
  /// offset must be a multiple of 4. The caller must keep the counts within Limits::max_groups.
  Range indirect{};
  /// One resource for each of EntryPoint::bindings, in that order. The ranges may overlap.
  List<Binding> bind{};
  /// Used instead of `bind`.
  BindGroup bind_group{};
  /// Push constants: EntryPoint::push_size bytes. Padding up to a multiple of 16 is ignored.
  Bytes push{};
  /// All memory that the kernel accesses through addresses. The graph keeps these buffers alive. If
  /// a kernel uses addresses and this list is empty, it is ordered against every other command.
  List<Touch> touches{};
  /// Bind groups, by set number. `bind` then lists only the bindings of the sets that have none.
  List<BoundGroup> bind_groups{};
  /// Bytes that each submission lays over `push`, which may be left empty if they cover all of it.
  PushSlot push_slot{};
};

}  // namespace halyard
