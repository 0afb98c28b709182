#include "compiler/spirv/bindings.hpp"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "compiler/failure.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

/// One variable's view of a binding.
struct Declaration {
  BindingInfo info{};
  BindingSite site{};
};

std::string describe(const BindingInfo& binding) {
  const std::string name = binding.names.empty() ? "" : fmt::format("'{}' ", binding.names.front());
  return fmt::format("the binding {}(set {}, binding {})", name, binding.set, binding.binding);
}

void add_name(std::vector<std::string>& names, const std::string& name) {
  if (!name.empty() && std::ranges::find(names, name) == names.end()) names.push_back(name);
}

std::vector<std::string> names_of(const Module& module, const Variable& variable,
                                  const Instruction& type) {
  std::vector<std::string> names;
  add_name(names, module.name({variable.id()}));
  if (type.op == spv::Op::OpTypeStruct && type.operands.size() == 1) {
    add_name(names, module.name({type.result, 0}));
  }
  add_name(names, module.name({type.result}));
  return names;
}

std::string_view unsupported_kind(const Instruction& type) {
  switch (type.op) {
    case spv::Op::OpTypeImage: return "an image";
    case spv::Op::OpTypeSampler: return "a sampler";
    case spv::Op::OpTypeSampledImage: return "an image with a sampler";
    case spv::Op::OpTypeArray:
    case spv::Op::OpTypeRuntimeArray: return "an array of descriptors";
    case spv::Op::OpTypeAccelerationStructureKHR: return "an acceleration structure";
    default: return "not a buffer";
  }
}

BindingKind kind_of(const Module& module, const Variable& variable, const Instruction& block) {
  // Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration.
  const bool is_storage = variable.storage() == spv::StorageClass::StorageBuffer ||
                          module.has({block.result}, spv::Decoration::BufferBlock);
  return is_storage ? BindingKind::storage_buffer : BindingKind::uniform_buffer;
}

/// The most that a declaration allows.
Access allowed_by(const Module& module, const Variable& variable, const Instruction& block) {
  const auto promises = [&](spv::Decoration decoration) {
    const auto on_member = [&](std::uint32_t i) {
      return module.has({block.result, i}, decoration);
    };
    const auto members = std::views::iota(0U, static_cast<std::uint32_t>(block.operands.size()));
    return module.has({variable.id()}, decoration) || std::ranges::all_of(members, on_member);
  };
  if (promises(spv::Decoration::NonWritable)) return Access::read;
  return promises(spv::Decoration::NonReadable) ? Access::write : Access::read_write;
}

/// What the code does, and where that is not all known, what the declaration allows as well.
Access access_of(const Module& module, const Variable& variable, const Instruction& block) {
  if (!variable.is_used) return Access::none;
  if (kind_of(module, variable, block) == BindingKind::uniform_buffer) return Access::read;
  const auto [seen, escapes] = variable.effects;
  if (escapes) return combined(seen, allowed_by(module, variable, block));
  // A buffer that is neither read nor written, but asked for its length, has to be bound as well.
  return seen == Access::none ? Access::read : seen;
}

/// Adds an alias to a binding. An unused alias gives it names, but asks nothing of the buffer.
Result<> merge(BindingInfo& binding, const BindingInfo& alias) {
  for (const std::string& name : alias.names) add_name(binding.names, name);
  if (alias.access == Access::none) return {};
  if (binding.access == Access::none) {
    binding.kind = alias.kind;
    binding.min_size = 0;
  }
  if (binding.kind != alias.kind) {
    return failure(ErrorCode::invalid_shader,
                   "{} is used both as a storage and as a uniform buffer", describe(binding));
  }
  binding.access = combined(binding.access, alias.access);
  binding.min_size = std::max(binding.min_size, alias.min_size);
  return {};
}

Result<std::vector<Declaration>> find_declarations(const Module& module, const Sizes& sizes,
                                                   const Usage& usage) {
  std::vector<Declaration> declarations;
  for (const Variable& variable : usage.variables) {
    const auto set_word = module.word_of({variable.id()}, spv::Decoration::DescriptorSet);
    const auto binding_word = module.word_of({variable.id()}, spv::Decoration::Binding);
    if (!set_word || !binding_word) continue;

    const Instruction& type = module.pointee(*variable.declaration);
    BindingInfo info{.names = names_of(module, variable, type),
                     .set = module.binary().words[*set_word],
                     .binding = module.binary().words[*binding_word]};
    if (type.op != spv::Op::OpTypeStruct) {
      return failure(ErrorCode::unsupported,
                     "{} is {}; only single storage and uniform buffers are supported",
                     describe(info), unsupported_kind(type));
    }
    info.kind = kind_of(module, variable, type);
    info.access = access_of(module, variable, type);
    info.min_size = end_of(module, sizes, {&type});
    declarations.push_back(
        {std::move(info), {.set_word = *set_word, .binding_word = *binding_word}});
  }
  return declarations;
}

std::pair<std::uint32_t, std::uint32_t> place(const BindingInfo& binding) {
  return {binding.set, binding.binding};
}

}  // namespace

Result<Bindings> reflect_bindings(const Module& module, const Sizes& sizes, const Usage& usage) {
  auto declarations = find_declarations(module, sizes, usage);
  if (!declarations) return std::unexpected(declarations.error());
  std::ranges::stable_sort(*declarations, {}, [](const auto& each) { return place(each.info); });

  Bindings bindings;
  for (auto& [info, site] : *declarations) {
    if (bindings.list.empty() || place(bindings.list.back()) != place(info)) {
      bindings.list.push_back(std::move(info));
    } else if (const auto merged = merge(bindings.list.back(), info); !merged) {
      return std::unexpected(merged.error());
    }
    site.index = static_cast<std::uint32_t>(bindings.list.size() - 1);
    bindings.sites.push_back(site);
  }
  return bindings;
}

}  // namespace halyard::compiler::spirv
