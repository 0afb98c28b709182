#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/error.hpp"

namespace halyard::compiler::wgsl {

/// The version of the naga on PATH. The error says how to install it.
Result<std::string> naga_version();

/// Has naga translate `text`, the contents of `path`, to the form that `ending` stands for: ".spv",
/// or ".txt" for a dump of the parsed module. Errors read "path:line:column: cause".
Result<std::string> run_naga(const std::filesystem::path& path, std::string_view text,
                             std::string_view ending, std::vector<std::string> options);

}  // namespace halyard::compiler::wgsl
