#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "halyard/access.hpp"
#include "halyard/block.hpp"
#include "halyard/bytes.hpp"
#include "halyard/error.hpp"
#include "halyard/export.h"
#include "halyard/format.hpp"

namespace halyard {

enum class Stage : std::uint8_t { compute, vertex, fragment, task, mesh };

enum class BindingKind : std::uint8_t {
  storage_buffer,
  uniform_buffer,
  sampled_texture,
  sampler,
  combined_texture,  ///< With its sampler, as GLSL's sampler2D.
  storage_texture,
};

constexpr bool is_buffer(BindingKind kind) { return kind <= BindingKind::uniform_buffer; }

struct BindingInfo {
  /// Every name it answers to, the most telling first: a block's instance name, its only member's
  /// name, its type name. Empty for a stripped shader.
  std::vector<std::string> names{};
  BindingKind kind{};
  /// `none` for a binding that is declared but never used; it may be left empty.
  Access access{};
  /// As the source declares them. They fix the order of the list, and nothing else. Bindings that a
  /// shader uses may share both numbers, as HLSL's b0, t0, u0 and s0 do, if they differ in kind or
  /// are a read-only storage buffer and another. They are listed in the order of BindingKind, with
  /// the read-only buffer first.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// The bytes before any array whose length is not fixed. A bound range has at least this many.
  std::uint64_t min_size = 0;

  // For textures and samplers.
  std::uint32_t array_size = 0;  ///< Zero unless it is an array.
  Dimension dimension{};
  Numeric numeric{};
  bool multisampled = false;
  /// Whether the shader samples this texture, or with this sampler, by comparing depths.
  bool compares = false;
  Format format = Format::none;  ///< Of a storage texture, if the shader states it.

  Block block{};  ///< Of a buffer.

  /// Leaves out `block`, so a binding that is written by hand equals the one that is reflected.
  bool operator==(const BindingInfo& other) const {
    const auto members_of = [](const BindingInfo& it) {
      return std::tie(it.names, it.kind, it.access, it.set, it.binding, it.min_size, it.array_size,
                      it.dimension, it.numeric, it.multisampled, it.compares, it.format);
    };
    return members_of(*this) == members_of(other);
  }
};

/// A texture and a sampler that a shader uses together, as indices into its bindings.
struct SamplerPair {
  std::uint32_t texture = 0;
  std::uint32_t sampler = 0;

  auto operator<=>(const SamplerPair&) const = default;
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

/// Each but the first two replaces the top two values of a stack with its result, as the SPIR-V
/// instruction does on 32-bit integers. Truth values are 0 and 1.
enum class SizeOp : std::uint8_t {
  number,    ///< Pushes the step's value.
  constant,  ///< Pushes the low 32 bits of the constant whose id is the step's value.
  add,
  subtract,
  multiply,
  divide,
  signed_divide,
  remainder,
  signed_remainder,  ///< With the sign of the dividend.
  signed_modulo,     ///< With the sign of the divisor.
  shift_left,
  shift_right,
  signed_shift_right,
  bit_and,
  bit_or,
  bit_xor,
  equal,
  less,
  signed_less,
  select,  ///< Takes three: a condition, the result if it holds, and the result if not.
};

struct SizeStep {
  SizeOp op{};
  std::uint32_t value = 0;

  auto operator<=>(const SizeStep&) const = default;
};

/// A number, or a postfix expression over specialisation constants.
struct Size {
  Size() = default;
  Size(std::uint32_t number, std::vector<SizeStep> expression = {})
      : fixed(number), steps(std::move(expression)) {}

  std::uint32_t fixed = 1;  ///< Counts only if there are no steps.
  std::vector<SizeStep> steps;

  auto operator<=>(const Size&) const = default;
};

/// An amount of memory: `bytes` times each of `lengths`.
struct MemoryTerm {
  std::uint64_t bytes = 0;
  std::vector<Size> lengths{};

  bool operator==(const MemoryTerm&) const = default;
};

/// A scalar or vector that a stage of a render pipeline takes or gives. Each column of a matrix,
/// each element of an array and each member of a block is one of its own, such as "model[2]".
struct Varying {
  std::string name{};  ///< May be empty.
  std::uint32_t location = 0;
  ScalarType type{};
  std::uint32_t components = 1;
  std::uint32_t first_component = 0;  ///< Within the location, which several may share.

  bool operator==(const Varying&) const = default;
};

/// Where a payload holds a binding's set and binding numbers, as indices of 32-bit words, so that
/// they can be renumbered without parsing it. A binding has one site for each declaration.
struct BindingSite {
  std::uint32_t index = 0;  ///< Into EntryPoint::bindings.
  std::uint32_t set_word = 0;
  std::uint32_t binding_word = 0;

  bool operator==(const BindingSite&) const = default;
};

/// The part that a cooperative matrix plays in `a * b + c`.
enum class MatrixRole : std::uint8_t { a, b, accumulator };

struct MatrixType {
  MatrixRole role{};
  ScalarType component{};
  Size rows{};
  Size columns{};
  Size scope{kSubgroupScope};

  /// As SPIR-V numbers it. A device's shapes are all of this scope.
  static constexpr std::uint32_t kSubgroupScope = 3;

  auto operator<=>(const MatrixType&) const = default;
};

/// Cooperative matrices that have to fit one of DeviceInfo::matrix_shapes together.
struct MatrixUse {
  /// The a, b, c and result of a multiply-add; or one type that is in none, whose integers may then
  /// be taken as signed or as unsigned.
  std::vector<MatrixType> types{};
  bool saturates = false;

  auto operator<=>(const MatrixUse&) const = default;
};

/// One form of an entry point's code.
struct Variant {
  std::string name{};                       ///< Tells it from the entry point's other variants.
  std::string format{};                     ///< An open name, such as "spirv".
  Bytes code{};                             ///< Borrowed, as from its Bundle.
  std::string symbol{};                     ///< The entry point's name inside `code`.
  std::vector<std::string> capabilities{};  ///< All are needed; see capability.hpp.
  std::vector<BindingSite> binding_sites{};
  /// For KernelDesc::raw, in place of `code`: the backend's own object of that format, such as a
  /// VkShaderModule. It stays the caller's, and must live until the Kernel is built.
  void* native = nullptr;
  std::vector<MatrixUse> matrices{};
};

/// A shader's interface, which all of its variants share.
struct EntryPoint {
  std::string name{};
  Stage stage{};
  std::vector<BindingInfo> bindings{};  ///< In (set, binding) order, as a dispatch lists them.
  std::uint32_t push_size = 0;          ///< Up to the last member's end.
  std::vector<PushMember> push_members{};
  std::vector<ConstantInfo> constants{};
  std::array<Size, 3> group_size{};  ///< Such as `{64}` or `{8, 8}`: the rest are 1.
  /// Those that depend on constants. A kernel is refused unless each is from 1 to 2^31 - 1.
  std::vector<Size> array_lengths{};
  /// Workgroup memory is the sum of these, which include the padding that a driver may add.
  std::vector<MemoryTerm> workgroup_memory{};
  /// The same for each invocation's own arrays, where their lengths depend on constants.
  std::vector<MemoryTerm> private_memory{};
  /// The same for what a task shader hands to mesh shaders, in either stage.
  std::vector<MemoryTerm> task_payload{};
  /// By location, and then by first component. A mesh shader's outputs are those of one vertex or
  /// primitive.
  std::vector<Varying> inputs{};
  std::vector<Varying> outputs{};
  std::vector<SamplerPair> sampler_pairs{};  ///< Sorted. Combined textures are in none.
  bool writes_point_size = false;
  std::uint32_t max_vertices = 0;  ///< What a mesh shader's group gives.
  std::uint32_t max_primitives = 0;
  /// Whether it reaches memory through buffer addresses; see DispatchDesc::touches.
  bool uses_addresses = false;
  /// The most preferred first. A device takes the first whose format, capabilities and matrix
  /// shapes it has.
  std::vector<Variant> variants{};
  /// For ProfileMode::overlap. Each has the name and symbol of a variant, gives the same results,
  /// and also notes when it runs; docs/profiling.md says how.
  std::vector<Variant> timed_variants{};
};

/// The one list of bindings that the stages of a render pipeline share, as a draw gives them.
/// Stages that use the same set and binding numbers for the same kind share that binding, and it is
/// an error if they disagree about its type.
HALYARD_API Result<std::vector<BindingInfo>> shared_bindings(
    std::span<const EntryPoint* const> stages);

}  // namespace halyard
