#include <tracy/TracyC.h>

#include <algorithm>
#include <chrono>
#include <new>
#include <tracy/Tracy.hpp>
#include <utility>

#include "halyard/tracy.hpp"

// Every call is of the serial kind, which keeps its order whichever thread makes it.
namespace halyard {
namespace {

std::int64_t host_time() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Tracy's lengths have 16 bits, and a source location holds three strings.
std::string tracy_name(std::string_view text) { return printable(text.substr(0, 1024)); }

/// From the counter that Tracy's own integrations use. It wraps after 255, so that is never taken.
std::optional<std::uint8_t> take_context() {
  std::atomic<std::uint8_t>& counter = tracy::GetGpuCtxCounter();
  for (std::uint8_t next = counter; next < UINT8_MAX;) {
    if (counter.compare_exchange_weak(next, static_cast<std::uint8_t>(next + 1))) return next;
  }
  return std::nullopt;
}

/// Tracy reads its own clock during the call, so a delay would shift this lane against the others.
void synchronise(std::uint8_t context) {
  constexpr std::int64_t kPromptNanoseconds = 500;
  for (int attempt = 0; attempt < 4; ++attempt) {
    const std::int64_t now = host_time();
    ___tracy_emit_gpu_time_sync_serial({.gpuTime = now, .context = context});
    if (host_time() - now < kPromptNanoseconds) return;
  }
}

void emit(const Zone& zone, std::string_view label, std::uint8_t context) {
  constexpr std::string_view kSource = "halyard";
  const std::string_view kind = to_string(zone.kind), name = label.empty() ? kind : label;
  const std::uint64_t location = ___tracy_alloc_srcloc_name(
      0, kSource.data(), kSource.size(), kind.data(), kind.size(), name.data(), name.size(), 0);
  // A query is free again once it has its time, so two are enough.
  ___tracy_emit_gpu_zone_begin_alloc_serial({.srcloc = location, .queryId = 0, .context = context});
  ___tracy_emit_gpu_zone_end_serial({.queryId = 1, .context = context});
  ___tracy_emit_gpu_time_serial({.gpuTime = zone.start, .queryId = 0, .context = context});
  ___tracy_emit_gpu_time_serial({.gpuTime = zone.end, .queryId = 1, .context = context});
}

}  // namespace

void TracySink::open_lanes(std::span<const Lane> lanes) {
  contexts_.reserve(lanes.size());
  for (const Lane& lane : lanes.subspan(contexts_.size())) {
    const std::string name =
        tracy_name(desc_.device.empty() ? name_of(lane) : desc_.device + ": " + name_of(lane));
    const std::optional<std::uint8_t> context = contexts_.emplace_back(take_context());
    if (!context) continue;
    ___tracy_emit_gpu_new_context_serial(
        {.gpuTime = host_time(),
         .period = 1,
         .context = *context,
         .type = static_cast<std::uint8_t>(tracy::GpuContextType::Custom)});
    ___tracy_emit_gpu_context_name_serial(
        {.context = *context, .name = name.data(), .len = static_cast<std::uint16_t>(name.size())});
  }
}

void TracySink::plot(std::span<const WorkerStatistics> workers) {
  const auto growth = [&](std::uint64_t WorkerStatistics::* field) {
    std::uint64_t total = 0;
    for (const WorkerStatistics& worker : workers) total += worker.*field;
    // A reading taken while a worker changes state may be a little ahead of a later one.
    total = std::max(total, pool_.*field);
    return static_cast<double>(total - std::exchange(pool_.*field, total));
  };
  const double busy = growth(&WorkerStatistics::busy_nanoseconds);
  const double all = busy + growth(&WorkerStatistics::idle_nanoseconds);
  ___tracy_emit_plot("halyard pool: busy %", all > 0 ? 100 * busy / all : 0);
  ___tracy_emit_plot("halyard pool: groups", growth(&WorkerStatistics::groups));
  ___tracy_emit_plot("halyard pool: steals", growth(&WorkerStatistics::steals));
  ___tracy_emit_plot("halyard pool: wake-ups", growth(&WorkerStatistics::wake_ups));
}

Result<> TracySink::send(const Profile& profile, std::span<const WorkerStatistics> workers) try {
  if (desc_.on_demand && ___tracy_connected() == 0) return {};
  // A lane never goes back in time, which Tracy would take for its counter wrapping.
  Result<LaneLayout> layout = assign_lanes(profile, lanes_);
  if (!layout) return std::unexpected(layout.error());
  std::vector<std::string> labels(profile.labels.size());
  std::ranges::transform(profile.labels, labels.begin(), tracy_name);
  lanes_ = std::move(layout->lanes);
  open_lanes(lanes_);

  // Tracy's clock drifts from the host's, and lanes opened at different times would part.
  for (const std::optional<std::uint8_t> context : contexts_) {
    if (context && !profile.zones.empty()) synchronise(*context);
  }
  for (const auto& [index, lane] : layout->places) {
    const Zone& zone = profile.zones[index];
    if (const std::optional<std::uint8_t> context = contexts_[lane]) {
      emit(zone, labels[zone.label], *context);
    } else {
      ++dropped_;
    }
  }
  if (!workers.empty()) plot(workers);
  return {};
} catch (const std::bad_alloc&) {
  return std::unexpected(Error{ErrorCode::out_of_memory, "out of memory"});
}

}  // namespace halyard
