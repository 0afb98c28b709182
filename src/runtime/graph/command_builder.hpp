#pragma once

#include <algorithm>

#include "runtime/graph/graph.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/resources/buffer.hpp"
#include "runtime/rules/range_rules.hpp"

namespace halyard::detail {

/// A valid Range, in the numbers of the graph.
struct Located {
  HalyardRange range{};
  Name name;
  GraphResources::Local* local = nullptr;  ///< Null for a fixed buffer.
  bool open_ended = false;

  /// For a use that takes in all that a resizable slot is given.
  HalyardRange to_its_end() const {
    return {range.resource, range.offset, range.size | (open_ended ? plan::kOpenEnded : 0)};
  }
};

/// Filled in where it is returned: copying fields that were just written stalls the processor.
inline Result<Located> in_buffer(const BufferState& buffer, std::uint32_t resource,
                                 const Range& range) {
  Result<Located> at;
  at->range.resource = resource;
  at->range.offset = range.offset();
  at->range.size = range.size();
  at->name = buffer.name();
  return at;
}

[[gnu::cold]] Failure of_another_graph(std::string_view what);

/// Gathers one command's ranges and uses at the end of the Work.
class CommandBuilder final : public ImageHolder {
 public:
  /// A command that `runs` nothing is checked like any other, and then left out.
  CommandBuilder(GraphState& of, std::uint32_t kind, bool runs = true)
      : graph(of), command(graph.work.commands.emplace_back()), runs_(runs) {
    command.kind = kind;
    command.number = graph.calls - 1;
    command.ranges.first = plan::count(graph.work.ranges);
    command.uses.first = plan::count(graph.work.uses);
  }

  bool runs() const { return runs_; }
  bool is_running_draw() const { return runs_ && graph.pass; }
  /// For one that turns out to do nothing, before it has used or listed anything.
  void leave_out() { runs_ = false; }
  Result<> adopt(const std::shared_ptr<DeviceState>& device, const Name& name) {
    return graph.device == device ? Result<>() : adopt_first(device, name);
  }
  /// Checked now if the graph has a device, and otherwise when it gets one.
  Result<> require(std::string_view capability);

  Result<Located> locate(const Range& range, Access access);
  /// The range starts at a multiple of `alignment`, wherever a slot may put it.
  static Result<> align(const Located& at, std::uint32_t alignment, std::string_view why);
  void use(const Located& at, std::uint8_t usage, Access access, Touched part);
  /// Returns the range's number.
  std::uint32_t list(const HalyardRange& range);
  std::uint32_t use_and_list(const Located& at, std::uint8_t usage, Access access) {
    use(at, usage, access, {0, at.range.size});
    return list(at.range);
  }
  /// The same, for all that a resizable slot is given.
  std::uint32_t use_and_list_to_end(const Located& at, std::uint8_t usage, Access access) {
    use(at, usage, access, {0, at.range.size});
    return list(at.to_its_end());
  }

  Result<Viewed> hold(const TextureView& view) override;
  Result<> hold(const std::shared_ptr<SamplerState>& sampler) override;
  /// `part.usage` is `usual` in a copy. In a pass, it fails for what the pass is drawing to.
  Result<> use(std::uint32_t texture, const ViewKey& part, std::uint8_t usage, Access access);

  Result<> finish() {
    if (runs_ && graph.pass && !command.touches_everything) return {};
    return finish_any();
  }

  GraphState& graph;
  plan::Command& command;  ///< The last of the Work's.

 private:
  [[gnu::cold, gnu::noinline]] Result<> adopt_first(const std::shared_ptr<DeviceState>& device,
                                                    const Name& name);
  [[gnu::noinline]] Result<Located> check_and_locate(const Range& range, Access access);
  [[gnu::noinline]] Result<> finish_any();
  Result<> use_in_pass(plan::Use use, bool of_read_only_aspect);

  bool runs_;
};

// These run for every range of every command, and a call would cost as much as their work.

[[gnu::always_inline]] inline Result<Located> CommandBuilder::locate(const Range& range,
                                                                     Access access) {
  const BufferState* buffer = Internals::buffer(range).get();
  if (buffer != nullptr && is_sound(range)) {
    if (const std::uint32_t known = graph.find_buffer(buffer->id); known != plan::kNone) {
      return in_buffer(*buffer, known, range);
    }
  }
  return check_and_locate(range, access);
}

[[gnu::always_inline]] inline Result<> CommandBuilder::align(const Located& at,
                                                             std::uint32_t alignment,
                                                             std::string_view why) {
  std::uint64_t offset = at.range.offset;
  if (at.local != nullptr) {
    at.local->alignment = std::max(at.local->alignment, alignment);
    offset -= at.local->offset;
  }
  return at.range.size == 0 ? Result<>() : check_multiple(offset, alignment, at.name, why);
}

[[gnu::always_inline]] inline void CommandBuilder::use(const Located& at, std::uint8_t usage,
                                                       Access access, Touched part) {
  if (!runs_) return;
  if (at.local != nullptr) {
    at.local->usage |= usage;
    at.local->written |= writes(access);
  }
  if (at.range.resource == graph.data_resource) return;  // Nothing writes it.
  const std::uint64_t begin = at.range.offset + part.offset;
  if (!graph.pass) {
    graph.work.uses.emplace_back(at.range.resource, usage, access, begin, begin + part.size);
  } else if (writes(access)) {
    graph.pass.uses.add({at.range.resource, usage, access, begin, begin + part.size},
                        graph.work.uses);
  } else {
    graph.pass.uses.add_buffer_read(at.range.resource, usage, begin, begin + part.size);
  }
}

[[gnu::always_inline]] inline std::uint32_t CommandBuilder::list(const HalyardRange& range) {
  if (runs_) graph.work.ranges.emplace_back(range.resource, range.offset, range.size);
  return plan::count(graph.work.ranges) - 1;
}

}  // namespace halyard::detail
