// Push constants and specialisation constants.

#include <fmt/format.h>

#include <algorithm>

#include "cli/console/spelling.hpp"
#include "cli/job/parameters.hpp"
#include "cli/job/reader.hpp"
#include "halyard/compiler.hpp"
#include "halyard/push_constants.hpp"

namespace halyard::cli {
namespace {

void flatten(const Node& node, ScalarType type, std::vector<Scalar>& scalars) {
  if (!node.is_list()) return scalars.push_back(node.scalar(type));
  for (const Node& item : node.items()) flatten(item, type, scalars);
}

bool overlap(const PushMember& a, const PushMember& b) {
  return std::ranges::any_of(a.offsets, [&](std::uint32_t first) {
    return std::ranges::any_of(b.offsets, [&](std::uint32_t second) {
      return first < second + size_of(b.type) && second < first + size_of(a.type);
    });
  });
}

/// A member of the one block that a command's stages share, with each name that they give it.
struct SharedMember {
  const PushMember* member = nullptr;
  std::vector<std::string> names;
};

std::vector<SharedMember> push_members_of(const Node& command, JobStages stages) {
  std::vector<SharedMember> shared;
  for (const JobStage& stage : stages) {
    const auto earlier = std::ssize(shared);
    for (const PushMember& member : stage.entry->push_members) {
      auto same = std::find_if(shared.begin(), shared.begin() + earlier,
                               [&](const SharedMember& it) { return overlap(*it.member, member); });
      if (same == shared.begin() + earlier) {
        same = shared.insert(shared.end(), SharedMember{&member});
      } else if (same->member->type != member.type || same->member->offsets != member.offsets) {
        command.fail(fmt::format(
            "the stages share one block of push constants, in which the vertex shader's {:?} and "
            "the fragment shader's {:?} overlap; declare them alike, or at different offsets",
            same->member->name, member.name));
      }
      if (!member.name.empty() && std::ranges::count(same->names, member.name) == 0) {
        same->names.push_back(member.name);
      }
    }
  }
  if (stages.size() > 1) {
    std::ranges::sort(shared, {},
                      [](const SharedMember& it) { return std::tie(it.member->offsets); });
  }
  return shared;
}

[[noreturn]] void refuse_constant(const Node& member, JobStages stages) {
  std::vector<std::string> keys;
  for (const JobStage& stage : stages) {
    for (const ConstantInfo& constant : stage.entry->constants) {
      std::string key = constant.name.empty() ? std::to_string(constant.id) : constant.name;
      if (std::ranges::count(keys, key) == 0) keys.push_back(std::move(key));
    }
  }
  const std::vector<std::string_view> known(keys.begin(), keys.end());
  member.fail(unknown_name("constant", member.key(), known));
}

}  // namespace

std::vector<std::byte> JobReader::read_push(const Node& command, JobStages stages) {
  const std::vector<SharedMember> members = push_members_of(command, stages);
  Parameters parameters{.noun = "push constant", .shaders = stages.size()};
  for (const auto& [member, names] : members) {
    parameters.items.push_back(
        {names, fmt::format("push constant {} ({:?})", parameters.items.size(), member->name)});
  }
  const Node* push = command.find("push");
  const auto values = parameters.match(push);

  std::uint32_t size = 0;
  for (const JobStage& stage : stages) size = std::max(size, stage.entry->push_size);
  count_arguments(command, size);
  std::vector<std::byte> bytes(size);
  for (std::size_t index = 0; index < values.size(); ++index) {
    const PushMember& member = *members[index].member;
    if (!values[index]) {
      (push ? *push : command)
          .fail(R"("push" has no value for )" + parameters.items[index].description);
    }
    std::vector<Scalar> scalars;
    flatten(*values[index], member.type, scalars);
    const Result<> set = set_push_constant(bytes, member, scalars);
    if (!set) values[index]->fail(set.error().message);
  }
  return bytes;
}

JobReader::Constants JobReader::read_constants(const Node& command, JobStages stages) const {
  const Node* node = command.find("constants");
  if (!node || node->members().empty()) return {};
  const auto is_wgsl = [&](const JobStage& stage) {
    return stage.entry->constants.empty() &&
           std::ranges::count(job_.shaders[stage.shader].files, compiler::Language::wgsl,
                              compiler::language_of) != 0;
  };
  if (std::ranges::all_of(stages, is_wgsl)) {
    node->fail("WGSL overrides are fixed when packing: use `halyard pack --override`");
  }

  Constants constants;
  std::map<const ConstantInfo*, std::string_view> given;
  for (const Node& member : node->members()) {
    std::optional<Constant> value;
    for (const JobStage& stage : stages) {
      for (const ConstantInfo& constant : stage.entry->constants) {
        const bool by_name = !constant.name.empty() && member.key() == constant.name;
        if (!by_name && member.key() != std::to_string(constant.id)) continue;
        if (const auto [first, is_new] = given.emplace(&constant, member.key()); !is_new) {
          member.fail(fmt::format("this is the same constant as {:?}", first->second));
        }
        value = Constant{by_name ? Constant::Key(constant.name) : Constant::Key(constant.id),
                         member.scalar(constant.type)};
        const std::uint64_t bits = member.bits(constant.type);
        if (bits != constant.default_bits) constants.changed.emplace(&constant, bits);
      }
    }
    if (!value) refuse_constant(member, stages);
    constants.values.push_back({member.key(), *std::move(value)});
  }
  return constants;
}

}  // namespace halyard::cli
