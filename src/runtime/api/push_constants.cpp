#include "halyard/push_constants.hpp"

#include <algorithm>
#include <cstring>

#include "runtime/handles/failure.hpp"

namespace halyard {
namespace {

using namespace detail;

Result<std::vector<std::byte>> block_of(const Name& owner,
                                        std::span<const RenderPipeline::Shader> stages,
                                        std::size_t size, const std::vector<PushValue>& values) {
  std::vector<const PushMember*> members;
  std::vector<std::string_view> names;
  for (const RenderPipeline::Shader& stage : stages) {
    for (const PushMember& member : stage.entry_point->push_members) {
      members.push_back(&member);
      if (std::ranges::count(names, member.name) == 0) names.emplace_back(member.name);
    }
  }
  if (!std::ranges::is_permutation(names, values, {}, {}, &PushValue::name)) {
    return fail(ErrorCode::binding_mismatch,
                {owner, " takes the push constants: ", listed(names, std::identity()),
                 "; it is given: ", listed(values, [](const PushValue& it) { return it.name; })});
  }

  std::vector<std::byte> block(size), own(size);
  std::vector<const PushMember*> writers(size);
  for (const PushMember* member : members) {
    const auto value = std::ranges::find(values, member->name, &PushValue::name);
    const Result<> set = set_push_constant(own, *member, value->scalars);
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

}  // namespace

Result<std::vector<std::byte>> push_constants(const Kernel& kernel,
                                              const std::vector<PushValue>& values) {
  if (!kernel) return empty_handle("Kernel");
  const RenderPipeline::Shader stage{&kernel.entry_point()};
  const std::size_t size = stage.entry_point->push_size;
  return guarded([&] { return block_of({"kernel", kernel.label()}, {&stage, 1}, size, values); });
}

Result<std::vector<std::byte>> push_constants(const RenderPipeline& pipeline,
                                              const std::vector<PushValue>& values) {
  if (!pipeline) return empty_handle("RenderPipeline");
  const Name name{"render pipeline", pipeline.label()};
  return guarded([&] { return block_of(name, pipeline.shaders(), pipeline.push_size(), values); });
}

Result<> set_push_constant(std::span<std::byte> block, const PushMember& member,
                           std::span<const Scalar> scalars) {
  const Name name{"push constant", member.name};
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

}  // namespace halyard
