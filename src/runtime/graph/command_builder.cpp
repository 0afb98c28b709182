#include "runtime/graph/command_builder.hpp"

#include <algorithm>

#include "halyard/capability.hpp"
#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/rules/limit_rules.hpp"

namespace halyard::detail {

Failure of_another_graph(std::string_view what) {
  return fail(ErrorCode::invalid_argument,
              {"the ", what, " belongs to another graph, or to this one before it was cleared"});
}

Result<> CommandBuilder::adopt_first(const std::shared_ptr<DeviceState>& device, const Name& name) {
  if (!graph.device) graph.device = device;
  if (graph.device == device) return {};
  return fail(ErrorCode::invalid_argument,
              {name, " belongs to another device than the rest of the graph", fork_hint()});
}

Result<> CommandBuilder::require(std::string_view capability) {
  if (graph.device) return check_has(graph.device->info, capability, "it");
  if (std::ranges::count(graph.needs, capability) == 0) graph.needs.push_back(capability);
  return {};
}

Result<Located> CommandBuilder::check_and_locate(const Range& range, Access access) {
  if (!range) return fail(ErrorCode::invalid_argument, {"the range is empty: it has no buffer"});
  if (const auto& buffer = Internals::buffer(range)) {
    HALYARD_TRY(adopt(buffer->device, buffer->name()));
    HALYARD_TRY(check_range(range, buffer->name()));
    return in_buffer(*buffer, graph.number_of(buffer), range);
  }
  if (Internals::graph(range) != graph.id) return of_another_graph("range");
  const std::uint32_t key = Internals::resource(range);
  GraphResources::Local& local = graph.locals[key];
  const Name name = graph.locals.name(GraphResources::kind_of(key), local);
  HALYARD_TRY(check_range(range, name));
  if (GraphResources::kind_of(key) == GraphResources::Kind::data && writes(access)) {
    return fail(ErrorCode::invalid_argument, {name, " is read-only, and this may write it"});
  }
  const bool open_ended = Internals::open_ended(range);
  if (open_ended && range.size() == 0) {
    return fail(ErrorCode::invalid_argument,
                {"the range has no bytes when resizable ", name, " has its least size"});
  }
  graph.work.has_open_ranges |= open_ended;
  return Located{
      {local.resource, local.offset + range.offset(), range.size()}, name, &local, open_ended};
}

Result<Viewed> CommandBuilder::hold(const TextureView& view) {
  if (!view) return fail(ErrorCode::invalid_argument, {"the view is empty: it has no texture"});
  if (const auto& texture = Internals::texture(view)) {
    HALYARD_TRY(adopt(texture->device, texture->name()));
    auto viewed = view_of_texture(view, *graph.device);
    if (viewed) viewed->texture = graph.number_of(texture);
    return viewed;
  }
  if (Internals::graph(view) != graph.id) return of_another_graph("view");
  const std::uint32_t key = Internals::local(view);
  const GraphResources::Local& local = graph.locals[key];
  auto viewed = check_view(view, graph.work.graphics.textures[local.texture].shape,
                           TextureUsage::sampled | TextureUsage::target | TextureUsage::storage,
                           graph.locals.name(GraphResources::kind_of(key), local));
  if (viewed) viewed->texture = local.texture;
  return viewed;
}

Result<> CommandBuilder::hold(const std::shared_ptr<SamplerState>& sampler) {
  HALYARD_TRY(adopt(sampler->device, sampler->name()));
  graph.keep(sampler);
  return {};
}

Result<> CommandBuilder::use(std::uint32_t texture, const ViewKey& part, std::uint8_t usage,
                             Access access) {
  if (!runs_) return {};
  plan::Texture& used = graph.work.graphics.textures[texture];
  used.usage = used.usage | part.usage;
  if (const std::uint32_t key = graph.local_of(texture); key != plan::kNone) {
    graph.locals[key].usage |= usage;
    graph.locals[key].written |= part.usage != TextureUsage::sampled;
  }

  Result<> allowed;
  for_each_run(used.shape, part, [&](std::uint64_t begin, std::uint64_t end) {
    const plan::Use run{used.resource, usage, access, begin, end};
    if (!graph.pass) return graph.work.uses.push_back(run);
    const auto [shared, aspect] = graph.pass.half_written;
    if (allowed) allowed = use_in_pass(run, texture == shared && part.aspect == aspect);
  });
  return allowed;
}

Result<> CommandBuilder::use_in_pass(plan::Use use, bool of_read_only_aspect) {
  for (const plan::Use target : plan::slice(graph.work.uses, graph.pass.target_uses)) {
    if (!plan::conflict(use, target)) continue;
    if (of_read_only_aspect) {
      // The target's use covers its own layers, whose aspects the backend keeps apart.
      graph.work.graphics.attachments.back().sampled_aspect =
          std::to_underlying(graph.pass.half_written.read_only);
      plan::Use before = use;
      before.end = target.begin;
      use.begin = target.end;
      for (const plan::Use& rest : {before, use}) {
        if (rest.begin < rest.end) graph.pass.uses.add(rest, graph.work.uses);
      }
      return require(capability::read_only_aspect);
    }
    return fail(ErrorCode::overlap,
                {"the same mip and layer of ", graph.memory_names()[use.resource],
                 " is a target of ", graph.pass.name()});
  }
  graph.pass.uses.add(use, graph.work.uses);
  return {};
}

Result<> CommandBuilder::finish_any() {
  plan::Work& work = graph.work;
  if (!runs_) {
    work.commands.pop_back();
    return {};
  }
  if (command.kernel == plan::kNone)
    command.ranges.count = plan::count(work.ranges) - command.ranges.first;
  if (!graph.pass) command.uses.count = plan::count(work.uses) - command.uses.first;
  if (command.touches_everything) {
    graph.touches_everything = true;
    if (graph.pass) {
      work.commands[graph.pass.begin].touches_everything = true;
      command.touches_everything = false;
    }
  }
  return {};
}

}  // namespace halyard::detail
