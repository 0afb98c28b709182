#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "support/reference.hpp"

namespace halyard::test {

/// Seeded choices that are the same with every standard library, as its distributions are not.
class Dice {
 public:
  explicit Dice(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t word() { return static_cast<std::uint32_t>(engine_()); }
  std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(word() % bound); }
  bool one_in(std::uint32_t count) { return below(count) == 0; }

 private:
  std::mt19937 engine_;
};

/// A graph as plain data, so that it can be both recorded and interpreted.
struct Script {
  enum class Role : std::uint8_t { fixed, slot, transient, data };

  struct Memory {
    Role role{};
    std::uint32_t size = 0;
    Octets contents{};  ///< Of data.
  };

  struct Place {
    std::uint32_t memory = 0;
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
  };

  /// The transfers come first. The rest run the catalogue's kernels.
  enum class Action : std::uint8_t {
    copy,
    fill,
    advance,
    combine,
    add_terms,
    choose_groups,
    advance_indirectly,
    advance_by_address,
  };

  struct Step {
    Action action{};
    std::vector<Place> sources{};
    Place target{};
    std::uint32_t value = 0;
    /// Bind through a BindGroup where all places are fixed; leave out an address's `touches`.
    bool alternative = false;
  };

  std::vector<Memory> memories;
  std::vector<Step> steps;
};

struct ScriptDesc {
  std::uint32_t steps = 40;
  std::uint32_t alignment = 16;  ///< Of bindings.
  bool dispatches = true;
  bool indirect = true;
  bool addresses = false;
};

/// A valid script that never reads a transient's undefined bytes. Its ranges are crowded into a few
/// small memories, so that every kind of hazard is common.
Script random_script(Dice& dice, const ScriptDesc& desc);

/// Runs the steps one by one. `memories` has an entry for each of the script's: the bytes of a
/// fixed buffer or slot, to be updated in place, and null for the others.
void interpret(const Script& script, std::vector<std::uint8_t*> memories);

}  // namespace halyard::test
