#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "halyard/binding.hpp"
#include "halyard/buffer.hpp"
#include "halyard/bytes.hpp"
#include "halyard/kernel.hpp"
#include "halyard/list.hpp"

namespace halyard {

namespace detail {
struct GraphState;
}

/// A range of a Graph whose memory is named at each submission.
class Slot : public Range {};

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

struct TransferDesc {
  std::string_view label{};
};

/// Commands as the user wrote them, for Device::compile or Device::submit.
///
/// The results are those of running the commands one by one in the order written; Halyard finds
/// the barriers, and runs together whatever does not share bytes. Recording calls return nothing.
/// The first mistake is kept, with its command's index and label, and reported by `validate`,
/// `compile` and `submit`.
///
/// A Graph belongs to one thread at a time, and keeps alive what it refers to. It may be changed or
/// dropped as soon as `compile` or `submit` returns.
class HALYARD_API Graph {
 public:
  Graph() noexcept;
  Graph(Graph&& other) noexcept;
  Graph& operator=(Graph&& other) noexcept;
  ~Graph();

  /// Memory that each submission supplies, readable and writable.
  Slot slot(std::string_view label, std::uint64_t size);
  /// Memory that lasts from its first use in a submission to its last, and is shared with other
  /// transients outside that time. Its contents start undefined.
  Range transient(std::string_view label, std::uint64_t size);
  /// A read-only copy of `bytes` that travels with the graph: a one-shot submission takes its space
  /// from a ring, and a Program keeps the bytes it was compiled with.
  Range data(Bytes bytes);

  void dispatch(const Kernel& kernel, const DispatchDesc& desc);
  /// The ranges have the same size and do not overlap. Any offset and size will do.
  void copy(const Range& from, const Range& to, const TransferDesc& desc = {});
  /// Repeats the four bytes of `value`, low byte first, from the range's start. Any offset and size
  /// will do.
  void fill(const Range& range, std::uint32_t value, const TransferDesc& desc = {});

  /// The first mistake so far.
  Result<> validate() const;
  /// Forgets all commands, slots, transients, data and mistakes, but keeps its memory, so that a
  /// graph rebuilt every frame does not allocate.
  void clear();

 private:
  friend struct detail::Internals;

  std::unique_ptr<detail::GraphState> state_;
  bool out_of_memory_ = false;
};

}  // namespace halyard
