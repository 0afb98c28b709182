// Push constants and specialisation constants.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "halyard/push_constants.hpp"
#include "job/file/parameters.hpp"
#include "job/file/reader.hpp"
#include "job/input/spelling.hpp"

namespace halyard::jobs {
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
    for (const OverrideInfo& info : stage.entry->overrides) {
      if (std::ranges::count(keys, info.name) == 0) keys.push_back(info.name);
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

JobReader::Constants JobReader::read_constants(const Node& command, std::span<JobStage> stages) {
  Constants constants;
  std::map<const void*, std::string_view> given;
  const auto read = [&](const Node& member) {
    std::optional<Constant> value;
    const auto take = [&](const auto& declared, Constant::Key by_id) {
      if (const auto [first, is_new] = given.emplace(&declared, member.key()); !is_new) {
        member.fail(fmt::format("this is the same constant as {:?}", first->second));
      }
      value =
          Constant{member.key() == declared.name ? Constant::Key(declared.name) : std::move(by_id),
                   member.scalar(declared.type)};
    };
    for (const JobStage& stage : stages) {
      for (const ConstantInfo& constant : stage.entry->constants) {
        const bool by_name = !constant.name.empty() && member.key() == constant.name;
        if (!by_name && member.key() != std::to_string(constant.id)) continue;
        take(constant, constant.id);
        const std::uint64_t bits = member.bits(constant.type);
        if (bits != constant.default_bits) constants.changed.emplace(&constant, bits);
      }
      for (const OverrideInfo& info : stage.entry->overrides) {
        if (!answers_to(info, member.key())) continue;
        if (!job_.shaders[stage.shader].bytes)
          member.fail(
              "this override was fixed when the bundle was packed; list the WGSL source instead");
        take(info, std::uint32_t{info.id.value_or(0)});
      }
    }
    if (!value) refuse_constant(member, stages);
    constants.values.push_back(constant_for(member.key(), *std::move(value)));
  };
  if (const Node* node = command.find("constants")) {
    for (const Node& member : node->members()) read(member);
  }
  for (JobStage& stage : stages) set_overrides(command, constants.values, stage);
  return constants;
}

void JobReader::set_overrides(const Node& command, std::span<const JobConstant> constants,
                              JobStage& stage) {
  if (stage.entry->overrides.empty()) return;
  OverrideKey key{stage.shader, stage.entry, {}};
  for (const JobConstant& it : constants)
    std::get<2>(key).emplace(it.key, std::bit_cast<std::uint64_t>(it.number));
  const auto [known, is_new] = overridden_.try_emplace(std::move(key));
  try {
    if (is_new) known->second = with_overrides(job_, stage, constants);
  } catch (const Failure& failure) {
    throw failure.at(command.place());
  }
  stage = known->second;
  for (const OverrideInfo& info : stage.entry->overrides) {
    if (info.missing)
      command.fail(fmt::format(
          R"(the override {:?} has no default, so "constants" needs a value for it)", info.name));
  }
}

JobConstant constant_for(std::string key, Constant constant) {
  const Scalar& value = constant.value;
  const auto as_float = value.to_bits(ScalarType::float64);
  const double number = as_float
                            ? std::bit_cast<double>(*as_float)
                            : static_cast<double>(value.to_bits(ScalarType::boolean).value_or(0));
  return {std::move(key), std::move(constant), number};
}

}  // namespace halyard::jobs
