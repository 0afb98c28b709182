#include "compiler/wgsl/declarations.hpp"

#include <sstream>

namespace halyard::compiler::wgsl {
namespace {

std::string next_line(std::istream& lines) {
  std::string line;
  std::getline(lines >> std::ws, line);
  return line;
}

/// The value of the next field, which is `field: None,` or `field: Some(` with two more lines.
std::string next_optional(std::istream& lines) {
  if (!next_line(lines).ends_with("Some(")) return {};
  std::string value = next_line(lines);
  std::erase_if(value, [](char c) { return c == '"' || c == ','; });
  next_line(lines);
  return value;
}

}  // namespace

Declarations read_declarations(const std::string& dump) {
  Declarations declarations;
  std::istringstream lines(dump);
  while (lines) {
    const std::string line = next_line(lines);
    if (line.ends_with("]: Override {")) {
      declarations.overrides.push_back({.name = next_optional(lines), .id = next_optional(lines)});
    } else if (line.ends_with("]: GlobalVariable {")) {
      const std::string name = next_optional(lines);
      const std::string space = next_line(lines);
      if (space == "space: Storage {") {
        declarations.storage.push_back(name);
      } else if (space == "space: Uniform," || space == "space: Immediate," ||
                 space == "space: Handle,") {
        declarations.values.push_back(name);
      }
    }
  }
  return declarations;
}

}  // namespace halyard::compiler::wgsl
