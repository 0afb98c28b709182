#include "halyard/push_constants.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/handles/failure.hpp"

namespace halyard {
namespace {

using namespace detail;

/// `noun` is what a member is called.
Result<> store(std::span<std::byte> block, const PushMember& member,
               std::span<const Scalar> scalars, std::string_view noun) {
  const Name name{noun, member.name};
  if (const std::size_t count = member.offsets.size(); scalars.size() != count) {
    return fail(ErrorCode::binding_mismatch,
                {name, ": expected ", count, count == 1 ? " value" : " values", ", found ",
                 scalars.size()});
  }
  for (std::size_t i = 0; i < scalars.size(); ++i) {
    const Result<std::uint64_t> bits = scalars[i].to_bits(member.type);
    if (!bits) return fail({name}, bits.error());
    if (std::uint64_t{member.offsets[i]} + size_of(member.type) > block.size()) {
      return fail(ErrorCode::out_of_range, {name, " ends beyond ", block.size(), " bytes"});
    }
    std::memcpy(&block[member.offsets[i]], &*bits, size_of(member.type));
  }
  return {};
}

Result<std::vector<std::byte>> block_of(const Name& owner,
                                        std::span<const PushMember* const> members,
                                        std::string_view noun, std::size_t size,
                                        const std::vector<PushValue>& values) {
  std::vector<std::string_view> names;
  for (const PushMember* member : members) {
    if (std::ranges::count(names, member->name) == 0) names.emplace_back(member->name);
  }
  if (!std::ranges::is_permutation(names, values, {}, {}, &PushValue::name)) {
    return fail(ErrorCode::binding_mismatch,
                {owner, " takes the ", noun, "s: ", listed(names, std::identity()),
                 "; it is given: ", listed(values, [](const PushValue& it) { return it.name; })});
  }

  std::vector<std::byte> block(size), own(size);
  std::vector<const PushMember*> writers(size);
  for (const PushMember* member : members) {
    const auto value = std::ranges::find(values, member->name, &PushValue::name);
    const Result<> set = store(own, *member, value->scalars, noun);
    if (!set) return fail({owner}, set.error());
    for (const std::size_t offset : member->offsets) {
      for (std::size_t at = offset; at < offset + size_of(member->type); ++at) {
        if (writers[at] && block[at] != own[at]) {
          return fail(ErrorCode::binding_mismatch,
                      {owner, " has one block of push constants, in which \"", writers[at]->name,
                       "\" and \"", member->name, "\" overlap; declare them at different offsets"});
        }
        block[at] = own[at];
        writers[at] = member;
      }
    }
  }
  return block;
}

Result<std::vector<std::byte>> push_block_of(const Name& owner,
                                             std::span<const RenderPipeline::Shader> stages,
                                             std::size_t size,
                                             const std::vector<PushValue>& values) {
  return guarded([&] {
    std::vector<const PushMember*> members;
    for (const RenderPipeline::Shader& stage : stages) {
      for (const PushMember& member : stage.entry_point->push_members) members.push_back(&member);
    }
    return block_of(owner, members, "push constant", size, values);
  });
}

}  // namespace

Result<std::vector<std::byte>> push_constants(const Kernel& kernel,
                                              const std::vector<PushValue>& values) {
  if (!kernel) return empty_handle("Kernel");
  const RenderPipeline::Shader stage{&kernel.entry_point()};
  const std::size_t size = stage.entry_point->push_size;
  return push_block_of({"kernel", kernel.label()}, {&stage, 1}, size, values);
}

Result<std::vector<std::byte>> push_constants(const RenderPipeline& pipeline,
                                              const std::vector<PushValue>& values) {
  if (!pipeline) return empty_handle("RenderPipeline");
  const Name name{"render pipeline", pipeline.label()};
  return push_block_of(name, pipeline.shaders(), pipeline.push_size(), values);
}

Result<> set_push_constant(std::span<std::byte> block, const PushMember& member,
                           std::span<const Scalar> scalars) {
  return store(block, member, scalars, "push constant");
}

Result<std::vector<std::byte>> uniform_block(const BindingInfo& binding,
                                             const std::vector<PushValue>& values) {
  return guarded([&]() -> Result<std::vector<std::byte>> {
    const Name name{"binding", binding.names.empty() ? std::string_view() : binding.names.front()};
    if (binding.members.empty()) {
      return fail(
          ErrorCode::binding_mismatch,
          {name,
           " has no members to give by name; only a uniform buffer, or a small read-only "
           "storage buffer of fixed size, has them, if it is a struct and its bundle lists them"});
    }
    std::vector<const PushMember*> members;
    members.reserve(binding.members.size());
    for (const PushMember& member : binding.members) members.push_back(&member);
    return block_of(name, members, "member", (binding.min_size + 15) / 16 * 16, values);
  });
}

}  // namespace halyard
