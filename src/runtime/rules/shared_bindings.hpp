#pragma once

#include "runtime/rules/linking.hpp"

namespace halyard::detail {

/// Makes one list of the stages' bindings, and fills in all of `linked` that refers to it.
Result<> merge_bindings(std::span<const EntryPoint* const> stages, Linked& linked);

}  // namespace halyard::detail
