#include "bundle/check.hpp"

#include <algorithm>
#include <cstdint>
#include <set>
#include <string_view>
#include <utility>

#include "bundle/size.hpp"

namespace halyard::bundle {
namespace {

using Problem = std::optional<std::string>;
using std::to_string;

bool is_known(ScalarType type) { return type <= ScalarType::float64; }

Problem check_identity(const EntryPoint& entry) {
  if (entry.name.empty()) return "its name is empty";
  if (entry.stage > Stage::mesh) return "its stage is unknown";
  return std::nullopt;
}

Problem check_bindings(const EntryPoint& entry) {
  const auto place = [&](std::size_t i) {
    return std::pair(entry.bindings[i].set, entry.bindings[i].binding);
  };
  for (std::size_t i = 0; i < entry.bindings.size(); ++i) {
    const BindingInfo& binding = entry.bindings[i];
    const auto problem = [&](const char* what) { return "binding " + to_string(i) + what; };
    if (binding.kind > BindingKind::uniform_buffer) return problem(" is of an unknown kind");
    if (binding.access > Access::read_write) return problem(" has an unknown access mode");
    if (binding.kind == BindingKind::uniform_buffer && writes(binding.access)) {
      return problem(" is a uniform buffer that is written");
    }
    if (i > 0 && place(i - 1) >= place(i)) return problem(" is out of (set, binding) order");
  }
  return std::nullopt;
}

Problem check_push_members(const EntryPoint& entry) {
  for (const PushMember& member : entry.push_members) {
    const auto problem = [&](const std::string& what) {
      return "push constant '" + member.name + "' " + what;
    };
    if (!is_known(member.type)) return problem("has an unknown type");
    for (const std::uint64_t offset : member.offsets) {
      if (offset + size_of(member.type) > entry.push_size) {
        return problem("ends beyond the block's " + to_string(entry.push_size) + " bytes");
      }
    }
  }
  return std::nullopt;
}

Problem check_constants(const EntryPoint& entry) {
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

Problem check_size(const EntryPoint& entry, const Size& size) {
  if (size.steps.empty()) return std::nullopt;
  std::size_t depth = 0;
  for (const auto& [op, value] : size.steps) {
    if (op > SizeOp::select) return "has an unknown operation";
    if (depth < operand_count(op)) return "has an operation with too few operands";
    depth = depth - operand_count(op) + 1;
    if (op != SizeOp::constant) continue;
    const auto constant = std::ranges::find(entry.constants, value, &ConstantInfo::id);
    if (constant == entry.constants.end() || constant->type > ScalarType::uint64) {
      return "depends on constant " + to_string(value) + ", which is no integer that it has";
    }
  }
  if (depth != 1) return "leaves " + to_string(depth) + " values, not one";
  return std::nullopt;
}

Problem check_sizes(const EntryPoint& entry, std::span<const Size> sizes, const char* what) {
  for (const Size& size : sizes) {
    if (const Problem problem = check_size(entry, size)) return what + *problem;
  }
  return std::nullopt;
}

Problem check_group_size(const EntryPoint& entry) {
  for (const Size& size : entry.group_size) {
    if (size.steps.empty() && size.fixed == 0) return "its group size has a factor of 0";
  }
  return check_sizes(entry, entry.group_size, "its group size ");
}

Problem check_arrays(const EntryPoint& entry) {
  for (const auto* terms : {&entry.workgroup_memory, &entry.private_memory}) {
    for (const MemoryTerm& term : *terms) {
      if (Problem problem = check_sizes(entry, term.lengths, "its memory ")) return problem;
    }
  }
  return check_sizes(entry, entry.array_lengths, "an array's length ");
}

Problem check_vertex_inputs(const EntryPoint& entry) {
  const auto place = [&](std::size_t i) {
    return std::pair(entry.inputs[i].location, entry.inputs[i].first_component);
  };
  for (std::size_t i = 0; i < entry.inputs.size(); ++i) {
    const Varying& input = entry.inputs[i];
    const auto problem = [&](const char* what) { return "vertex input " + to_string(i) + what; };
    if (entry.stage != Stage::vertex) return "it has vertex inputs, but is of another stage";
    if (!is_known(input.type)) return problem(" has an unknown type");
    if (input.components == 0 || std::uint64_t{input.first_component} + input.components > 4) {
      return problem(" does not lie within four components");
    }
    if (i > 0 && place(i - 1) >= place(i)) return problem(" is out of location order");
  }
  return std::nullopt;
}

Problem check_binding_sites(const EntryPoint& entry) {
  for (const Variant& variant : entry.variants) {
    const auto problem = [&](const char* what) {
      return "variant '" + variant.name + "' has a binding site " + what;
    };
    const std::size_t words = variant.code.size() / sizeof(std::uint32_t);
    for (const BindingSite& site : variant.binding_sites) {
      if (site.index >= entry.bindings.size()) return problem("for a binding that is not listed");
      if (std::max(site.set_word, site.binding_word) >= words) return problem("outside its code");
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_inconsistency(std::span<const EntryPoint> entry_points) {
  std::set<std::string_view> names;
  for (const EntryPoint& entry : entry_points) {
    if (!names.insert(entry.name).second) return "two entry points are called '" + entry.name + "'";
    for (const auto check :
         {check_identity, check_bindings, check_push_members, check_constants, check_group_size,
          check_arrays, check_vertex_inputs, check_binding_sites}) {
      if (const Problem problem = check(entry)) {
        return "entry point '" + entry.name + "': " + *problem;
      }
    }
  }
  return std::nullopt;
}

}  // namespace halyard::bundle
