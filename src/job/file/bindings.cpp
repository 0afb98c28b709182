#include <fmt/format.h>

#include <algorithm>

#include "halyard/names.hpp"
#include "job/file/parameters.hpp"
#include "job/file/reader.hpp"

namespace halyard::jobs {
namespace {

std::string describe_binding(const BindingInfo& binding) {
  const std::string numbers = fmt::format("set {}, binding {}", binding.set, binding.binding);
  return binding.names.empty() ? numbers : fmt::format("{:?} ({})", binding.names[0], numbers);
}

std::vector<BindingInfo> bindings_of(const Node& command, JobStages stages) {
  if (stages.size() == 1) return stages.front().entry->bindings;
  std::vector<const EntryPoint*> entries;
  for (const JobStage& stage : stages) entries.push_back(stage.entry);
  auto shared = shared_bindings(entries);
  if (!shared) command.fail(shared.error().message);
  return std::move(*shared);
}

JobSampler read_sampler(const Node& node) {
  JobSampler sampler{.filter = node.at("sampler").choice<Filter>(kNamesOf<Filter>)};
  if (const Node* address = node.find("address")) {
    sampler.address = address->choice<AddressMode>(kNamesOf<AddressMode>);
  }
  if (const Node* compare = node.find("compare")) {
    sampler.compare = compare->choice<Compare>(kNamesOf<Compare>);
  }
  return sampler;
}

}  // namespace

JobMemory JobReader::read_memory(const Node& node, const BindingInfo& binding) const {
  if (node.is_object() && (node.find("sampler") || node.find("texture"))) {
    node.fail(fmt::format("{} is a {}, and takes a range", describe_binding(binding),
                          to_string(binding.kind)));
  }
  if (node.is_object()) node.allow_keys({"buffer", "offset", "size", "view", "touched"});
  const JobRange range = node.is_object() ? read_range_keys(node) : read_range(node);
  if (binding.access != Access::none)
    check_dtype(node, range, binding.block, describe_binding(binding));
  const Node* touched = node.is_object() ? node.find("touched") : nullptr;
  if (!touched) return {.range = range, .touched_size = range.size};

  touched->allow_keys({"offset", "size"});
  const std::uint64_t offset = touched->at("offset").count(), size = touched->at("size").count();
  if (offset > range.size || size > range.size - offset) {
    touched->fail(fmt::format("{} bytes at offset {} reach outside the range, which has {} bytes",
                              size, offset, range.size));
  }
  return {.range = range, .touched_offset = offset, .touched_size = size};
}

JobImage JobReader::read_image(const Node& node, const BindingInfo& binding) {
  const auto refuse = [&](std::string_view expected) {
    node.fail_expecting(fmt::format("{} for the {} {}", expected, to_string(binding.kind),
                                    describe_binding(binding)));
  };
  const auto use_sampler = [&](const JobSampler& sampler) {
    const std::size_t index = std::ranges::find(job_.samplers, sampler) - job_.samplers.begin();
    if (index == job_.samplers.size()) job_.samplers.push_back(sampler);
    return index;
  };
  switch (binding.kind) {
    case BindingKind::sampler:
      if (!node.is_object()) refuse(R"({"sampler": "nearest" or "linear"})");
      node.allow_keys({"sampler", "address", "compare"});
      return {.sampler = use_sampler(read_sampler(node))};
    case BindingKind::combined_texture:
      if (node.is_string()) return {use_texture(node, TextureUsage::sampled), use_sampler({})};
      if (!node.is_object()) refuse(R"(a texture's name or {"texture", "sampler"})");
      node.allow_keys({"texture", "sampler", "address", "compare"});
      return {use_texture(node.at("texture"), TextureUsage::sampled),
              use_sampler(read_sampler(node))};
    default:
      if (!node.is_string()) refuse("a texture's name");
      const bool stores = binding.kind == BindingKind::storage_texture;
      return {use_texture(node, stores ? TextureUsage::storage : TextureUsage::sampled)};
  }
}

JobBinding JobReader::read_binding(const Node& node, const BindingInfo& binding) {
  if (is_buffer(binding.kind)) return read_memory(node, binding);
  if (binding.array_size == 0) return read_image(node, binding);
  const bool is_sized = binding.array_size != kUnsized;
  if (!node.is_list() || (is_sized && node.items().size() != binding.array_size)) {
    node.fail(fmt::format("{} is an array, and takes a list{}", describe_binding(binding),
                          is_sized ? fmt::format(" of {}", binding.array_size) : ""));
  }
  std::vector<JobImage> elements;
  for (const Node& item : node.items()) elements.push_back(read_image(item, binding));
  return elements;
}

std::vector<JobBinding> JobReader::read_bindings(const Node& command, JobStages stages) {
  const std::vector<BindingInfo> declared = bindings_of(command, stages);
  Parameters parameters{.noun = "binding", .shaders = stages.size()};
  for (const BindingInfo& each : declared) {
    parameters.items.push_back({each.names, describe_binding(each)});
  }
  const Node* bind = command.find("bind");
  const auto given = parameters.match(bind);
  count_arguments(command, given.size() * sizeof(JobBinding));
  std::vector<JobBinding> bindings(given.size());
  for (std::size_t index = 0; index < given.size(); ++index) {
    const Node* node = given[index];
    if (node && !node->is_null()) {
      bindings[index] = read_binding(*node, declared[index]);
    } else if (declared[index].access != Access::none) {
      const Node* container = bind ? bind : &command;
      (node ? node : container)
          ->fail(fmt::format(R"(the shader uses {}, but "bind" gives it nothing)",
                             parameters.items[index].description));
    }
  }
  return bindings;
}

}  // namespace halyard::jobs
