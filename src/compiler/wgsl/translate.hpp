#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "compiler/spirv/binary.hpp"
#include "halyard/compiler.hpp"

namespace halyard::compiler::wgsl {

/// A module as naga wrote it, which is well formed but not yet valid for Vulkan.
struct Translation {
  spirv::Binary output;  ///< No words if its one entry point lacks an override's value.
  std::vector<EntryPoint> entry_points;  ///< With only their names, stages and overrides.
  Diagnostic lack;                       ///< About that override.
};

/// Runs naga on `text`, the contents of `source`. An error is also added to `diagnostics`.
Result<std::vector<Translation>> translate(const Source& source, std::string_view text,
                                           const WgslOptions& options,
                                           std::vector<Diagnostic>& diagnostics);

/// As compiler::check_wgsl, for `text`, the contents of `source`.
Result<std::vector<WgslEntryPoint>> check(const Source& source, std::string_view text,
                                          std::span<const std::string_view> barred,
                                          std::vector<Diagnostic>& diagnostics);

/// For a diagnostic in `text`. The position comes first, where editors look for it, and the line
/// itself last.
Error error_of(ErrorCode code, const Diagnostic& diagnostic, std::string_view text);

}  // namespace halyard::compiler::wgsl
