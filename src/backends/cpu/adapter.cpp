#include "backends/cpu/adapter.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "halyard/backend_array.hpp"
#include "halyard/backend_failure.hpp"
#include "halyard/backend_profiling.h"
#include "halyard/capability.hpp"
#include "halyard/version.h"
#include "os/machine.hpp"
#include "os/processor.hpp"

namespace halyard::cpu {
namespace {

constexpr std::array kFormats{os::kNativeFormat, "cpu-function"};
// NOLINTBEGIN(bugprone-suspicious-stringview-data-usage): literals
constexpr std::array kCapabilities{capability::buffer_address.data(), capability::host_code.data(),
                                   capability::indirect_dispatch.data(),
                                   capability::profiling.data(),
                                   capability::timestamp_queries.data()};
// NOLINTEND(bugprone-suspicious-stringview-data-usage)

constexpr HalyardProfilingInfo kTiming{.struct_size = sizeof(HalyardProfilingInfo),
                                       .timing = HALYARD_TIMING_SPANS,
                                       .tick_ns = 1,
                                       .tick_bits = {64, 64}};

struct Option {
  std::string_view key;
  std::uint64_t Settings::* value;
  std::uint64_t least;
  std::uint64_t most;
};

constexpr std::array kOptions{
    Option{"threads", &Settings::threads, 1, kMaxThreads},
    Option{"spin_us", &Settings::spin_us, 0, 1'000'000},
    Option{"waiter_helps", &Settings::waiter_helps, 0, 1},
    Option{"memory", &Settings::memory, 1 << 20, std::uint64_t{1} << 48},
};

const Option& option_named(const std::string& key) {
  const auto* const found = std::ranges::find(kOptions, key, &Option::key);
  if (found != kOptions.end()) return *found;
  std::string message = "there is no option cpu." + key + "; the options are:";
  for (const Option& option : kOptions) message.append(" cpu.").append(option.key);
  throw abi::Failure(HALYARD_UNAVAILABLE, message);
}

Settings settings_from(abi::Items<HalyardOption> options) {
  Settings settings{.threads = std::min(os::usable_cores(), kMaxThreads),
                    .memory = os::usable_memory()};
  for (const auto& [key, text] : options) {
    const Option& option = option_named(key);
    std::uint64_t& value = settings.*option.value;
    const char* end = text + std::string_view(text).size();
    const auto parsed = std::from_chars(text, end, value);
    if (parsed.ec != std::errc() || parsed.ptr != end || value < option.least ||
        value > option.most) {
      throw abi::Failure(HALYARD_UNAVAILABLE, std::string("the option cpu.") + key + " is \"" +
                                                  text + "\", not a whole number from " +
                                                  std::to_string(option.least) + " to " +
                                                  std::to_string(option.most));
    }
  }
  return settings;
}

}  // namespace

Adapter::Adapter(const HalyardInstanceDesc& desc)
    : settings_(settings_from(desc.options)),
      name_(os::processor_name()),
      vendor_(os::processor_vendor()),
      driver_("Halyard " HALYARD_VERSION_STRING ", " + std::to_string(settings_.threads) +
              (settings_.threads == 1 ? " worker" : " workers")) {
  // A kernel loops over its invocations itself, so the limits on those are only generous.
  constexpr std::uint32_t kMaxInvocations = 1 << 16;
  info_ = {.name = name_.empty() ? "CPU" : name_.c_str(),
           .vendor = vendor_.empty() ? "unknown" : vendor_.c_str(),
           .driver = driver_.c_str(),
           .kind = HALYARD_DEVICE_CPU,
           .robustness = HALYARD_ROBUSTNESS_NONE,
           .plan_parts = HALYARD_PLAN_DEPENDENCIES,
           .rebinds = HALYARD_USAGE_STORAGE | HALYARD_USAGE_UNIFORM | HALYARD_USAGE_INDIRECT |
                      HALYARD_USAGE_TRANSFER | std::uint32_t{HALYARD_REBINDS_PUSH},
           .unified_memory = 1,
           .memory_size = settings_.memory,
           .capabilities = abi::array_of(kCapabilities),
           .shader_formats = abi::array_of(kFormats),
           .max_buffer_size = settings_.memory,
           .max_storage_range = settings_.memory,
           .max_uniform_range = settings_.memory,
           .storage_alignment = 16,
           .uniform_alignment = 16,
           .max_storage_bindings = 1024,
           .max_uniform_bindings = 1024,
           .max_push_size = 4096,
           .max_groups = {INT32_MAX, UINT16_MAX, UINT16_MAX},  // Their product fits 64 bits.
           .max_group_size = {kMaxInvocations, kMaxInvocations, kMaxInvocations},
           .max_group_invocations = kMaxInvocations,
           .max_workgroup_memory = kMaxWorkgroupMemory,
           .profiling = &kTiming};
}

}  // namespace halyard::cpu
