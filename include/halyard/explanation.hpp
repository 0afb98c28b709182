#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "halyard/counters.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/layouts.hpp"

/// The plan for a graph, as Device::explain reports it.
namespace halyard {

/// The plan that Device::compile chooses for a graph, with reasons. Commands are numbered from zero
/// in the order written. A command that does nothing keeps its number but is not listed. A render
/// pass is listed by the number of its `begin_pass`, although its draws and its end have numbers.
struct Explanation {
  /// Why one command must wait for another.
  enum class Hazard : std::uint8_t {
    read_after_write,
    write_after_read,
    write_after_write,
    reused_memory,  ///< The later command's transient reuses memory from the earlier command's.
    addresses,      ///< One of the commands uses buffer addresses without listing `touches`.
    /// The later command uses bytes that are zeroed for the earlier one, which may be the same
    /// command. This appears only as the reason for a barrier.
    zeroed,
    timestamp,  ///< One of the commands is a timestamp, which nothing overlaps.
  };

  /// A hazard between two commands.
  struct Dependency {
    std::uint32_t earlier = 0;
    std::uint32_t later = 0;
    Hazard hazard{};
    /// The resource as the later command refers to it, such as `transient "hidden"`, and the bytes
    /// that both commands access. Empty for `addresses` and `timestamp`. A texture has zero offset
    /// and size.
    std::string memory{};
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// Part of a transient that is zeroed because it is read before it is written.
  struct Zeroing {
    std::uint32_t command = 0;  ///< The first command that uses it.
    std::string memory{};       ///< These three are as in Dependency.
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// Commands that may run concurrently, between two barriers.
  struct Level {
    std::vector<std::uint32_t> commands{};  ///< In the order that they are recorded. May be empty.
    /// One reason for the barrier before this level. The first level has no barrier.
    std::optional<Dependency> barrier{};
    std::vector<Zeroing> zeroings{};  ///< Fills that run concurrently with the commands.
  };

  /// The descriptor assigned to one of a kernel's bindings.
  struct Place {
    std::string kernel{};
    std::uint32_t index = 0;  ///< An index into the kernel's EntryPoint::bindings.
    std::string name{};
    BindingKind kind{};
    Variation variation{};
    std::uint32_t dispatches = 0;  ///< The number of dispatches or draws.
    std::uint32_t layout = 0;      ///< An index among the Program's pipeline layouts.
    std::uint32_t set = 0;
    std::uint32_t binding = 0;
    bool dynamic = false;  ///< Whether it is bound with a dynamic offset.
  };

  /// A slot that some command uses.
  struct Slot {
    std::string label{};
    /// Whether new memory can be bound to the slot without re-recording the command buffer.
    bool rebindable = false;
  };

  std::vector<Level> levels{};
  /// Enough dependencies to imply all others, sorted by the later command's position in `levels`.
  /// Where many commands all wait for the same large set, only its last 16 are listed for each.
  std::vector<Dependency> dependencies{};
  std::vector<Slot> used_slots{};

  // On a device that does not use descriptor sets, these are empty and `canonical`.
  std::vector<Place> places{};
  Layouts layouts = Layouts::canonical;

  // The counts for one command buffer: commands, layouts, descriptors and transient bytes. Three
  // are estimates. `state_updates` counts one call per piece of state, `transitions` counts all
  // that any backend may need, and `transient_bytes` counts only the texels of a texture.
  Counters as_written{};  ///< Not reordered, and with Layouts::per_signature.
  Counters canonical{};
  Counters chosen{};
};

}  // namespace halyard
