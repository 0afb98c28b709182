#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/backend_array.hpp"
#include "halyard/backend_graphics.h"

/// The macros that a payload is compiled with; docs/guides/gles.md lists them. Nothing here calls
/// OpenGL.
namespace halyard::gles {

/// One of a pipeline's bindings, and which element if it is an array.
struct Element {
  std::uint32_t binding = HALYARD_NO_INDEX;
  std::uint32_t index = 0;

  auto operator<=>(const Element&) const = default;
};

/// A binding point, texture unit or image unit, and what goes there.
struct Slot {
  HalyardBinding declared;
  std::uint32_t number = 0;
  Element element;
  Element sampler;  ///< The same for a combined texture. Of no binding if there is none.
};

/// Numbers the slots that the stages of one program name, from zero for each kind.
class Slots {
 public:
  explicit Slots(abi::Items<HalyardBinding> bindings) : bindings_(bindings) {}

  /// Defines each HALYARD_BINDING_ macro that `code` mentions. `own` says which of the pipeline's
  /// bindings each of the stage's is.
  std::string define(std::string_view code, std::span<const std::uint32_t> own);
  /// Those that a command has something for.
  std::vector<Slot> used() const;

 private:
  std::uint32_t number_of(Element element, Element sampler);

  abi::Items<HalyardBinding> bindings_;
  std::map<std::pair<Element, Element>, std::uint32_t> numbers_;
  std::array<std::uint32_t, HALYARD_BINDING_STORAGE_TEXTURE + 1> counts_{};
  std::vector<Slot> slots_;
};

std::string define_constants(abi::Items<HalyardConstant> constants);
std::string define_group_size(std::span<const std::uint32_t, 3> size);
/// What a vertex shader needs to suit the context's clip space, and its fragment shader.
std::string define_outputs(std::string_view fragment_code, bool depth_is_from_zero);

/// `code` with the macros after its #version line, and its lines numbered as before.
std::string with_macros(std::string_view code, std::string_view macros);

}  // namespace halyard::gles
