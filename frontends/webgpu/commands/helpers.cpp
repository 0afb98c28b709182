#include "commands/helpers.hpp"

#include <cmath>
#include <utility>

#include "objects/shader_module.hpp"

namespace halyard::webgpu {
namespace {

constexpr std::uint32_t kGroupSize = 64;

Kernel compile_helper(const Context& device, std::string_view entry) {
  constexpr std::pair<std::string_view, std::string_view> kFile =
#include "helpers.inc"
      ;
  const compiler::PackDesc desc = pack_desc_for(
      device, {kFile.first, std::string(kFile.second), {{.name = std::string(entry)}}});
  return must(device.native.create_kernel(
      {.bundle = must(Bundle::from_bytes(must(compiler::pack(desc)).bytes))}));
}

}  // namespace

const Kernel& Helpers::kernel_for(std::string_view entry) {
  Kernel& kernel = kernels_[entry];
  if (!kernel) kernel = compile_helper(device_, entry);
  return kernel;
}

void Helpers::scatter(Graph& graph, std::span<const std::uint32_t> pairs, const Range& to) {
  const auto count = static_cast<std::uint32_t>(pairs.size() / 2);
  const std::array<std::uint32_t, 4> arguments{0, count};
  graph.dispatch(kernel_for("scatter"), {.label = "WriteBuffer",
                                         .groups = {(count + kGroupSize - 1) / kGroupSize},
                                         .bind = {graph.data(bytes_of(pairs)), to},
                                         .push = bytes_of(arguments)});
}

Range Helpers::run(Graph& graph, const Call& call) {
  constexpr std::uint32_t kRowOfGroups = 32768;
  const std::uint64_t size = std::uint64_t{call.count} * call.item_size;
  const auto skipped =
      static_cast<std::uint32_t>(call.offset % device_.caps.limits.minStorageBufferOffsetAlignment);
  const std::array arguments{skipped / 4, call.count, call.a, call.b};
  const std::uint32_t groups = (call.count + kGroupSize - 1) / kGroupSize;
  Range result = graph.transient(call.entry, size, {.uninitialized = true});
  graph.dispatch(
      kernel_for(call.entry),
      {.groups = {std::min(groups, kRowOfGroups), (groups + kRowOfGroups - 1) / kRowOfGroups},
       .bind = {call.source.slice(call.offset - skipped, skipped + size), result},
       .push = bytes_of(arguments)});
  return result;
}

Range Helpers::checked_dispatch(Graph& graph, const Buffer& buffer, std::uint64_t offset) {
  return run(graph, {"check_dispatch", buffer.native, offset, 1, cmd::DispatchIndirect::kRecordSize,
                     device_.caps.limits.maxComputeWorkgroupsPerDimension, 0});
}

Range Helpers::checked_draws(Graph& graph, const Buffer& buffer, const cmd::DrawIndirect& draws,
                             std::uint32_t indices) {
  const bool any_instance = device_.caps.features.has(WGPUFeatureName_IndirectFirstInstance);
  if (any_instance && draws.is_indexed == 0) return buffer.native.slice(draws.offset, draws.size());
  return run(graph, {"check_draws", buffer.native, draws.offset, draws.records, draws.record_size(),
                     indices, (draws.record_size() / 4) | (any_instance ? 8U : 0U)});
}

Range Helpers::in_nanoseconds(Graph& graph, const QuerySet& set, std::uint32_t first,
                              std::uint32_t count) {
  const auto tick = static_cast<std::uint64_t>(std::ldexp(device_.caps.info.timestamp_ns, 32));
  return run(graph, {"scale_timestamps", set.native, first * QuerySet::kResultSize, count,
                     QuerySet::kResultSize, static_cast<std::uint32_t>(tick >> 32),
                     static_cast<std::uint32_t>(tick)});
}

}  // namespace halyard::webgpu
