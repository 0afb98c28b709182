#include "compiler/glsl_es/rewriting.hpp"

#include <algorithm>
#include <charconv>
#include <sstream>
#include <string_view>

#include <fmt/format.h>

namespace halyard::compiler::glsl_es {
namespace {

constexpr auto kNowhere = std::string::npos;

bool replace_all(std::string& text, std::string_view old, std::string_view replacement) {
  bool any = false;
  for (std::size_t at = 0; (at = text.find(old, at)) != kNowhere; at += replacement.size()) {
    text.replace(at, old.size(), replacement);
    any = true;
  }
  return any;
}

/// The numbers that follow each `prefix` in a line.
std::vector<std::uint32_t> numbers_after(std::string_view line, std::string_view prefix) {
  std::vector<std::uint32_t> numbers;
  for (std::size_t at = 0; (at = line.find(prefix, at)) != kNowhere;) {
    at += prefix.size();
    std::from_chars(line.data() + at, line.data() + line.size(), numbers.emplace_back());
  }
  return numbers;
}

/// SPIRV-Cross leaves these macros alone if they are defined.
std::string constant_macros(const EntryPoint& entry) {
  std::string macros;
  for (const ConstantInfo& constant : entry.constants) {
    const char* const conversion = constant.type == ScalarType::float32   ? "uintBitsToFloat"
                                   : constant.type == ScalarType::int32   ? "int"
                                   : constant.type == ScalarType::boolean ? "bool"
                                                                          : "uint";
    macros += fmt::format("#define SPIRV_CROSS_CONSTANT_ID_{0} {1}(HALYARD_CONSTANT_{0})\n",
                          constant.id, conversion);
  }
  return macros;
}

/// Declarations come after the last directive of the heading, which a blank line ends.
void declare_first(std::string& code, std::string_view declaration) {
  const std::size_t last_extension = code.rfind("\n#extension");
  code.insert(code.find("\n\n", last_extension == kNowhere ? 0 : last_extension) + 1, declaration);
}

/// NVIDIA's driver gives a length of zero for a block that is never read or written. These read
/// each one, if it is longer than any buffer can be.
std::string reads_of_measured(const std::string& code, const NamedModule& module) {
  std::string statements;
  for (const MeasuredArray& array : module.measured) {
    if (!code.contains(array.name + ".length()")) continue;
    statements += fmt::format("    if ({}.length() == 0x1FFFFFFF && int({}) == 1) return;\n",
                              array.name, array.first_scalar);
  }
  return statements;
}

const char* epilogue_of(const EntryPoint& entry) {
  if (entry.stage == Stage::vertex) return "    gl_Position = HALYARD_POSITION(gl_Position);\n";
  if (!entry.writes_depth) return "";
  return "    gl_FragDepth = clamp(gl_FragDepth, min(gl_DepthRange.near, gl_DepthRange.far), "
         "max(gl_DepthRange.near, gl_DepthRange.far));\n";
}

/// Rewrites the lines outside functions that declare the interface.
class Declarations {
 public:
  Declarations(const EntryPoint& entry, const NamedModule& module)
      : entry_(entry), module_(module) {}

  std::string rewritten(std::string line) const {
    if (line.starts_with("#version")) return line + '\n' + constant_macros(entry_);
    if (line == "precision mediump float;") return "precision highp float;";
    if (line.starts_with("layout(local_size_x")) return {};  // It goes before all that uses it.
    if (line.starts_with("uniform ")) return without_layout(line);
    if (!line.starts_with("layout(")) return line;
    if (const auto binding = numbers_after(line, "binding = "); !binding.empty()) {
      return with_binding(std::move(line), binding[0]);
    }
    const auto location = numbers_after(line, "location = ");
    if (entry_.stage != Stage::vertex || location.empty() || line.find(" out ") == kNowhere) {
      return line;
    }
    // Only the fragment shader's qualifier counts in SPIR-V, and here the two have to agree.
    replace_all(line, " flat ", " ");
    const bool is_float = line.find(" float ") != kNowhere || line.find(" vec") != kNowhere ||
                          line.find(" mat") != kNowhere;
    replace_all(line, ") ",
                is_float ? fmt::format(") HALYARD_INTERPOLATION_{} ", location[0]) : ") flat ");
    return line;
  }

 private:
  std::string macro_for(std::uint32_t resource) const {
    return "HALYARD_BINDING_" + module_.resources.at(resource);
  }

  /// The push constants, or a texture that SPIRV-Cross has joined to a sampler and named after
  /// both.
  std::string without_layout(const std::string& line) const {
    if (line.ends_with(fmt::format(" {};", kPushVariable))) {
      return "uniform highp uvec4 halyard_push[HALYARD_PUSH_VECTORS];\n" +
             line.substr(line.find(' ') + 1);
    }
    const std::vector<std::uint32_t> parts = numbers_after(line, kResourceVariable);
    if (parts.empty()) return line;
    return fmt::format("layout(binding = {}{}) {}", macro_for(parts[0]),
                       parts.size() > 1 ? "_WITH_" + module_.resources.at(parts[1]) : "", line);
  }

  std::string with_binding(std::string line, std::uint32_t resource) const {
    replace_all(line, fmt::format("binding = {}", resource), "binding = " + macro_for(resource));
    if (line.ends_with(';')) return line;
    if (std::ranges::count(module_.measured, resource, &MeasuredArray::resource) != 0) {
      replace_all(line, " writeonly ", " ");  // For `reads_of_measured`.
    }
    // A block's name, which only has to differ from those of the other stage.
    return fmt::format("{} {}HalyardBlock{}", line.substr(0, line.rfind(' ')),
                       letter_of(entry_.stage), resource);
  }

  const EntryPoint& entry_;
  const NamedModule& module_;
};

}  // namespace

std::string rewrite(const std::string& text, const EntryPoint& entry, const NamedModule& module) {
  const Declarations declarations(entry, module);
  std::string code;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) code += declarations.rewritten(line) + '\n';

  replace_all(code, "\nvoid main()", "\nvoid halyardMain()");
  // SPIRV-Cross asks for the other extensions itself.
  if (code.contains("CubeArray")) {
    code.insert(code.find('\n'), "\n#extension GL_EXT_texture_cube_map_array : require");
  }
  if (std::ranges::any_of(entry.outputs, &Varying::second_source)) {
    code.insert(code.find('\n'), "\n#extension GL_EXT_blend_func_extended : require");
  }
  // Y is flipped in clip space, so that row 0 is on top, and a point's own rows flip with it.
  replace_all(code, "gl_PointCoord", "vec2(gl_PointCoord.x, 1.0 - gl_PointCoord.y)");
  if (replace_all(code, "gl_InstanceID", "(gl_InstanceID + halyard_first_instance)")) {
    declare_first(code, "uniform highp int halyard_first_instance;\n");
  }
  if (entry.stage == Stage::compute) {
    declare_first(
        code,
        "layout(local_size_x = HALYARD_GROUP_SIZE_X, local_size_y = HALYARD_GROUP_SIZE_Y, "
        "local_size_z = HALYARD_GROUP_SIZE_Z) in;\n");
  }
  return fmt::format("{}void main()\n{{\n{}    halyardMain();\n{}}}\n", code,
                     reads_of_measured(code, module) + module.push_statements, epilogue_of(entry));
}

}  // namespace halyard::compiler::glsl_es
