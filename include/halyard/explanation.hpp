#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "halyard/counters.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/layouts.hpp"

namespace halyard {

/// What Device::compile makes of a graph, and why. Commands are numbered as they were written, from
/// zero; one that does nothing keeps its number and appears nowhere. The start of a pass stands
/// for its draws and its end, which have numbers too.
struct Explanation {
  enum class Hazard : std::uint8_t {
    read_after_write,
    write_after_read,
    write_after_write,
    reused_memory,  ///< A transient of the later takes bytes from a transient of the earlier.
    addresses,      ///< One of the two uses buffer addresses, and does not say what it touches.
    /// The later uses bytes that are zeroed for the earlier, which may be the same command. This is
    /// only ever a barrier's reason.
    zeroed,
  };

  struct Dependency {
    std::uint32_t earlier = 0;
    std::uint32_t later = 0;
    Hazard hazard{};
    /// Such as `transient "hidden"`, as the later command knows it, and the bytes that both touch.
    /// Empty for Hazard::addresses. Of a texture, the offset and size are zero.
    std::string memory{};
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// Part of a transient that is zeroed, as nothing writes it before it is read.
  struct Zeroing {
    std::uint32_t command = 0;  ///< The first that uses it.
    std::string memory{};       ///< These three are as in Dependency.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  struct Level {
    std::vector<std::uint32_t> commands{};  ///< In the order that they are recorded.
    /// One reason for the barrier before it. The first level has none.
    std::optional<Dependency> barrier{};
    std::vector<Zeroing> zeroings{};  ///< They run beside its commands, of which it may have none.
  };

  /// Where a binding that a kernel uses has been put.
  struct Place {
    std::string kernel{};
    std::uint32_t index = 0;  ///< Into its EntryPoint::bindings.
    std::string name{};
    BindingKind kind{};
    Variation variation{};
    std::uint32_t dispatches = 0;  ///< Or draws.
    std::uint32_t layout = 0;      ///< Among the Program's.
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    bool dynamic = false;  ///< It is bound with an offset.
  };

  struct Slot {
    std::string label{};
    /// Whether other memory can be given to it without recording again.
    bool rebindable = false;
  };

  std::vector<Level> levels{};
  /// Enough of them to imply the rest, by their later commands' places in `levels`. Where many
  /// commands wait for the same many, only the last 16 of those are listed for each.
  std::vector<Dependency> dependencies{};
  std::vector<Slot> used_slots{};

  // Empty and canonical on a device that does not bind through descriptor sets.
  std::vector<Place> places{};
  Layouts layouts = Layouts::canonical;

  // What one recording takes: the counts of commands, layouts, descriptors and transient bytes.
  // Three are estimates. `state_updates` has one for each piece of state, `transitions` those that
  // some backend may need, and `transient_bytes` takes a texture for its texels alone.
  Counters as_written{};  ///< Not reordered, and with Layouts::per_signature.
  Counters canonical{};
  Counters chosen{};
};

}  // namespace halyard
