#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "halyard/access.hpp"
#include "halyard/bytes.hpp"

namespace halyard {

enum class Stage : std::uint8_t { compute, vertex, fragment, task, mesh };

enum class BindingKind : std::uint8_t { storage_buffer, uniform_buffer };

enum class ScalarType : std::uint8_t {
  boolean,  ///< Four bytes.
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,  ///< Buffer addresses too.
  float16,
  float32,
  float64,
};

constexpr std::uint32_t size_of(ScalarType type) {
  constexpr std::array<std::uint32_t, 12> kSizes{4, 1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
  return kSizes[static_cast<std::size_t>(type)];
}

struct BindingInfo {
  /// Every name it answers to, the most telling first: a block's instance name, its only member's
  /// name, its type name. Empty for a stripped shader.
  std::vector<std::string> names{};
  BindingKind kind{};
  /// `none` for a binding that is declared but never used; it may be left empty.
  Access access{};
  /// As the source declares them. They fix the order of the list, and nothing else.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// The bytes before any array whose length is not fixed. A bound range has at least this many.
  std::uint64_t min_size = 0;

  bool operator==(const BindingInfo&) const = default;
};

/// A member of the push constant block. A nested struct's members are listed as "outer.inner".
struct PushMember {
  std::string name{};
  ScalarType type{};
  /// The byte offset of each scalar: several for a vector, matrix (by columns) or array.
  std::vector<std::uint32_t> offsets{};

  bool operator==(const PushMember&) const = default;
};

/// A specialisation constant.
struct ConstantInfo {
  std::string name{};  ///< May be empty.
  std::uint32_t id = 0;
  ScalarType type{};
  std::uint64_t default_bits = 0;  ///< The default's size_of(type) bytes, zero-extended.

  bool operator==(const ConstantInfo&) const = default;
};

/// A size that is `scale` alone, or `scale` times the value of a specialisation constant.
struct SizeTerm {
  std::uint64_t scale = 1;
  std::optional<std::uint32_t> constant_id{};

  bool operator==(const SizeTerm&) const = default;
};

/// Where a payload holds a binding's set and binding numbers, as indices of 32-bit words, so that
/// they can be renumbered without parsing it. A binding has one site for each declaration.
struct BindingSite {
  std::uint32_t index = 0;  ///< Into EntryPoint::bindings.
  std::uint32_t set_word = 0;
  std::uint32_t binding_word = 0;

  bool operator==(const BindingSite&) const = default;
};

/// One form of an entry point's code.
struct Variant {
  std::string name{};                       ///< Tells it from the entry point's other variants.
  std::string format{};                     ///< An open name, such as "spirv".
  Bytes code{};                             ///< Borrowed from the bundle.
  std::string symbol{};                     ///< The entry point's name inside `code`.
  std::vector<std::string> capabilities{};  ///< All are needed; see capability.hpp.
  std::vector<BindingSite> binding_sites{};
  /// For KernelDesc::raw, in place of `code`: the backend's own object of that format, such as a
  /// VkShaderModule. It stays the caller's, and must live until the Kernel is built.
  void* native = nullptr;
};

/// A shader's interface, which all of its variants share.
struct EntryPoint {
  std::string name{};
  Stage stage{};
  std::vector<BindingInfo> bindings{};  ///< In (set, binding) order, as a dispatch lists them.
  std::uint32_t push_size = 0;          ///< Up to the last member's end.
  std::vector<PushMember> push_members{};
  std::vector<ConstantInfo> constants{};
  std::array<SizeTerm, 3> group_size{};
  /// Workgroup memory in bytes is at least the sum of these.
  std::vector<SizeTerm> workgroup_memory{};
  /// Whether it reaches memory through buffer addresses; see DispatchDesc::touches.
  bool uses_addresses = false;
  /// The most preferred first. A device takes the first whose format and capabilities it has.
  std::vector<Variant> variants{};
};

}  // namespace halyard
