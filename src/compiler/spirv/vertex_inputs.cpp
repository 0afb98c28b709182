#include "compiler/spirv/vertex_inputs.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

/// Far above any device's limit. It bounds the list, which has an item for each array element.
constexpr std::size_t kMaxInputs = 1024;

/// Lists the scalars and vectors in variables, giving them consecutive locations.
class InputLister {
 public:
  InputLister(const Module& module, const Sizes& sizes) : module_(module), sizes_(sizes) {}

  /// A variable, or a member of a struct.
  Result<> add(const Target& target, const Instruction& type, const std::string& name) {
    if (module_.has(target, spv::Decoration::BuiltIn)) return {};
    location_ = module_.value(target, spv::Decoration::Location).value_or(location_);
    return add_value(type, name, module_.value(target, spv::Decoration::Component).value_or(0));
  }

  std::vector<Varying> take() { return std::move(inputs_); }

 private:
  Result<> add_value(const Instruction& type, const std::string& name, std::uint32_t component) {
    const bool is_vector = type.op == spv::Op::OpTypeVector;
    const std::uint64_t count = part_count(type, sizes_);
    if (count != 0 && !is_vector) return add_parts(type, name, component);

    const auto scalar = scalar_type(is_vector ? module_.definition(type.operands[0]) : type);
    if (!scalar) {
      return failure(ErrorCode::unsupported, "the vertex input '{}' at location {} {}", name,
                     location_,
                     type.op == spv::Op::OpTypeArray ? "is an array whose length is not fixed"
                                                     : "has a type that is not supported");
    }
    if (inputs_.size() == kMaxInputs) {
      return failure(ErrorCode::limit_exceeded, "it has more than {} vertex inputs", kMaxInputs);
    }
    const auto components = static_cast<std::uint32_t>(is_vector ? count : 1);
    inputs_.push_back({name, location_, *scalar, components, component});
    location_ += components * size_of(*scalar) > 16 ? 2 : 1;
    return {};
  }

  Result<> add_parts(const Instruction& type, const std::string& name, std::uint32_t component) {
    const auto named = [&](const std::string& suffix) { return name.empty() ? "" : name + suffix; };
    Result<> added;
    for (std::uint32_t i = 0; added && i < part_count(type, sizes_); ++i) {
      const Target member{type.result, i};
      added =
          type.op == spv::Op::OpTypeStruct
              ? add(member, module_.definition(type.operands[i]), named("." + module_.name(member)))
              : add_value(module_.definition(type.operands[0]), named(fmt::format("[{}]", i)),
                          component);
    }
    return added;
  }

  const Module& module_;
  const Sizes& sizes_;
  std::uint32_t location_ = 0;
  std::vector<Varying> inputs_;
};

}  // namespace

Result<std::vector<Varying>> reflect_vertex_inputs(const Module& module, const Sizes& sizes,
                                                   const Usage& usage) {
  InputLister lister(module, sizes);
  // The first id is the function. Before SPIR-V 1.4, a variable may be listed twice.
  const std::vector<Id>& listed = usage.entry_point->ids;
  for (const Id id : std::set(listed.begin() + 1, listed.end())) {
    const Instruction& variable = module.definition(id);
    if (variable.as<spv::StorageClass>(0) != spv::StorageClass::Input) continue;
    const auto added = lister.add({id}, module.pointee(variable), module.name({id}));
    if (!added) return std::unexpected(added.error());
  }
  std::vector<Varying> inputs = lister.take();
  std::ranges::sort(inputs, {}, [](const Varying& input) {
    return std::pair(input.location, input.first_component);
  });
  return inputs;
}

}  // namespace halyard::compiler::spirv
