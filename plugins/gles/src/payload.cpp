#include "payload.hpp"

#include <algorithm>
#include <charconv>
#include <optional>
#include <set>

#include "failure.hpp"

namespace halyard::gles {
namespace {

constexpr std::uint32_t kWholeArray = HALYARD_NO_INDEX;
constexpr std::uint32_t kMostVaryings = 32;

std::string definition(std::string_view name, const std::string& value) {
  return "#define " + std::string(name) + ' ' + value + '\n';
}

/// Takes `prefix` and a number from the front of `text`, if both are there.
std::optional<std::uint32_t> take_number(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return std::nullopt;
  std::uint32_t number = 0;
  const auto [end, error] =
      std::from_chars(text.data() + prefix.size(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

std::optional<Element> take_element(std::string_view& text, std::string_view prefix) {
  const auto binding = take_number(text, prefix);
  if (!binding) return std::nullopt;
  return Element{*binding, take_number(text, "_").value_or(kWholeArray)};
}

}  // namespace

std::string Slots::define(std::string_view code, std::span<const std::uint32_t> own) {
  constexpr std::string_view kPrefix = "HALYARD_BINDING_";
  std::set<std::string_view> defined;
  std::string macros;
  for (std::size_t at = 0; (at = code.find(kPrefix, at)) != std::string_view::npos; ++at) {
    std::string_view rest = code.substr(at);
    const auto element = take_element(rest, kPrefix);
    const auto sampler = take_element(rest, "_WITH_");
    const std::string_view name = code.substr(at, code.size() - at - rest.size());
    if (!element || !defined.insert(name).second) continue;

    const auto require = [&](bool holds, const char* otherwise) {
      if (!holds) throw Failure(HALYARD_INVALID_SHADER, std::string(name) + ' ' + otherwise);
    };
    const auto in_pipeline = [&](Element it, bool is_sampler) {
      require(it.binding < own.size(), "names a binding that the interface lacks");
      const HalyardBinding& declared = bindings_[own[it.binding]];
      require((declared.kind == HALYARD_BINDING_SAMPLER) == is_sampler,
              "is wrong: a sampler comes after _WITH_, and nothing else does");
      require(it.index == kWholeArray || it.index < declared.array_size,
              "names an element that the interface lacks");
      return Element{own[it.binding], it.index};
    };
    const Element first = in_pipeline(*element, false);
    require(!sampler || bindings_[first.binding].kind == HALYARD_BINDING_SAMPLED_TEXTURE,
            "gives a sampler to what is not a separate texture");
    const std::uint32_t number =
        number_of(first, sampler ? in_pipeline(*sampler, true) : Element{});
    macros += definition(name, std::to_string(number));
  }
  return macros;
}

std::uint32_t Slots::number_of(Element element, Element sampler) {
  const HalyardBinding& declared = bindings_[element.binding];
  const bool is_combined = declared.kind == HALYARD_BINDING_COMBINED_TEXTURE;
  std::uint32_t& count = counts_[is_combined ? +HALYARD_BINDING_SAMPLED_TEXTURE : declared.kind];
  const auto [known, is_new] = numbers_.try_emplace({element, sampler}, count);
  if (!is_new) return known->second;

  if (sampler.index == kWholeArray) sampler.index = 0;
  const bool is_whole = element.index == kWholeArray;
  for (std::uint32_t i = 0; i < (is_whole ? std::max(declared.array_size, 1U) : 1); ++i) {
    const Element one{element.binding, is_whole ? i : element.index};
    slots_.push_back({declared, count++, one, is_combined ? one : sampler});
  }
  return known->second;
}

std::vector<Slot> Slots::used() const {
  std::vector<Slot> slots = slots_;
  std::erase_if(slots, [](const Slot& slot) { return slot.declared.access == 0; });
  for (Slot& slot : slots) {
    const std::uint32_t sampler = slot.sampler.binding;
    if (sampler != HALYARD_NO_INDEX && bindings_[sampler].access == 0) slot.sampler = {};
  }
  return slots;
}

std::string define_constants(abi::Items<HalyardConstant> constants) {
  std::string macros;
  for (const HalyardConstant& constant : constants) {
    macros += definition("HALYARD_CONSTANT_" + std::to_string(constant.id),
                         hexadecimal(static_cast<std::uint32_t>(constant.bits)) + 'u');
  }
  return macros;
}

std::string define_group_size(std::span<const std::uint32_t, 3> size) {
  return definition("HALYARD_GROUP_SIZE_X", std::to_string(size[0])) +
         definition("HALYARD_GROUP_SIZE_Y", std::to_string(size[1])) +
         definition("HALYARD_GROUP_SIZE_Z", std::to_string(size[2]));
}

std::string define_outputs(std::string_view fragment_code, bool depth_is_from_zero) {
  // Framebuffers count their rows upwards, so this puts the top of clip space in row 0.
  std::string macros =
      definition("HALYARD_POSITION(p)", depth_is_from_zero
                                            ? "vec4((p).x, -(p).y, (p).z, (p).w)"
                                            : "vec4((p).x, -(p).y, 2.0 * (p).z - (p).w, (p).w)");
  for (std::uint32_t location = 0; location < kMostVaryings; ++location) {
    const std::string number = std::to_string(location);
    const bool is_flat = fragment_code.contains("layout(location = " + number + ") flat ");
    macros += definition("HALYARD_INTERPOLATION_" + number, is_flat ? "flat" : "");
  }
  return macros;
}

std::string with_macros(std::string_view code, std::string_view macros) {
  if (!code.starts_with("#version")) {
    throw Failure(HALYARD_INVALID_SHADER, "GLSL ES starts with a #version line, and this does not");
  }
  const std::string_view first_line = code.substr(0, code.find('\n'));
  return std::string(first_line) + '\n' + std::string(macros) + "#line 2" +
         std::string(code.substr(first_line.size())) + '\n';
}

}  // namespace halyard::gles
