#include "runtime/api/shader_clock.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <thread>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/timing/profiler.hpp"

namespace halyard::detail {
namespace {

/// A reading of the shader clock, and the stamps on either side of it.
struct Bracket {
  std::uint64_t ticks = 0;
  Zone zone;
};

class ClockProbe {
 public:
  Result<> set_up(const Device& device) {
    device_ = device;
    const HalyardProfilingInfo& backend = Internals::state(device)->profiling;
    if (backend.clock_probe == nullptr) {
      return fail(ErrorCode::unsupported,
                  {"the backend has no kernel that reads the shader clock"});
    }
    const Bytes code(static_cast<const std::byte*>(backend.clock_probe), backend.clock_probe_size);
    const auto kernel = device_.create_kernel(
        {.label = "clock probe",
         .raw = EntryPoint{
             .push_size = sizeof(std::uint64_t),
             .variants = {{.format = device.info().shader_formats.front(), .code = code}}}});
    HALYARD_TRY(kernel);
    auto buffer =
        device_.create_buffer({.size = 2 * sizeof(plan::Stripe), .intent = Intent::read_back});
    HALYARD_TRY(buffer);
    buffer_ = std::move(*buffer);
    const std::uint64_t address = Internals::state(buffer_)->memory.address;
    offset_ = plan::align_up(address, sizeof(plan::Stripe)) - address;
    const std::uint64_t stripe = address + offset_;
    graph_.dispatch(*kernel, {.push = bytes_of(stripe), .touches = {{buffer_}}});
    auto profiler = device_.create_profiler({.mode = ProfileMode::isolated, .host_zones = false});
    HALYARD_TRY(profiler);
    profiler_ = std::move(*profiler);
    return {};
  }

  /// The tightest of a few.
  Result<Bracket> read() {
    Bracket best{.zone = {.end = INT64_MAX}};
    for (int round = 0; round < 4; ++round) {
      HALYARD_TRY(device_.submit(graph_, {}, {.profiler = profiler_}));
      const auto mapping = buffer_.map({.offset = offset_});
      HALYARD_TRY(mapping);
      std::uint64_t inverted = 0;
      std::memcpy(&inverted, mapping->bytes().data(), sizeof(inverted));
      std::ranges::fill(mapping->bytes(), std::byte{0});
      const auto profile = profiler_.collect();
      HALYARD_TRY(profile);
      if (!profile->zones.empty() && profile->zones[0].duration() < best.zone.duration()) {
        best = {~inverted, profile->zones[0]};
      }
    }
    return best;
  }

  /// Whether the reading, taken as a stamp, lies between the other two.
  bool fits_between_stamps(const Bracket& bracket) const {
    constexpr std::int64_t kSlack = 20'000;  // For a coarse clock, and for calibration's error.
    const std::int64_t time =
        Internals::state(profiler_)->clock().at(bracket.zone.start).time_of(bracket.ticks);
    return time >= bracket.zone.start - kSlack && time - kSlack <= bracket.zone.end;
  }

 private:
  Device device_;
  Buffer buffer_;
  std::uint64_t offset_ = 0;
  Graph graph_;
  Profiler profiler_;
};

}  // namespace

Result<ShaderClock> calibrate_shader_clock(const Device& device) {
  for (const std::string_view needed :
       {capability::shader_clock, capability::int64, capability::buffer_address}) {
    HALYARD_TRY(check_has(device.info(), needed, "it"));
  }
  ClockProbe probe;
  HALYARD_TRY(probe.set_up(device));
  const auto first = probe.read();
  HALYARD_TRY(first);
  if (first->ticks != 0 && probe.fits_between_stamps(*first)) return ShaderClock{};

  std::this_thread::sleep_for(std::chrono::milliseconds(25));
  const auto second = probe.read();
  HALYARD_TRY(second);
  const TickClock own{.bits = std::max(first->ticks, second->ticks) > UINT32_MAX ? 64U : 32U,
                      .ticks = first->ticks};
  const std::int64_t ticks = own.ticks_until(second->ticks);
  if (ticks <= 0) return fail(ErrorCode::unsupported, {"the device's shader clock does not run"});
  const auto middle = [](const Zone& zone) { return zone.start + (zone.duration() / 2); };
  const auto elapsed = static_cast<double>(middle(second->zone) - middle(first->zone));
  const std::int64_t doubt = std::midpoint(first->zone.duration(), second->zone.duration());
  return ShaderClock{.is_the_same = false,
                     .tick_ns = elapsed / static_cast<double>(ticks),
                     .seems_narrow = own.bits == 32,
                     .error = static_cast<double>(doubt) / elapsed};
}

}  // namespace halyard::detail
