#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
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

/// Shader reflection data: an entry point's interface, and the variants of its code.
namespace halyard {

/// A shader stage.
enum class Stage : std::uint8_t { compute, vertex, fragment, task, mesh };

/// The descriptor type of a binding.
enum class BindingKind : std::uint8_t {
  storage_buffer,
  uniform_buffer,
  sampled_texture,
  sampler,
  combined_texture,  ///< A texture with its sampler, such as GLSL's sampler2D.
  storage_texture,
};

/// Whether the binding is a storage or uniform buffer.
constexpr bool is_buffer(BindingKind kind) { return kind <= BindingKind::uniform_buffer; }

/// An operation in a Size expression. Except for the first two, each pops two values from a stack
/// and pushes its result, like the SPIR-V instruction on 32-bit integers. Booleans are 0 and 1.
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
  select,  ///< Pops three values: a condition, the result if true, and the result if false.
};

/// One step of a Size expression.
struct SizeStep {
  SizeOp op{};
  std::uint32_t value = 0;

  auto operator<=>(const SizeStep&) const = default;
};

/// A number, or a postfix expression over specialisation constants.
struct Size {
  Size() = default;
  /// Takes a fixed number, or an expression that replaces it.
  Size(std::uint32_t number, std::vector<SizeStep> expression = {})
      : fixed(number), steps(std::move(expression)) {}

  std::uint32_t fixed = 1;  ///< Used only if `steps` is empty.
  std::vector<SizeStep> steps;

  auto operator<=>(const Size&) const = default;
};

/// A member of the push constant block, or of a buffer's. A nested struct's members are listed as
/// "outer.inner".
struct PushMember {
  std::string name{};
  ScalarType type{};
  /// The byte offset of each scalar. A vector, matrix (column-major) or array has several.
  std::vector<std::uint32_t> offsets{};

  bool operator==(const PushMember&) const = default;
};

/// The BindingInfo::array_size of an array that has no size, or whose size is specialised.
inline constexpr std::uint32_t kUnsized = UINT32_MAX;

/// One resource binding that a shader declares.
struct BindingInfo {
  /// The binding's names, best first: a block's instance name, its only member's name, then its
  /// type name. Empty for a stripped shader.
  std::vector<std::string> names{};
  BindingKind kind{};
  /// `none` if the binding is declared but never used. It may then be left unbound.
  Access access{};
  /// The set and binding numbers in the source, which only determine the order of the list. Two
  /// used bindings may share both numbers, like HLSL's b0, t0, u0 and s0, if their kinds differ or
  /// one of two storage buffers is read-only. They are then in BindingKind order, read-only buffer
  /// first.
  std::uint32_t set = 0;
  std::uint32_t binding = 0;
  /// The block's size before any runtime-sized array, and so the minimum size of a bound range.
  std::uint64_t min_size = 0;

  /// Zero unless it is an array. An array of buffers, or one without a size, needs an explicit
  /// layout. In RenderPipeline::bindings, it is the size that the constants or that layout give.
  std::uint32_t array_size = 0;
  // For textures and samplers.
  Dimension dimension{};
  Numeric numeric{};
  bool multisampled = false;
  /// Whether the shader uses this texture or sampler for depth-comparison sampling.
  bool compares = false;
  Format format = Format::none;  ///< A storage texture's format, if the shader declares one.

  Block block{};  ///< A buffer's layout.
  /// If it has steps: the size of a kUnsized array, in terms of specialisation constants.
  Size array_length{};
  /// For `uniform_block`: the named members of a uniform buffer, or of a small read-only storage
  /// buffer of fixed size. Otherwise empty.
  std::vector<PushMember> members{};

  /// Ignores `block` and `members`, so a hand-written binding can equal a reflected one.
  bool operator==(const BindingInfo& other) const {
    const auto members_of = [](const BindingInfo& it) {
      return std::tie(it.names, it.kind, it.access, it.set, it.binding, it.min_size, it.array_size,
                      it.dimension, it.numeric, it.multisampled, it.compares, it.format,
                      it.array_length);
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

/// A specialisation constant.
struct ConstantInfo {
  std::string name{};  ///< May be empty.
  std::uint32_t id = 0;
  ScalarType type{};
  std::uint64_t default_bits = 0;  ///< The bits of the default value, zero-extended.

  bool operator==(const ConstantInfo&) const = default;
};

/// A WGSL `override`. Unlike a specialisation constant, it is given its value when packing.
struct OverrideInfo {
  std::string name{};
  std::optional<std::uint16_t> id{};
  ScalarType type{};
  std::optional<double> value{};  ///< Empty if it was left at its default.
  /// The entry point uses it, and it had neither a default nor a value. The entry point then has
  /// no variants, and no interface but its name, stage and overrides.
  bool missing = false;

  bool operator==(const OverrideInfo&) const = default;
};

/// An amount of memory: `bytes` multiplied by every value in `lengths`.
struct MemoryTerm {
  std::uint64_t bytes = 0;
  std::vector<Size> lengths{};

  bool operator==(const MemoryTerm&) const = default;
};

/// A scalar or vector input or output of a graphics stage. Each matrix column, array element and
/// block member is a separate Varying, such as "model[2]".
struct Varying {
  std::string name{};  ///< May be empty.
  std::uint32_t location = 0;
  ScalarType type{};
  std::uint32_t components = 1;
  std::uint32_t first_component = 0;  ///< Within the location, which varyings may share.
  /// Whether it is the second source of dual-source blending: `index = 1` in GLSL, or
  /// `@blend_src(1)` in WGSL. All outputs of such a fragment shader are at location 0.
  bool second_source = false;

  bool operator==(const Varying&) const = default;
};

/// The positions of a binding's set and binding numbers in a variant's code, as 32-bit word
/// indices. They let the runtime renumber bindings without parsing. Each declaration has one site.
struct BindingSite {
  std::uint32_t index = 0;  ///< An index into EntryPoint::bindings.
  std::uint32_t set_word = 0;
  std::uint32_t binding_word = 0;

  bool operator==(const BindingSite&) const = default;
};

/// A cooperative matrix's role in `a * b + c`.
enum class MatrixRole : std::uint8_t { a, b, accumulator };

/// A cooperative matrix type that a shader uses.
struct MatrixType {
  MatrixRole role{};
  ScalarType component{};
  Size rows{};
  Size columns{};
  Size scope{kSubgroupScope};

  /// SPIR-V's value for subgroup scope. All of a device's matrix shapes have this scope.
  static constexpr std::uint32_t kSubgroupScope = 3;

  auto operator<=>(const MatrixType&) const = default;
};

/// Cooperative matrix types that must together match one of DeviceInfo::matrix_shapes.
struct MatrixUse {
  /// The a, b, c and result of a multiply-add, or a single type that no multiply-add uses. A single
  /// integer type matches both signed and unsigned shapes.
  std::vector<MatrixType> types{};
  bool saturates = false;

  auto operator<=>(const MatrixUse&) const = default;
};

/// One version of an entry point's code, for one shader format and set of capabilities.
struct Variant {
  std::string name{};                       ///< Unique among the entry point's variants.
  std::string format{};                     ///< Such as "spirv". Backends may define more.
  Bytes code{};                             ///< Borrowed, usually from a Bundle.
  std::string symbol{};                     ///< The entry point's name inside `code`.
  std::vector<std::string> capabilities{};  ///< All are required; see capability.hpp.
  std::vector<BindingSite> binding_sites{};
  /// For KernelDesc::raw, instead of `code`: a native object of that format, such as a
  /// VkShaderModule. The caller owns it, and must keep it alive until the Kernel is built.
  void* native = nullptr;
  std::vector<MatrixUse> matrices{};
  bool prints = false;  ///< Whether it passes messages to DeviceDesc::on_print.
};

/// A shader's interface, and the variants of code that implement it.
struct EntryPoint {
  std::string name{};
  Stage stage{};
  std::vector<BindingInfo> bindings{};  ///< In (set, binding) order, as a dispatch lists them.
  std::uint32_t push_size = 0;          ///< Bytes of push constants, up to the last member's end.
  std::vector<PushMember> push_members{};
  std::vector<ConstantInfo> constants{};
  std::array<Size, 3> group_size{};  ///< Such as `{64}` or `{8, 8}`. Omitted sizes are 1.
  /// Array lengths that depend on constants. Creating a kernel fails unless each is 1 to 2^31 - 1.
  std::vector<Size> array_lengths{};
  /// Terms that add up to the workgroup memory used, including padding that a driver may add.
  std::vector<MemoryTerm> workgroup_memory{};
  /// Likewise for per-invocation arrays whose lengths depend on constants.
  std::vector<MemoryTerm> private_memory{};
  /// Likewise for the payload that a task shader passes to mesh shaders, in either stage.
  std::vector<MemoryTerm> task_payload{};
  /// Inputs and outputs are sorted by location, source and first component. A mesh shader's outputs
  /// describe one vertex or primitive.
  std::vector<Varying> inputs{};
  std::vector<Varying> outputs{};
  std::vector<SamplerPair> sampler_pairs{};  ///< Sorted. Combined textures are not listed.
  bool writes_point_size = false;
  std::uint32_t max_vertices = 0;  ///< A mesh shader's output limits, per workgroup.
  std::uint32_t max_primitives = 0;
  /// Whether the shader accesses memory through buffer addresses; see DispatchDesc::touches.
  bool uses_addresses = false;
  /// In order of preference. A device uses the first variant whose format, capabilities and matrix
  /// shapes it supports.
  std::vector<Variant> variants{};
  /// Instrumented copies of variants, for ProfileMode::overlap. Each has the name, symbol and
  /// results of its original, and also records when it runs; see docs/guides/profiling.md.
  std::vector<Variant> timed_variants{};
  std::vector<OverrideInfo> overrides{};  ///< All that its WGSL module declares.
  bool writes_depth = false;              ///< Whether a fragment shader outputs a depth.
};

/// Merges the bindings of a render pipeline's stages into the one list that a draw supplies.
/// Bindings with the same set, binding number and kind become one, and their types must agree.
HALYARD_API Result<std::vector<BindingInfo>> shared_bindings(
    std::span<const EntryPoint* const> stages);

}  // namespace halyard
