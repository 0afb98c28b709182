#pragma once

#include <map>
#include <set>
#include <utility>

#include "compiler/spirv/usage.hpp"
#include "halyard/access.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

/// What code does with a variable that holds textures, samplers or both.
struct HandleUse {
  Access texels = Access::none;  ///< As a storage texture.
  bool samples = false;          ///< Without comparing.
  bool compares = false;
};

struct HandleUses {
  std::map<Id, HandleUse> variables{};
  std::set<std::pair<Id, Id>> pairs{};  ///< Each a texture's variable and a sampler's.
};

/// Follows textures and samplers from their variables through the code of one entry point. A
/// function is followed anew for each set of arguments, so its callers' pairs do not mix.
Result<HandleUses> follow_handles(const Module& module, const Usage& usage);

}  // namespace halyard::compiler::spirv
