#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "halyard/entry_point.hpp"

/// How `inspect` writes the enums of an interface, and how interface and job files spell them.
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
  return std::to_array<std::string_view>({"bool", "int8", "uint8", "int16", "uint16", "int32",
                                          "uint32", "int64", "uint64", "float16", "float32",
                                          "float64"});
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

template <class Enum>
std::string_view name_of(Enum value) {
  return names_of(value).at(std::to_underlying(value));
}

}  // namespace halyard::cli
