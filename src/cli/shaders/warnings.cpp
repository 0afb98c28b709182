#include "cli/shaders/warnings.hpp"

#include <set>
#include <string>

#include "cli/console/terminal.hpp"

namespace halyard::cli {

void print_warnings(std::span<const compiler::Diagnostic> warnings,
                    const std::optional<Error>& cache_error) {
  static std::set<std::string> printed;
  const auto warn = [](const std::string& text) {
    if (printed.insert(text).second) complain("warning: " + text);
  };
  for (const compiler::Diagnostic& warning : warnings) warn(to_string(warning));
  if (cache_error) warn(cache_error->message);
}

void print_warnings(std::span<const PackedShader> shaders) {
  for (const PackedShader& shader : shaders) print_warnings(shader.warnings, shader.cache_error);
}

}  // namespace halyard::cli
