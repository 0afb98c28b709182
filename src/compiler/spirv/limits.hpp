#pragma once

#include <cstddef>

#include "compiler/spirv/binary.hpp"
#include "halyard/error.hpp"

/// How much a module may hold. docs/reference/bundle-format.md lists the same.
namespace halyard::compiler::spirv {

Result<> check_file_size(std::size_t bytes);

/// Refuses, in one pass, what would exhaust the validator or reflection. They follow a type into
/// all of its parts, and a few instructions can nest any number of those. `words` have a header,
/// and may be invalid.
Result<> check_limits(const Words& words);

}  // namespace halyard::compiler::spirv
