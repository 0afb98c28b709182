#pragma once

#include <string_view>
#include <vector>

#include "compiler/diagnostics.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// The bundle for one shader source, whose text has been decoded. It depends on the arguments, on
/// the includes that it looks up and on the compilers, and on nothing else. Errors name the file.
Result<std::vector<std::byte>> compile(const Source& source, std::string_view contents,
                                       const PackDesc& desc, Findings& findings);

}  // namespace halyard::compiler
