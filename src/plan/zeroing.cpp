#include "plan/zeroing.hpp"

#include <algorithm>
#include <tuple>

#include "plan/seen_bytes.hpp"

namespace halyard::plan {
namespace {

std::uint64_t extent_of(const Work& work, std::uint32_t resource) {
  const Resource& it = work.resources[resource];
  return it.texture == kNone ? it.size : subresources_of(work.graphics.textures[it.texture].shape);
}

void append_zeroing(const Unwritten& part, std::uint32_t scope, Work& work) {
  Command& command = work.commands.emplace_back();
  command.number = kNone;
  command.label = work.labels.add("zero a transient");
  command.scope = scope;
  command.uses = {count(work.uses), 1};
  work.uses.push_back({part.resource, HALYARD_USAGE_TRANSFER, Access::write, part.begin, part.end});
  if (work.resources[part.resource].texture == kNone) {
    command.kind = HALYARD_COMMAND_FILL;
    command.ranges = {count(work.ranges), 1};
    work.ranges.push_back({part.resource, part.begin, part.end - part.begin});
  } else {
    command.kind = HALYARD_COMMAND_CLEAR_TEXTURE;
    command.detail = count(work.graphics.copies);
    work.graphics.copies.push_back({.from = {.resource = kNone}, .to = {part.resource}});
  }
}

}  // namespace

void find_unwritten(const Work& work, ZeroingScratch& scratch) {
  scratch.unwritten.clear();
  const auto starts_as_zero = [](const Resource& it) { return it.transient && !it.uninitialized; };
  if (std::ranges::none_of(work.resources, starts_as_zero)) return;
  scratch.transients.clear();
  for (const Resource& resource : work.resources) {
    scratch.transients.push_back({.settled = !starts_as_zero(resource)});
  }

  SeenBytes written(&scratch.nodes);
  const auto note = [&](const Use& use, std::uint32_t command, bool is_read) {
    auto& [first_use, settled] = scratch.transients[use.resource];
    const std::uint64_t extent = extent_of(work, use.resource);
    const bool is_whole = use.begin == 0 && use.end == extent;
    first_use = std::min(first_use, command);
    if (is_read || !is_whole) {
      written.add(use, [&](std::uint64_t begin, std::uint64_t end) {
        if (!is_read || settled) return;
        // Backends clear a texture only as a whole, so that has to come before all of its uses.
        settled = work.resources[use.resource].texture != kNone;
        scratch.unwritten.push_back(settled ? Unwritten{first_use, use.resource, 0, extent}
                                            : Unwritten{command, use.resource, begin, end});
      });
    }
    settled |= is_whole;
  };
  for (std::uint32_t index = 0; index < work.commands.size(); index = work.after(index)) {
    const Command& command = work.commands[index];
    for (const bool reading : {true, false}) {
      for (const Use& use : slice(work.uses, command.uses)) {
        if (scratch.transients[use.resource].settled) continue;
        if ((reads(use.access) || command.leaves_gaps) == reading) note(use, index, reading);
      }
    }
  }
  std::ranges::sort(scratch.unwritten, {}, [](const Unwritten& it) {
    return std::tuple(it.before, it.resource, it.begin);
  });
}

void add_zeroing(const Work& work, std::span<const Unwritten> parts, Work& out) {
  out = work;
  out.commands.clear();
  for (std::uint32_t index = 0; index < work.commands.size(); ++index) {
    for (; !parts.empty() && parts.front().before == index; parts = parts.subspan(1)) {
      append_zeroing(parts.front(), work.commands[index].scope, out);
    }
    out.commands.push_back(work.commands[index]);
  }
}

}  // namespace halyard::plan
