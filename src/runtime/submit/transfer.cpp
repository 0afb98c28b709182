#include "runtime/submit/transfer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/timing/timed_work.hpp"

namespace halyard::detail {
namespace {

/// A read keeps this many chunks under way, so that the device fills some while the host empties
/// another.
constexpr std::uint64_t kReadChunks = 4;
constexpr std::uint64_t kSmallestReadBack = std::uint64_t{64} << 10;

HalyardResource at(const BufferState& buffer, std::uint64_t offset) {
  return {buffer.memory.buffer.get(), offset};
}

/// Submits one copy between two places, or one fill of a place with zeros.
Result<HalyardPoint> run_transfer(Workspace& workspace, std::span<const HalyardResource> places,
                                  const BufferState& buffer, const plan::Extent& extent,
                                  Access access, const SubmitDesc& desc) {
  const std::uint64_t size = extent.end - extent.begin;
  const std::array<HalyardRange, 2> ranges{{{0, 0, size}, {1, 0, size}}};
  HalyardCommand command{.kind = places.size() == 2 ? HALYARD_COMMAND_COPY : HALYARD_COMMAND_FILL,
                         .kernel = plan::kNone,
                         .ranges = {0, static_cast<std::uint32_t>(places.size())}};
  const HalyardLevel level{.commands = {0, 1}, .before = HALYARD_USAGE_TRANSFER};
  Timing timing;
  if (const auto& profiler = Internals::state(desc.profiler)) {
    timing = time_transfer(profiler, join({Name{writes(access) ? "upload" : "read", buffer.label}}),
                           command);
  }

  const auto footprint = workspace.begin(1);
  HALYARD_TRY(footprint);
  (*footprint)->add(extent, access);
  return workspace.run({.struct_size = sizeof(HalyardPlan),
                        .commands = abi::array_of(std::span(&command, 1)),
                        .levels = abi::array_of(std::span(&level, 1)),
                        .ranges = abi::array_of(std::span(ranges).first(places.size())),
                        .resources = abi::array_of(places),
                        .timed = timing.profiler != nullptr},
                       timing);
}

/// Refuses a transfer whole, before its first chunk, if the host has mapped any of it.
Result<> check_unmapped(Workspace& workspace, const BufferState& buffer, const plan::Extent& extent,
                        Access access) {
  if (buffer.intent == Intent::device) return {};
  const auto footprint = workspace.begin(1);
  HALYARD_TRY(footprint);
  (*footprint)->add(extent, access);
  return buffer.device->queues.check_unclaimed(**footprint);
}

/// A new buffer has no users, so on the transfer queue it need not wait for running kernels. But a
/// small one is most likely for the next frame, which should not wait for weights to load.
Result<Queue> queue_for_new(const BufferState& buffer) {
  constexpr std::uint64_t kSmall = std::uint64_t{1} << 20;
  if (buffer.memory.size > kSmall) return Queue::transfer;
  Queues& queues = buffer.device->queues;
  const auto idle = queues.poll(queues.last_submitted(HALYARD_QUEUE_TRANSFER));
  HALYARD_TRY(idle);
  return *idle ? Queue::transfer : Queue::main;
}

Result<> initialise(WorkspacePool& workspaces, const BufferState& buffer, const BufferDesc& desc) {
  const std::uint64_t zeros = desc.uninitialized ? 0 : buffer.memory.size - desc.data.size();
  if (desc.intent != Intent::device) {
    std::fill_n(std::ranges::copy(desc.data, buffer.memory.mapped).out, zeros, std::byte{0});
    return {};
  }
  const auto queue = queue_for_new(buffer);
  HALYARD_TRY(queue);
  if (!desc.data.empty()) HALYARD_TRY(upload(workspaces, buffer, 0, desc.data, {*queue}));
  if (zeros > 0) HALYARD_TRY(clear(workspaces, buffer, desc.data.size(), zeros, {*queue}));
  return {};
}

}  // namespace

Result<> read(WorkspacePool& workspaces, const BufferState& from, std::uint64_t offset,
              std::span<std::byte> bytes, const SubmitDesc& desc) {
  DeviceState& device = *from.device;
  const auto lease = workspaces.take(desc.queue);
  HALYARD_TRY(lease);
  Workspace& workspace = **lease;
  HALYARD_TRY(check_unmapped(workspace, from, from.extent(offset, bytes.size()), Access::read));

  Allocation& staging = workspace.read_back;
  const std::uint64_t wanted = std::min(
      std::bit_ceil(std::max<std::uint64_t>(bytes.size(), kSmallestReadBack)), device.staging_size);
  if (staging.size < wanted) {
    staging = {};
    auto grown = device.allocate("read-back staging", wanted, Intent::read_back);
    HALYARD_TRY(grown);
    staging = std::move(*grown);
  }

  const std::uint64_t ways = std::min(kReadChunks, device.staging_size);
  const std::uint64_t chunk = std::min(device.staging_size / ways, staging.size);
  const std::uint64_t chunks = (bytes.size() + chunk - 1) / chunk;
  const auto size_of = [&](std::uint64_t i) { return std::min(chunk, bytes.size() - (i * chunk)); };
  std::array<HalyardPoint, kReadChunks> copied{};
  for (std::uint64_t asked = 0, taken = 0; taken < chunks; ++taken) {
    for (; asked < std::min(chunks, taken + ways); ++asked) {
      const std::uint64_t source = offset + (asked * chunk);
      const std::array places{at(from, source),
                              HalyardResource{staging.buffer.get(), asked % ways * chunk}};
      const auto point = run_transfer(workspace, places, from, from.extent(source, size_of(asked)),
                                      Access::read, desc);
      HALYARD_TRY(point);
      copied[asked % ways] = *point;
    }
    HALYARD_TRY(device.queues.wait(copied[taken % ways]));
    std::memcpy(&bytes[taken * chunk], staging.mapped + (taken % ways * chunk), size_of(taken));
  }
  return {};
}

Result<HalyardPoint> upload(WorkspacePool& workspaces, const BufferState& to, std::uint64_t offset,
                            Bytes bytes, const SubmitDesc& desc) {
  const auto lease = workspaces.take(desc.queue);
  HALYARD_TRY(lease);
  Workspace& workspace = **lease;
  HALYARD_TRY(check_unmapped(workspace, to, to.extent(offset, bytes.size()), Access::write));

  const std::uint64_t most =
      std::max<std::uint64_t>(to.device->staging_size / StagingRing::kDepth, 1);
  HalyardPoint last{};
  while (!bytes.empty()) {
    const Bytes chunk = bytes.first(std::min<std::uint64_t>(bytes.size(), most));
    const auto staged = workspace.ring.stage(chunk);
    HALYARD_TRY(staged);
    const auto point = run_transfer(workspace, std::array{*staged, at(to, offset)}, to,
                                    to.extent(offset, chunk.size()), Access::write, desc);
    HALYARD_TRY(point);
    workspace.ring.hold_until(*point);
    last = *point;
    offset += chunk.size();
    bytes = bytes.subspan(chunk.size());
  }
  return last;
}

Result<HalyardPoint> clear(WorkspacePool& workspaces, const BufferState& buffer,
                           std::uint64_t offset, std::uint64_t size, const SubmitDesc& desc) {
  const auto lease = workspaces.take(desc.queue);
  HALYARD_TRY(lease);
  return run_transfer(**lease, std::array{at(buffer, offset)}, buffer, buffer.extent(offset, size),
                      Access::write, desc);
}

Result<std::shared_ptr<BufferState>> make_buffer(WorkspacePool& workspaces,
                                                 const std::shared_ptr<DeviceState>& device,
                                                 const BufferDesc& desc) {
  auto buffer = allocate_buffer(device, desc);
  HALYARD_TRY(buffer);
  const Result<> done = initialise(workspaces, **buffer, desc);
  if (!done) return fail({"initialising ", (*buffer)->name()}, done.error());
  return buffer;
}

}  // namespace halyard::detail
