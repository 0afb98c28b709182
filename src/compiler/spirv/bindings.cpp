#include "compiler/spirv/bindings.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>

#include "bundle/blocks.hpp"
#include "compiler/failure.hpp"
#include "compiler/spirv/blocks.hpp"
#include "compiler/spirv/handle_types.hpp"
#include "compiler/spirv/handles.hpp"
#include "compiler/spirv/members.hpp"
#include "compiler/spirv/types.hpp"

namespace halyard::compiler::spirv {
namespace {

/// What the declarations of one binding have in common, in the order of the list.
struct Resource {
  std::pair<std::uint32_t, std::uint32_t> numbers{};  ///< Set and binding.
  BindingKind kind{};
  bool in_u_register = false;  ///< For a storage buffer.

  auto operator<=>(const Resource&) const = default;
};

/// One variable's view of a binding.
struct Declaration {
  Id variable = 0;
  Resource resource{};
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
  // Slang puts this before the name of an entry point's parameter.
  constexpr std::string_view kParameter = "entryPointParams.";
  const std::string own = module.name({variable.id()});
  if (own.starts_with(kParameter)) add_name(names, own.substr(kParameter.size()));
  add_name(names, own);
  if (type.op != spv::Op::OpTypeStruct) return names;
  if (type.operands.size() == 1) add_name(names, module.name({type.result, 0}));
  add_name(names, module.name({type.result}));
  return names;
}

BindingKind kind_of(const Module& module, const Variable& variable, const Instruction& block) {
  // Before SPIR-V 1.3, a storage buffer was a uniform one with this decoration.
  const bool is_storage = variable.storage() == spv::StorageClass::StorageBuffer ||
                          module.has({block.result}, spv::Decoration::BufferBlock);
  return is_storage ? BindingKind::storage_buffer : BindingKind::uniform_buffer;
}

/// The most that a declaration allows.
Access allowed_by(const Module& module, const Variable& variable) {
  if (promises(module, *variable.declaration, spv::Decoration::NonWritable)) return Access::read;
  return promises(module, *variable.declaration, spv::Decoration::NonReadable) ? Access::write
                                                                               : Access::read_write;
}

/// HLSL numbers its read-only resources (t0) apart from the others (u0), and so does Slang. In
/// GLSL, two storage buffers with one number are two views of one buffer.
bool has_registers(const Module& module) {
  return std::ranges::any_of(module.all(spv::Op::OpSource), [](const Instruction& source) {
    const auto language = source.as<spv::SourceLanguage>(0);
    return language == spv::SourceLanguage::HLSL || language == spv::SourceLanguage::Slang;
  });
}

/// What the code does, and where that is not all known, what the declaration allows as well.
Access access_of(const Module& module, const Variable& variable, const Instruction& block) {
  if (!variable.is_used) return Access::none;
  if (kind_of(module, variable, block) == BindingKind::uniform_buffer) return Access::read;
  const auto [seen, escapes] = variable.effects;
  if (escapes) return combined(seen, allowed_by(module, variable));
  // A buffer that is neither read nor written, but asked for its length, has to be bound as well.
  return seen == Access::none ? Access::read : seen;
}

/// Fills in all but the names and numbers of a binding that is no buffer.
Result<> reflect_handle(const Module& module, const Variable& variable, const HandleUse& use,
                        BindingInfo& binding) {
  const Instruction& type = element_type_of(module, *variable.declaration);
  if (const auto typed = reflect_handle_type(module, type, binding); !typed) {
    return failure(typed.error().code, "{} is {}", describe(binding), typed.error().message);
  }
  if (use.compares && use.samples && binding.kind != BindingKind::sampled_texture) {
    return failure(ErrorCode::invalid_shader,
                   "{} samples both with and without comparing, which no one sampler can do",
                   describe(binding));
  }
  binding.compares = use.compares;
  // One that is only asked for its size has to be bound as well.
  if (variable.is_used) binding.access = use.texels == Access::none ? Access::read : use.texels;
  return {};
}

/// What two declarations of one binding have to agree in.
auto shape_of(const BindingInfo& binding) {
  return std::tuple(binding.array_size, binding.array_length, binding.dimension, binding.numeric,
                    binding.multisampled, binding.format,
                    binding.compares && binding.kind != BindingKind::sampled_texture);
}

/// Adds an alias to a binding. An unused alias gives it names, but asks nothing of what is bound.
Result<> merge(BindingInfo& binding, BindingInfo alias) {
  for (const std::string& name : alias.names) add_name(binding.names, name);
  if (alias.access == Access::none) return {};
  if (binding.access == Access::none) {
    alias.names = std::move(binding.names);
    binding = std::move(alias);
    return {};
  }
  if (shape_of(binding) != shape_of(alias)) {
    return failure(ErrorCode::invalid_shader, "{} is used through declarations of different types",
                   describe(binding));
  }
  binding.access = combined(binding.access, alias.access);
  binding.min_size = std::max(binding.min_size, alias.min_size);
  binding.compares |= alias.compares;
  bundle::add_view(binding.block, alias.block);
  return {};
}

Result<std::vector<Declaration>> find_declarations(const Module& module, const Sizes& sizes,
                                                   const Usage& usage, const HandleUses& uses) {
  std::vector<Declaration> declarations;
  const bool registers = has_registers(module);
  const BitUses bits = find_bit_uses(module, usage);
  for (const Variable& variable : usage.variables) {
    const auto set_word = module.word_of({variable.id()}, spv::Decoration::DescriptorSet);
    const auto binding_word = module.word_of({variable.id()}, spv::Decoration::Binding);
    if (!set_word || !binding_word) continue;

    const Instruction& type = element_type_of(module, *variable.declaration);
    BindingInfo info{.names = names_of(module, variable, type),
                     .set = module.binary().words[*set_word],
                     .binding = module.binary().words[*binding_word]};
    const auto sized = reflect_array_size(sizes, module.pointee(*variable.declaration), info);
    if (!sized)
      return failure(sized.error().code, "{} is {}", describe(info), sized.error().message);
    if (type.op == spv::Op::OpTypeStruct) {
      info.kind = kind_of(module, variable, type);
      info.access = access_of(module, variable, type);
      info.min_size = end_of(module, sizes, {&type});
      info.block = {fields_of(module, sizes, type), bits.reinterpreted.contains(variable.id()),
                    bits.packed.contains(variable.id())};
      info.members = members_of(module, sizes, type, info);
    } else {
      const auto found = uses.variables.find(variable.id());
      const HandleUse use = found == uses.variables.end() ? HandleUse{} : found->second;
      const auto reflected = reflect_handle(module, variable, use, info);
      if (!reflected) return std::unexpected(reflected.error());
    }
    const Resource resource{{info.set, info.binding},
                            info.kind,
                            registers && info.kind == BindingKind::storage_buffer &&
                                writes(allowed_by(module, variable))};
    declarations.push_back({variable.id(),
                            resource,
                            std::move(info),
                            {.set_word = *set_word, .binding_word = *binding_word}});
  }
  return declarations;
}

/// A declaration that is never used gets no binding of its own beside another with its numbers. It
/// joins that one, but gives no name to a different resource that is used.
void fold_unused(std::vector<Declaration>& declarations) {
  std::set<Resource> used;
  for (const Declaration& each : declarations) {
    if (each.info.access != Access::none) used.insert(each.resource);
  }
  std::map<decltype(Resource::numbers), Resource> first_unused;
  for (Declaration& each : declarations) {
    Resource& own = each.resource;
    if (used.contains(own)) continue;
    const auto other = used.lower_bound({own.numbers});
    if (other == used.end() || other->numbers != own.numbers) {
      own = first_unused.try_emplace(own.numbers, own).first->second;
      continue;
    }
    each.info.names.clear();
    own = *other;
  }
}

}  // namespace

Result<Bindings> reflect_bindings(const Module& module, const Sizes& sizes, const Usage& usage) {
  const auto uses = follow_handles(module, usage);
  if (!uses) return std::unexpected(uses.error());
  auto declarations = find_declarations(module, sizes, usage, *uses);
  if (!declarations) return std::unexpected(declarations.error());
  fold_unused(*declarations);
  std::ranges::stable_sort(*declarations, {}, &Declaration::resource);

  Bindings bindings;
  std::map<Id, std::uint32_t> indices;
  std::optional<Resource> last;
  for (auto& [variable, resource, info, site] : *declarations) {
    if (std::exchange(last, resource) != resource) {
      bindings.list.push_back(std::move(info));
    } else if (const auto merged = merge(bindings.list.back(), info); !merged) {
      return std::unexpected(merged.error());
    }
    site.index = static_cast<std::uint32_t>(bindings.list.size() - 1);
    bindings.sites.push_back(site);
    indices[variable] = site.index;
  }
  std::set<SamplerPair> pairs;
  for (const auto& [texture, sampler] : uses->pairs) {
    if (!indices.contains(sampler)) {
      return failure(ErrorCode::unsupported, "{} is used with a sampler that is no binding",
                     describe(bindings.list[indices.at(texture)]));
    }
    // A combined texture may be taken apart and given another sampler; GLSL cannot say that.
    if (bindings.list[indices.at(texture)].kind != BindingKind::sampled_texture) {
      return failure(ErrorCode::unsupported,
                     "{} has a sampler of its own, but is used with another",
                     describe(bindings.list[indices.at(texture)]));
    }
    pairs.insert({indices.at(texture), indices.at(sampler)});
  }
  bindings.pairs.assign(pairs.begin(), pairs.end());
  return bindings;
}

}  // namespace halyard::compiler::spirv
