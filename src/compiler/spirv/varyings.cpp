#include "compiler/spirv/varyings.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "bundle/limits.hpp"
#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

using bundle::kMaxVaryings;

/// In one variable. Each is visited, even a built-in, which does not lengthen the list.
constexpr std::uint64_t kMaxVaryingValues = 64 * kMaxVaryings;

/// Lists the scalars and vectors in variables, giving them consecutive locations.
class VaryingLister {
 public:
  VaryingLister(const Module& module, const Sizes& sizes, std::string_view noun)
      : module_(module), sizes_(sizes), noun_(noun) {}

  /// A variable, or a member of a struct.
  Result<> add(const Target& target, const Instruction& type, const std::string& name) {
    if (module_.has(target, spv::Decoration::BuiltIn)) return {};
    if (!target.member) {
      const std::uint32_t index = module_.value(target, spv::Decoration::Index).value_or(0);
      if (index > 1) {
        return failure(ErrorCode::unsupported, "the {} '{}' has the blend index {}, and not 0 or 1",
                       noun_, name, index);
      }
      second_source_ = index == 1;
    }
    if (!target.member && value_count(module_, sizes_, type) > kMaxVaryingValues) return too_many();
    location_ = module_.value(target, spv::Decoration::Location).value_or(location_);
    return add_value(type, name, module_.value(target, spv::Decoration::Component).value_or(0));
  }

  std::vector<Varying> take() { return std::move(list_); }

 private:
  Result<> too_many() const {
    return failure(ErrorCode::limit_exceeded, "it has more than {} {}s", kMaxVaryings, noun_);
  }

  Result<> add_value(const Instruction& type, const std::string& name, std::uint32_t component) {
    const bool is_vector = type.op == spv::Op::OpTypeVector;
    const std::uint64_t count = part_count(type, sizes_);
    if (count != 0 && !is_vector) return add_parts(type, name, component);

    const auto scalar = scalar_type(is_vector ? module_.definition(type.operands[0]) : type);
    if (!scalar) {
      return failure(ErrorCode::unsupported, "the {} '{}' at location {} {}", noun_, name,
                     location_,
                     type.op == spv::Op::OpTypeArray ? "is an array whose length is not fixed"
                                                     : "has a type that is not supported");
    }
    if (list_.size() == kMaxVaryings) return too_many();
    const auto components = static_cast<std::uint32_t>(is_vector ? count : 1);
    list_.push_back({name, location_, *scalar, components, component, second_source_});
    location_ += components * size_of(*scalar) > 16 ? 2 : 1;
    return {};
  }

  Result<> add_parts(const Instruction& type, const std::string& name, std::uint32_t component) {
    Result<> added;
    for (std::uint32_t i = 0; added && i < part_count(type, sizes_); ++i) {
      if (type.op == spv::Op::OpTypeStruct) {
        const Target member{type.result, i};
        added = add(member, module_.definition(type.operands[i]),
                    (name.empty() ? "" : name + ".") + module_.name(member));
      } else {
        added = add_value(module_.definition(type.operands[0]),
                          name.empty() ? "" : fmt::format("{}[{}]", name, i), component);
      }
    }
    return added;
  }

  const Module& module_;
  const Sizes& sizes_;
  std::string_view noun_;
  std::uint32_t location_ = 0;
  bool second_source_ = false;
  std::vector<Varying> list_;
};

/// The variables of one direction that an entry point lists.
std::set<Id> listed_variables(const Module& module, const Usage& usage,
                              spv::StorageClass direction) {
  // The first id is the function. Before SPIR-V 1.4, a variable may be listed twice.
  std::set<Id> listed(usage.entry_point->ids.begin() + 1, usage.entry_point->ids.end());
  std::erase_if(listed,
                [&](Id id) { return module.definition(id).as<spv::StorageClass>(0) != direction; });
  return listed;
}

/// A mesh shader's outputs are arrays, with an element for each vertex or primitive.
bool has_arrayed_outputs(const Usage& usage) {
  return usage.entry_point->as<spv::ExecutionModel>(0) == spv::ExecutionModel::MeshEXT;
}

const Instruction& type_for_one_vertex(const Module& module, const Usage& usage, Id id) {
  const Instruction& variable = module.definition(id);
  const Instruction& type = module.pointee(variable);
  const bool is_arrayed = variable.as<spv::StorageClass>(0) == spv::StorageClass::Output
                              ? has_arrayed_outputs(usage)
                              : module.has({id}, spv::Decoration::PerVertexKHR);
  return is_arrayed && type.op == spv::Op::OpTypeArray ? module.definition(type.operands[0]) : type;
}

bool is_point_size(const Module& module, const Target& target) {
  return module.value(target, spv::Decoration::BuiltIn) ==
         std::to_underlying(spv::BuiltIn::PointSize);
}

/// Whether the code takes a pointer to one member of an output block, or to all of them.
bool reaches_member(const Module& module, const Usage& usage, Id block, std::uint32_t member) {
  const std::size_t place = has_arrayed_outputs(usage) ? 2 : 1;
  const auto reaches = [&](const Instruction& each) {
    if (each.ids.empty() || each.ids[0] != block) return false;
    const bool is_chain =
        each.op == spv::Op::OpAccessChain || each.op == spv::Op::OpInBoundsAccessChain;
    return !is_chain || each.ids.size() <= place ||
           literal_bits(module, module.definition(each.ids[place])) == member;
  };
  return std::ranges::any_of(usage.functions, [&](Id function) {
    return std::ranges::any_of(module.body(function), reaches);
  });
}

}  // namespace

Result<std::vector<Varying>> reflect_varyings(const Module& module, const Sizes& sizes,
                                              const Usage& usage, spv::StorageClass direction) {
  VaryingLister lister(module, sizes, direction == spv::StorageClass::Input ? "input" : "output");
  for (const Id id : listed_variables(module, usage, direction)) {
    const auto added = lister.add({id}, type_for_one_vertex(module, usage, id), module.name({id}));
    if (!added) return std::unexpected(added.error());
  }
  std::vector<Varying> list = lister.take();
  std::ranges::sort(list, {}, [](const Varying& each) {
    return std::tuple(each.location, each.second_source, each.first_component);
  });
  return list;
}

bool writes_point_size(const Module& module, const Usage& usage) {
  for (const Variable& variable : usage.variables) {
    if (variable.storage() != spv::StorageClass::Output || !variable.is_used) continue;
    if (is_point_size(module, {variable.id()})) return true;
    const Instruction& type = type_for_one_vertex(module, usage, variable.id());
    for (std::uint32_t i = 0; type.op == spv::Op::OpTypeStruct && i < type.operands.size(); ++i) {
      if (is_point_size(module, {type.result, i}) &&
          reaches_member(module, usage, variable.id(), i)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace halyard::compiler::spirv
