#pragma once

#include <string_view>

#include "halyard/bundle.hpp"
#include "halyard/compiler.hpp"

namespace halyard::bench {

/// A compute shader for every runner. Halyard and raw Vulkan run the same SPIR-V.
struct Shader {
  Bundle bundle{};
  /// The same algorithm with the same bindings; empty if wgpu does not run it. It uses the
  /// specialisation constants by name, without declaring them.
  std::string_view wgsl{};

  const EntryPoint& entry_point() const { return bundle.entry_points().front(); }
};

/// A shader file that is embedded in the program, or nothing if there is none of that name.
std::string_view embedded_text(std::string_view file);

/// Compiles embedded files into one bundle.
Bundle pack_embedded(std::initializer_list<std::string> files,
                     std::vector<compiler::Define> defines = {});

/// Compiles NAME.comp and finds NAME.wgsl, among the files that are embedded in the program.
Shader load_shader(std::string_view name);

}  // namespace halyard::bench
