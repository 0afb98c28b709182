#include "runtime/command_builder.hpp"

#include <algorithm>

#include "runtime/buffer.hpp"
#include "runtime/device.hpp"
#include "runtime/internals.hpp"
#include "runtime/limit_rules.hpp"

namespace halyard::detail {
namespace {

Failure of_another_graph(std::string_view what) {
  return fail(ErrorCode::invalid_argument,
              {"the ", what, " belongs to another graph, or to this one before it was cleared"});
}

/// Filled in where it is returned: copying fields that were just written stalls the processor.
Result<Located> in_buffer(const BufferState& buffer, std::uint32_t resource, const Range& range) {
  Result<Located> at;
  at->range.resource = resource;
  at->range.offset = range.offset();
  at->range.size = range.size();
  at->name = buffer.name();
  return at;
}

}  // namespace

Result<> CommandBuilder::adopt(const std::shared_ptr<DeviceState>& device, const Name& name) {
  if (!graph.device) graph.device = device;
  if (graph.device == device) return {};
  return fail(ErrorCode::invalid_argument,
              {name, " belongs to another device than the rest of the graph"});
}

Result<> CommandBuilder::require(std::string_view capability) {
  if (graph.device) return check_has(graph.device->info, capability, "it");
  if (std::ranges::count(graph.needs, capability) == 0) graph.needs.push_back(capability);
  return {};
}

Result<Located> CommandBuilder::locate(const Range& range, Access access) {
  if (!range) return fail(ErrorCode::invalid_argument, {"the range is empty: it has no buffer"});
  if (const auto& buffer = Internals::buffer(range)) {
    HALYARD_TRY(adopt(buffer->device, buffer->name()));
    HALYARD_TRY(check_range(range, buffer->name()));
    return in_buffer(*buffer, graph.number_of(buffer), range);
  }
  if (Internals::graph(range) != graph.id) return of_another_graph("range");
  const std::uint32_t key = Internals::resource(range);
  Locals::Local& local = graph.locals[key];
  const Name name = graph.locals.name(Locals::kind_of(key), local);
  HALYARD_TRY(check_range(range, name));
  if (Locals::kind_of(key) == Locals::Kind::data && writes(access)) {
    return fail(ErrorCode::invalid_argument, {name, " is read-only, and this may write it"});
  }
  return Located{{local.resource, local.offset + range.offset(), range.size()}, name, &local};
}

Result<> CommandBuilder::align(const Located& at, std::uint32_t alignment, std::string_view why) {
  if (at.local == nullptr) return check_multiple(at.range.offset, alignment, at.name, why);
  at.local->alignment = std::max(at.local->alignment, alignment);
  return check_multiple(at.range.offset - at.local->offset, alignment, at.name, why);
}

void CommandBuilder::use(const Located& at, std::uint8_t usage, Access access, Touched part) {
  if (!runs_) return;
  if (at.local != nullptr) {
    at.local->usage |= usage;
    at.local->written |= writes(access);
  }
  if (at.range.resource == graph.data_resource) return;  // Nothing writes it.
  const std::uint64_t begin = at.range.offset + part.offset;
  add_use({at.range.resource, usage, access, begin, begin + part.size});
}

std::uint32_t CommandBuilder::list(const HalyardRange& range) {
  if (runs_) graph.work.ranges.push_back(range);
  return plan::count(graph.work.ranges) - 1;
}

std::uint32_t CommandBuilder::use_and_list(const Located& at, std::uint8_t usage, Access access) {
  use(at, usage, access, {0, at.range.size});
  return list(at.range);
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
  const Locals::Local& local = graph.locals[key];
  auto viewed = check_view(view, graph.work.graphics.textures[local.texture].shape,
                           TextureUsage::sampled | TextureUsage::target | TextureUsage::storage,
                           graph.locals.name(Locals::kind_of(key), local));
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

  const std::uint32_t layers = plan::layers_of(used.shape);
  const std::uint32_t together = part.layers == layers ? part.mips : 1;
  for (std::uint32_t mip = 0; mip < part.mips; mip += together) {
    const std::uint64_t begin = (std::uint64_t{part.first_mip + mip} * layers) + part.first_layer;
    const plan::Use run{used.resource, usage, access, begin,
                        begin + (std::uint64_t{together} * part.layers)};
    if (graph.pass) HALYARD_TRY(check_not_a_target(run));
    add_use(run);
  }
  return {};
}

Result<> CommandBuilder::check_not_a_target(const plan::Use& use) const {
  for (const plan::Use& target : plan::slice(graph.work.uses, graph.pass.target_uses)) {
    if (!plan::conflict(use, target)) continue;
    return fail(ErrorCode::overlap,
                {"the same mip and layer of ", graph.memory_names()[use.resource],
                 " is a target of ", graph.pass.name()});
  }
  return {};
}

void CommandBuilder::add_use(const plan::Use& use) {
  std::vector<plan::Use>& uses = graph.work.uses;
  // Draws that walk along a buffer repeat nothing, and looking each up would only miss the cache.
  const auto walks_on = [&](const plan::Use& last) {
    return !writes(use.access) && use.resource == last.resource && use.begin >= last.end;
  };
  if (graph.pass && (uses.empty() || !walks_on(uses.back()))) {
    const std::uint64_t hash = plan::mix(use.usage, {use.resource, use.begin, use.end});
    const auto equals = [&](std::uint32_t known) { return uses[known] == use; };
    if (graph.pass.known_uses.intern(hash, plan::count(uses), equals) < uses.size()) return;
  }
  uses.push_back(use);
}

Result<> CommandBuilder::finish() {
  if (!runs_) return {};
  plan::Work& work = graph.work;
  plan::Command& added = work.commands.emplace_back(command);
  added.ranges.count = plan::count(work.ranges) - command.ranges.first;
  added.push.count = plan::count(work.push) - command.push.first;
  if (graph.pass) {
    work.commands[graph.pass.begin].touches_everything |=
        std::exchange(added.touches_everything, false);
  } else {
    added.uses.count = plan::count(work.uses) - command.uses.first;
  }
  return {};
}

}  // namespace halyard::detail
