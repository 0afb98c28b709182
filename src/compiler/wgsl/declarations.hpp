#pragma once

#include <string>
#include <vector>

namespace halyard::compiler::wgsl {

/// What a module declares, used or not.
struct Declarations {
  struct Override {
    std::string name{};
    std::string id{};  ///< Empty if it has none.
  };

  std::vector<Override> overrides{};
  std::vector<std::string> storage{};  ///< The names of its storage variables.
  std::vector<std::string> values{};  ///< Those of its uniforms, immediates, textures and samplers.
};

/// Reads naga's text dump of a module, which is Rust's debug form with one item a line.
Declarations read_declarations(const std::string& dump);

}  // namespace halyard::compiler::wgsl
