#include "compiler/diagnostics.hpp"

#include "compiler/failure.hpp"

namespace halyard::compiler {

std::string to_string(const Diagnostic& diagnostic) {
  std::string place = diagnostic.file.string();
  if (diagnostic.line != 0) place += fmt::format(":{}", diagnostic.line);
  if (diagnostic.column != 0) place += fmt::format(":{}", diagnostic.column);
  return place.empty() ? diagnostic.message : place + ": " + diagnostic.message;
}

std::unexpected<Error> failure_of(const std::filesystem::path& source,
                                  std::span<const Diagnostic> diagnostics,
                                  std::string_view otherwise) {
  std::string message;
  for (const Diagnostic& each : diagnostics) {
    if (each.level != Diagnostic::Level::error) continue;
    if (!message.empty()) message += '\n';
    message += to_string(each);
  }
  Error error{ErrorCode::invalid_shader, message.empty() ? std::string(otherwise) : message};
  // Errors in an include, in a define or from linking do not say what was being compiled.
  if (!error.message.starts_with(source.string() + ':')) return in_file(source, error);
  return std::unexpected(std::move(error));
}

}  // namespace halyard::compiler
