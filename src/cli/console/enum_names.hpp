#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "halyard/entry_point.hpp"
#include "halyard/layouts.hpp"
#include "halyard/render_state.hpp"
#include "halyard/sampler.hpp"

/// How the command spells the API's enums, in its files, its options and what it prints.
namespace halyard::cli {

/// In the order of the enumerators.
constexpr auto names_of(Stage) {
  return std::to_array<std::string_view>({"compute", "vertex", "fragment", "task", "mesh"});
}
constexpr auto names_of(BindingKind) {
  return std::to_array<std::string_view>({"storage_buffer", "uniform_buffer", "sampled_texture",
                                          "sampler", "combined_texture", "storage_texture"});
}
constexpr auto names_of(Numeric) {
  return std::to_array<std::string_view>({"floating", "signed_integer", "unsigned_integer"});
}
constexpr auto names_of(Dimension) {
  std::array<std::string_view, std::to_underlying(Dimension::d1) + 1> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = to_string(static_cast<Dimension>(i));
  return names;
}
constexpr auto names_of(Format) {
  std::array<std::string_view, kFormatCount> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = info_of(static_cast<Format>(i)).name;
  return names;
}
constexpr auto names_of(Access) {
  return std::to_array<std::string_view>({"none", "read", "write", "read_write"});
}
constexpr auto names_of(ScalarType) {
  std::array<std::string_view, std::to_underlying(ScalarType::float64) + 1> names;
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = to_string(static_cast<ScalarType>(i));
  return names;
}
constexpr auto names_of(MatrixRole) {
  return std::to_array<std::string_view>({"a", "b", "accumulator"});
}
constexpr auto names_of(SizeOp) {
  return std::to_array<std::string_view>({"number",
                                          "constant",
                                          "add",
                                          "subtract",
                                          "multiply",
                                          "divide",
                                          "signed_divide",
                                          "remainder",
                                          "signed_remainder",
                                          "signed_modulo",
                                          "shift_left",
                                          "shift_right",
                                          "signed_shift_right",
                                          "bit_and",
                                          "bit_or",
                                          "bit_xor",
                                          "equal",
                                          "less",
                                          "signed_less",
                                          "select"});
}

constexpr auto names_of(Layouts) {
  return std::to_array<std::string_view>({"planned", "canonical", "per-signature"});
}

// As WebGPU spells them.
constexpr auto names_of(VertexFormat) {
  std::array<std::string_view, kVertexFormatCount> names;
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = info_of(static_cast<VertexFormat>(i)).name;
  }
  return names;
}
constexpr auto names_of(Filter) { return std::to_array<std::string_view>({"nearest", "linear"}); }
constexpr auto names_of(AddressMode) {
  return std::to_array<std::string_view>({"clamp-to-edge", "repeat", "mirror-repeat"});
}
constexpr auto names_of(Compare) {
  return std::to_array<std::string_view>(
      {"never", "less", "equal", "less-equal", "greater", "not-equal", "greater-equal", "always"});
}
constexpr auto names_of(Topology) {
  return std::to_array<std::string_view>(
      {"triangle-list", "triangle-strip", "line-list", "line-strip", "point-list"});
}
constexpr auto names_of(Cull) { return std::to_array<std::string_view>({"none", "front", "back"}); }
constexpr auto names_of(FrontFace) { return std::to_array<std::string_view>({"ccw", "cw"}); }
constexpr auto names_of(BlendFactor) {
  return std::to_array<std::string_view>({"zero", "one", "src", "one-minus-src", "src-alpha",
                                          "one-minus-src-alpha", "dst", "one-minus-dst",
                                          "dst-alpha", "one-minus-dst-alpha", "src-alpha-saturated",
                                          "constant", "one-minus-constant"});
}
constexpr auto names_of(BlendOp) {
  return std::to_array<std::string_view>({"add", "subtract", "reverse-subtract", "min", "max"});
}

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of(value).at(std::to_underlying(value));
}

}  // namespace halyard::cli
