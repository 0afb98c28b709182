#include "runtime/api/shader_clock.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>
#include <thread>

#include "runtime/device/device.hpp"
#include "runtime/handles/internals.hpp"
#include "runtime/rules/limit_rules.hpp"
#include "runtime/timing/profiler.hpp"

namespace halyard::detail {
namespace {

/// Notes its start in a stripe, as a timed variant does, and nothing else.
// clang-format off
constexpr auto kClockProbe = std::to_array<std::uint32_t>({
    0x7230203, 0x10300, 0, 17, 0,
    0x20011, 1,                              // OpCapability Shader
    0x20011, 11,                             // OpCapability Int64
    0x20011, 0x13bf,                         // OpCapability ShaderClockKHR
    0x20011, 0x14e3,                         // OpCapability PhysicalStorageBufferAddresses
    // OpExtension "SPV_KHR_shader_clock"
    0x7000a, 0x5f565053, 0x5f52484b, 0x64616873, 0x635f7265, 0x6b636f6c, 0,
    // OpExtension "SPV_KHR_physical_storage_buffer"
    0x9000a, 0x5f565053, 0x5f52484b, 0x73796870, 0x6c616369, 0x6f74735f, 0x65676172,
    0x6675625f, 0x726566,
    0x3000e, 0x14e4, 1,                      // OpMemoryModel PhysicalStorageBuffer64 GLSL450
    0x5000f, 5, 1, 0x6e69616d, 0,            // OpEntryPoint GLCompute %1 "main"
    0x60010, 1, 17, 1, 1, 1,                 // OpExecutionMode %1 LocalSize 1 1 1
    0x30047, 2, 2,                           // OpDecorate %2 Block
    0x50048, 2, 0, 35, 0,                    // OpMemberDecorate %2 0 Offset 0
    0x20013, 3,                              // %3 = OpTypeVoid
    0x30021, 4, 3,                           // %4 = OpTypeFunction %3
    0x40015, 5, 32, 0,                       // %5 = OpTypeInt 32 0
    0x40015, 6, 64, 0,                       // %6 = OpTypeInt 64 0
    0x3001e, 2, 6,                           // %2 = OpTypeStruct %6
    0x40020, 7, 9, 2,                        // %7 = OpTypePointer PushConstant %2
    0x40020, 8, 0x14e5, 6,                   // %8 = OpTypePointer PhysicalStorageBuffer %6
    0x4003b, 7, 9, 9,                        // %9 = OpVariable %7 PushConstant
    0x4002b, 5, 10, 1,                       // %10 = OpConstant %5 1
    0x50036, 3, 1, 0, 4,                     // %1 = OpFunction %3 None %4
    0x200f8, 11,                             // %11 = OpLabel
    0x4003d, 2, 12, 9,                       // %12 = OpLoad %2 %9
    0x50051, 6, 13, 12, 0,                   // %13 = OpCompositeExtract %6 %12 0
    0x40078, 8, 14, 13,                      // %14 = OpConvertUToPtr %8 %13
    0x413c0, 6, 15, 10,                      // %15 = OpReadClockKHR %6 %10
    0x400c8, 6, 16, 15,                      // %16 = OpNot %6 %15
    0x5003e, 14, 16, 2, 8,                   // OpStore %14 %16 Aligned 8
    0x100fd,                                 // OpReturn
    0x10038,                                 // OpFunctionEnd
});
// clang-format on

/// A reading of the shader clock, and the stamps on either side of it.
struct Bracket {
  std::uint64_t ticks = 0;
  Zone zone;
};

class ClockProbe {
 public:
  Result<> set_up(const std::shared_ptr<DeviceState>& device) {
    device_ = Internals::wrap<Device>(device);
    const auto kernel = device_.create_kernel(
        {.label = "clock probe",
         .raw = EntryPoint{.push_size = sizeof(std::uint64_t),
                           .variants = {{.format = "spirv", .code = bytes_of(kClockProbe)}}}});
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

Result<ShaderClock> calibrate_shader_clock(const std::shared_ptr<DeviceState>& device) {
  for (const std::string_view needed :
       {capability::shader_clock, capability::int64, capability::buffer_address}) {
    HALYARD_TRY(check_has(device->info, needed, "it"));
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
