#include "bundle/check.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

#include "bundle/limits.hpp"
#include "bundle/size.hpp"

namespace halyard::bundle {
namespace {

using Problem = std::optional<std::string>;
using std::to_string;

bool is_known(ScalarType type) { return type <= ScalarType::float64; }

bool fits(const PushMember& member, std::uint64_t size) {
  return std::ranges::all_of(
      member.offsets, [&](std::uint64_t offset) { return offset + size_of(member.type) <= size; });
}

Problem check_identity(const EntryPoint& entry) {
  if (entry.name.empty()) return "its name is empty";
  if (entry.stage > Stage::mesh) return "its stage is unknown";
  return std::nullopt;
}

/// These complete "binding N ...", and are null if all is well.
const char* check_enums(const BindingInfo& binding) {
  if (binding.kind > BindingKind::storage_texture) return "is of an unknown kind";
  if (binding.access > Access::read_write) return "has an unknown access mode";
  if (binding.dimension > Dimension::d1) return "has an unknown dimension";
  if (binding.numeric > Numeric::unsigned_integer) return "has an unknown type of texel";
  if (std::to_underlying(binding.format) >= kFormatCount) return "has an unknown format";
  return nullptr;
}

const char* check_kind(const BindingInfo& binding) {
  using enum BindingKind;
  const BindingKind kind = binding.kind;
  if (writes(binding.access) && kind != storage_buffer && kind != storage_texture) {
    return kind == uniform_buffer ? "is a uniform buffer that is written"
                                  : "is written, but is no storage texture";
  }
  if (!binding.array_length.steps.empty() && binding.array_size != kUnsized) {
    return "has both an array size and an array length";
  }
  if (!is_buffer(kind) && binding.min_size != 0) return "has a size, but is no buffer";
  if (binding.compares && (is_buffer(kind) || kind == storage_texture)) {
    return "compares depths, but does not sample";
  }
  const bool is_sampled = kind == sampled_texture || kind == combined_texture;
  if (binding.multisampled && (!is_sampled || binding.dimension > Dimension::d2_array)) {
    return "is multisampled, but is no sampled 2D texture";
  }
  if (binding.format == Format::none) return nullptr;
  if (kind != storage_texture) return "has a format, but is no storage texture";
  if (info_of(binding.format).numeric != binding.numeric) {
    return "has a format that holds another type of texel";
  }
  return nullptr;
}

const char* check_block(const BindingInfo& binding) {
  if (!is_buffer(binding.kind) && binding.block != Block{}) return "has fields, but is no buffer";
  for (const BlockField& field : binding.block.fields) {
    if (!is_known(field.type)) return "has a field of an unknown type";
    if (std::ranges::count(field.repeats, 0U, &Repeat::stride) != 0) return "has a stride of 0";
  }
  for (const PushMember& member : binding.members) {
    if (!is_known(member.type)) return "has a member of an unknown type";
    if (!fits(member, std::min<std::uint64_t>(binding.min_size, kMaxPushSize))) {
      return "has a member beyond its size";
    }
  }
  return nullptr;
}

/// Whether a binding may come after the one before it.
bool is_in_order(std::span<const BindingInfo> bindings, std::size_t index) {
  const auto numbers = [](const BindingInfo& it) { return std::pair(it.set, it.binding); };
  const BindingInfo& binding = bindings[index];
  const BindingInfo& before = bindings[index - 1];
  if (numbers(before) != numbers(binding)) return numbers(before) < numbers(binding);
  if (before.access == Access::none || binding.access == Access::none) return false;
  if (before.kind != binding.kind) return before.kind < binding.kind;
  return before.kind == BindingKind::storage_buffer && !writes(before.access) &&
         (index == 1 || numbers(bindings[index - 2]) != numbers(binding));
}

Problem check_bindings(const EntryPoint& entry) {
  for (std::size_t i = 0; i < entry.bindings.size(); ++i) {
    const auto problem = [&](const char* what) { return "binding " + to_string(i) + " " + what; };
    for (const auto check : {check_enums, check_kind, check_block}) {
      if (const char* what = check(entry.bindings[i])) return problem(what);
    }
    if (i > 0 && !is_in_order(entry.bindings, i)) return problem("is out of (set, binding) order");
  }
  return std::nullopt;
}

Problem check_sampler_pairs(const EntryPoint& entry) {
  const auto is = [&](std::uint32_t index, BindingKind kind) {
    return index < entry.bindings.size() && entry.bindings[index].kind == kind &&
           entry.bindings[index].access != Access::none;
  };
  const std::vector<SamplerPair>& pairs = entry.sampler_pairs;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto problem = [&](const char* what) { return "sampler pair " + to_string(i) + what; };
    if (!is(pairs[i].texture, BindingKind::sampled_texture) ||
        !is(pairs[i].sampler, BindingKind::sampler)) {
      return problem(" is not a sampled texture and a sampler that it uses");
    }
    if (i > 0 && pairs[i - 1] >= pairs[i]) return problem(" is out of order");
  }
  return std::nullopt;
}

Problem check_push_members(const EntryPoint& entry) {
  for (const PushMember& member : entry.push_members) {
    const auto problem = [&](const std::string& what) {
      return "push constant '" + member.name + "' " + what;
    };
    if (!is_known(member.type)) return problem("has an unknown type");
    if (!fits(member, entry.push_size)) {
      return problem("ends beyond the block's " + to_string(entry.push_size) + " bytes");
    }
  }
  return std::nullopt;
}

Problem check_constants(const EntryPoint& entry) {
  if (!std::ranges::all_of(entry.overrides, is_known, &OverrideInfo::type)) {
    return "an override has an unknown type";
  }
  std::set<std::uint32_t> ids;
  for (const ConstantInfo& constant : entry.constants) {
    const auto problem = [&](const char* what) {
      return "constant " + to_string(constant.id) + what;
    };
    if (!is_known(constant.type)) return problem(" has an unknown type");
    if (!ids.insert(constant.id).second) return problem(" is listed twice");
    const std::uint32_t bits =
        constant.type == ScalarType::boolean ? 1 : 8 * size_of(constant.type);
    if (bits < 64 && constant.default_bits >> bits != 0) {
      return problem(" has a default that its type cannot hold");
    }
  }
  return std::nullopt;
}

/// The ids of the constants that a size may depend on.
using Integers = std::set<std::uint32_t>;

Problem check_size(const Integers& integers, const Size& size) {
  if (size.steps.empty()) return std::nullopt;
  std::size_t depth = 0;
  for (const auto& [op, value] : size.steps) {
    if (op > SizeOp::select) return "has an unknown operation";
    if (depth < operand_count(op)) return "has an operation with too few operands";
    depth = depth - operand_count(op) + 1;
    if (op == SizeOp::constant && !integers.contains(value)) {
      return "depends on constant " + to_string(value) + ", which is no integer that it has";
    }
  }
  if (depth != 1) return "leaves " + to_string(depth) + " values, not one";
  return std::nullopt;
}

Problem check_each(const Integers& integers, std::span<const Size> sizes, const char* what) {
  for (const Size& size : sizes) {
    if (const Problem problem = check_size(integers, size)) return what + *problem;
  }
  return std::nullopt;
}

Problem check_matrices(const Integers& integers, const Variant& variant) {
  for (const MatrixUse& use : variant.matrices) {
    if (use.types.size() != 1 && use.types.size() != 4) {
      return "a use of cooperative matrices has neither one type nor four";
    }
    for (const MatrixType& type : use.types) {
      if (type.role > MatrixRole::accumulator || !is_known(type.component)) {
        return "a cooperative matrix has an unknown role or type";
      }
      if (Problem problem = check_each(integers, {{type.rows, type.columns, type.scope}},
                                       "a cooperative matrix's size ")) {
        return problem;
      }
    }
  }
  return std::nullopt;
}

Problem check_sizes(const EntryPoint& entry) {
  Integers integers;
  for (const ConstantInfo& constant : entry.constants) {
    if (constant.type <= ScalarType::uint64) integers.insert(constant.id);
  }
  for (const Size& size : entry.group_size) {
    if (size.steps.empty() && size.fixed == 0) return "its group size has a factor of 0";
  }
  if (Problem problem = check_each(integers, entry.group_size, "its group size ")) return problem;
  for (const auto* terms : {&entry.workgroup_memory, &entry.private_memory, &entry.task_payload}) {
    for (const MemoryTerm& term : *terms) {
      if (Problem problem = check_each(integers, term.lengths, "its memory ")) return problem;
    }
  }
  for (const auto* variants : {&entry.variants, &entry.timed_variants}) {
    for (const Variant& variant : *variants) {
      if (Problem problem = check_matrices(integers, variant)) return problem;
    }
  }
  for (const BindingInfo& binding : entry.bindings) {
    if (Problem problem = check_each(integers, {&binding.array_length, 1}, "a binding's length "))
      return problem;
  }
  return check_each(integers, entry.array_lengths, "an array's length ");
}

Problem check_varyings(std::span<const Varying> list, const char* noun) {
  const auto place = [&](std::size_t i) {
    return std::tuple(list[i].location, list[i].second_source, list[i].first_component);
  };
  for (std::size_t i = 0; i < list.size(); ++i) {
    const Varying& each = list[i];
    const auto problem = [&](const char* what) { return noun + to_string(i) + what; };
    if (!is_known(each.type)) return problem(" has an unknown type");
    if (each.components == 0 || std::uint64_t{each.first_component} + each.components > 4) {
      return problem(" does not lie within four components");
    }
    if (i > 0 && place(i - 1) >= place(i)) return problem(" is out of location order");
  }
  return std::nullopt;
}

Problem check_stage(const EntryPoint& entry) {
  const bool gives_vertices = entry.stage == Stage::vertex || entry.stage == Stage::mesh;
  const bool is_fragment = entry.stage == Stage::fragment;
  if (!entry.inputs.empty() && entry.stage != Stage::vertex && !is_fragment) {
    return "it has inputs, but is of a stage that takes none";
  }
  if (!entry.outputs.empty() && !gives_vertices && !is_fragment) {
    return "it has outputs, but is of a stage that gives none";
  }
  if (entry.writes_point_size && !gives_vertices) {
    return "it writes a point size, but is no vertex or mesh shader";
  }
  if (entry.stage != Stage::mesh && (entry.max_vertices != 0 || entry.max_primitives != 0)) {
    return "it has a number of vertices or primitives, but is no mesh shader";
  }
  if (std::ranges::any_of(entry.inputs, &Varying::second_source) ||
      (std::ranges::any_of(entry.outputs, &Varying::second_source) &&
       (!is_fragment || std::ranges::any_of(entry.outputs, &Varying::location)))) {
    return "it has a second source for blending, but is no fragment shader with all outputs at "
           "location 0";
  }
  if (Problem problem = check_varyings(entry.inputs, "input ")) return problem;
  return check_varyings(entry.outputs, "output ");
}

Problem check_binding_sites(const EntryPoint& entry, std::span<const Variant> variants,
                            const char* noun) {
  for (const Variant& variant : variants) {
    const auto problem = [&](const char* what) {
      return noun + (" '" + variant.name) + "' has a binding site " + what;
    };
    const std::size_t words = variant.code.size() / sizeof(std::uint32_t);
    for (const BindingSite& site : variant.binding_sites) {
      if (site.index >= entry.bindings.size()) return problem("for a binding that is not listed");
      if (std::max(site.set_word, site.binding_word) >= words) return problem("outside its code");
    }
  }
  return std::nullopt;
}

Problem check_variants(const EntryPoint& entry) {
  if (Problem problem = check_binding_sites(entry, entry.variants, "variant")) return problem;
  return check_binding_sites(entry, entry.timed_variants, "timed variant");
}

}  // namespace

std::optional<std::string> find_inconsistency(std::span<const EntryPoint> entry_points) {
  std::set<std::pair<std::string_view, Stage>> names;
  for (const EntryPoint& entry : entry_points) {
    if (!names.emplace(entry.name, entry.stage).second) {
      return "two entry points are called '" + entry.name + "' and are of one stage";
    }
    for (const auto check :
         {check_identity, check_bindings, check_sampler_pairs, check_push_members, check_constants,
          check_sizes, check_stage, check_variants}) {
      if (const Problem problem = check(entry)) {
        return "entry point '" + entry.name + "': " + *problem;
      }
    }
  }
  return std::nullopt;
}

}  // namespace halyard::bundle
