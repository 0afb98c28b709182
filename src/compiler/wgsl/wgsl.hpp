#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "compiler/spirv/binary.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler::wgsl {

/// The entry points of `text`, the contents of `source`, with their variants. Their code is SPIR-V
/// 1.4, which they borrow from `storage`. Errors name the file.
Result<std::vector<EntryPoint>> compile(const Source& source, std::string_view text,
                                        const WgslOptions& options,
                                        std::deque<spirv::Binary>& storage,
                                        std::vector<Diagnostic>& diagnostics);

}  // namespace halyard::compiler::wgsl
