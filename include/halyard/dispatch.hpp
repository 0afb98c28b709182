#pragma once

#include <cstdint>
#include <string_view>

#include "halyard/binding.hpp"
#include "halyard/buffer.hpp"
#include "halyard/bytes.hpp"
#include "halyard/list.hpp"

namespace halyard {

/// Workgroups in each dimension. A dispatch with a zero among them does nothing.
struct Groups {
  std::uint32_t x = 1;
  std::uint32_t y = 1;
  std::uint32_t z = 1;
};

/// Memory that a kernel reaches through a buffer address.
struct Touch {
  Range range{};
  Access access = Access::read_write;
};

struct DispatchDesc {
  std::string_view label{};  ///< Defaults to the kernel's.
  Groups groups{};
  /// Replaces `groups` with three uint32 read on the device, at an offset that is a multiple of 4.
  /// Keeping them within Limits::max_groups is up to the caller.
  Range indirect{};
  /// One for each of EntryPoint::bindings, in that order. The ranges may overlap.
  List<Binding> bind{};
  /// Replaces `bind`.
  BindGroup bind_group{};
  /// EntryPoint::push_size bytes. Padding up to the next multiple of 16 is allowed and ignored.
  Bytes push{};
  /// All that the kernel reaches through addresses; the graph keeps those buffers alive. A kernel
  /// that uses addresses and is given no list is ordered against everything.
  List<Touch> touches{};
};

}  // namespace halyard
