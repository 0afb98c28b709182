#pragma once

#include <vector>

#include "compiler/spirv/sizes.hpp"
#include "compiler/spirv/usage.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::spirv {

struct Bindings {
  std::vector<BindingInfo> list{};
  std::vector<BindingSite> sites{};
  std::vector<SamplerPair> pairs{};
};

/// An entry point's bindings. Variables of one kind with the same set and binding numbers make one.
Result<Bindings> reflect_bindings(const Module& module, const Sizes& sizes, const Usage& usage);

}  // namespace halyard::compiler::spirv
