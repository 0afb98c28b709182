#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/spirv/binary.hpp"
#include "halyard/entry_point.hpp"
#include "halyard/error.hpp"

namespace halyard::compiler::glsl_es {

inline constexpr std::string_view kPushVariable = "halyardPush";
/// Followed by the variable's number and an `x`. The stage's letter comes first, as the stages of
/// a program share their uniforms' names.
inline constexpr std::string_view kResourceVariable = "HalyardResource";

/// An array whose length is asked for, as SPIRV-Cross writes it.
struct MeasuredArray {
  std::uint32_t resource = 0;
  std::string name{};
  std::string first_scalar{};
};

/// A module whose interface can be recognised in SPIRV-Cross's output.
struct NamedModule {
  spirv::Words words{};
  /// For each variable that is bound, "BINDING" or "BINDING_ELEMENT". Its place in this list is in
  /// its name, and is its binding number.
  std::vector<std::string> resources{};
  /// Statements that fill kPushVariable from the vectors that the backend sets.
  std::string push_statements{};
  std::vector<MeasuredArray> measured{};
};

/// The first letter of the names that are the stage's own.
char letter_of(Stage stage);

/// Also makes each element of an array of textures or samplers a variable of its own, since GLSL ES
/// indexes such arrays only by constants, and has no samplers apart from textures.
Result<NamedModule> name_interface(const EntryPoint& entry, const Variant& variant);

/// Whether it has an array that cannot be split into variables. `name_interface` must not get one.
bool needs_table(const EntryPoint& entry);

}  // namespace halyard::compiler::glsl_es
