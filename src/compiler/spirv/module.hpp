#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <spirv/unified1/spirv.hpp11>

#include "compiler/spirv/binary.hpp"

namespace halyard::compiler::spirv {

using Id = std::uint32_t;

struct Instruction {
  spv::Op op{};
  Id type = 0;    ///< Zero if it has none.
  Id result = 0;  ///< Zero if it has none.
  /// The words after the opcode, type and result.
  std::span<const std::uint32_t> operands{};
  /// Those of the operands that are ids.
  std::vector<Id> ids{};

  template <class Enum>
  Enum as(std::size_t operand) const {
    return static_cast<Enum>(operands[operand]);
  }
  /// The string that starts at an operand.
  std::string text(std::size_t operand) const;
  /// Whether it gives a name or a decoration to its first operand.
  bool annotates() const;
};

/// What can have a name and decorations: an id, or a member of a struct type.
struct Target {
  Id id = 0;
  std::optional<std::uint32_t> member{};

  auto operator<=>(const Target&) const = default;
};

/// An index over a valid module. Its users rely on that validity, and check nothing again.
class Module {
 public:
  /// `binary` must outlive the Module.
  explicit Module(const Binary& binary);

  const Binary& binary() const { return binary_; }
  std::span<const Instruction> instructions() const { return instructions_; }
  auto all(spv::Op op) const {
    return instructions() | std::views::filter([op](const auto& each) { return each.op == op; });
  }

  bool declares(spv::Capability capability) const;
  bool declares(std::string_view extension) const;

  const Instruction& definition(Id id) const { return instructions_[definitions_.at(id)]; }
  /// From a function's OpFunction up to its OpFunctionEnd; of anything else, its definition.
  std::span<const Instruction> body(Id id) const;
  const Instruction& type_of(Id value) const { return definition(definition(value).type); }
  /// The type of what a variable holds.
  const Instruction& pointee(const Instruction& variable) const;

  /// Empty if it has none.
  std::string name(const Target& target) const;
  bool has(const Target& target, spv::Decoration decoration) const;
  /// The value of a decoration that takes one.
  std::optional<std::uint32_t> value(const Target& target, spv::Decoration decoration) const;
  /// The index of the word that holds that value.
  std::optional<std::uint32_t> word_of(const Target& target, spv::Decoration decoration) const;

 private:
  void add(Instruction instruction, std::uint32_t last_word);

  const Binary& binary_;
  std::vector<Instruction> instructions_;
  std::unordered_map<Id, std::size_t> definitions_;
  std::map<Target, std::string> names_;
  std::map<std::pair<Target, spv::Decoration>, std::uint32_t> decoration_words_;
};

}  // namespace halyard::compiler::spirv
