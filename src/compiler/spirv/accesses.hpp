#pragma once

#include <set>
#include <unordered_map>
#include <vector>

#include "compiler/spirv/module.hpp"
#include "halyard/access.hpp"

namespace halyard::compiler::spirv {

constexpr Access combined(Access a, Access b) {
  return static_cast<Access>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

/// Whether a variable has NonWritable or NonReadable, on itself or on every member of its block.
bool promises(const Module& module, const Instruction& variable, spv::Decoration decoration);

/// Whether a type is that of a buffer address.
bool is_address(const Instruction& type);
bool writes_through_address(const Module& module, const Instruction& instruction);

/// What code does with the memory of a variable, on any path.
struct Effects {
  Access seen = Access::none;
  /// A pointer into it goes where it cannot be followed, so `seen` may not be all.
  bool escapes = false;
};

/// Follows pointers through the code of one entry point.
class Accesses {
 public:
  /// `reached` holds the entry point's functions and variables. `module` must outlive this.
  Accesses(const Module& module, const std::set<Id>& reached);

  Effects of(Id variable) const;

 private:
  /// An instruction that has an id as one of its `ids`.
  struct Use {
    const Instruction* user = nullptr;
    std::size_t index = 0;
  };

  Id pointer_made_by(const Use& use) const;

  const Module& module_;
  std::unordered_map<Id, std::vector<Use>> uses_;
};

}  // namespace halyard::compiler::spirv
