#include <fmt/format.h>

#include "job/file/reader.hpp"

namespace halyard::jobs {
namespace {

Groups read_groups(const Node& node) {
  std::vector<std::uint32_t> counts;
  for (const Node& count : node.items()) counts.push_back(count.count32());
  if (counts.empty() || counts.size() > 3) {
    node.fail(fmt::format("expected one to three counts, found {}", counts.size()));
  }
  counts.resize(3, 1);
  return {counts[0], counts[1], counts[2]};
}

}  // namespace

std::size_t JobReader::read_kernel(const Node& command, JobStage& stage) {
  const Node* size = command.find("subgroup_size");
  const std::uint32_t subgroup_size = size ? size->count32() : 0;
  Constants constants = read_constants(command, {&stage, 1});
  const auto [found, is_new] = kernels_.try_emplace(
      KernelKey{stage.entry, std::move(constants.changed), subgroup_size}, job_.kernels.size());
  if (is_new) {
    job_.kernels.push_back({command.place(), stage, std::move(constants.values), subgroup_size});
  }
  job_.shaders[stage.shader].kernels.insert(found->second);
  return found->second;
}

JobDispatch JobReader::read_dispatch(const Node& command) {
  command.allow_keys({"dispatch", "label", "entry", "groups", "indirect", "bind", "push",
                      "constants", "subgroup_size"});
  JobStage stage =
      read_stage(command, command.at("dispatch"), command.find("entry"), Stage::compute);
  JobDispatch dispatch{.kernel = read_kernel(command, stage)};

  const Node* groups = command.find("groups");
  const Node* indirect = command.find("indirect");
  if (groups && indirect) command.fail(R"(a dispatch takes "groups" or "indirect", not both)");
  if (groups) {
    dispatch.groups = read_groups(*groups);
  } else if (indirect) {
    dispatch.indirect = read_indirect(*indirect);
  } else {
    command.fail(R"(a dispatch needs "groups" or "indirect")");
  }
  dispatch.bind = read_bindings(command, {&stage, 1});
  dispatch.push = read_push(command, {&stage, 1});
  return dispatch;
}

}  // namespace halyard::jobs
