#pragma once

#include <span>
#include <vector>

#include "compiler/source_files.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler {

/// What compiling one source reads and reports, beside its result.
struct Findings {
  SourceFiles includes;
  std::vector<Diagnostic> diagnostics;
};

/// An error whose message has a line for each of the errors among `diagnostics`, and starts with
/// `source`. If there are none, the message is `otherwise`.
std::unexpected<Error> failure_of(const std::filesystem::path& source,
                                  std::span<const Diagnostic> diagnostics,
                                  std::string_view otherwise);

}  // namespace halyard::compiler
