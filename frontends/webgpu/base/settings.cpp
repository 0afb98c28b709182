#include "base/settings.hpp"

#include <dlfcn.h>

#include <cstdlib>
#include <ranges>

#include "base/errors.hpp"

namespace halyard::webgpu {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets one
  return value != nullptr ? value : "";
}

bool is_on(const char* name) {
  const std::string_view value = variable(name);
  require(value.empty() || value == "0" || value == "1", "{} is '{}', and must be 0 or 1", name,
          value);
  return value == "1";
}

Replay replay_setting() {
  const std::string_view value = variable("HALYARD_REPLAY");
  if (value.empty() || value == "auto") return Replay::automatic;
  if (value == "always") return Replay::always;
  require(value == "never", "HALYARD_REPLAY is '{}', and must be auto, always or never", value);
  return Replay::never;
}

bool is_for_wgpu() {
  const std::string_view value = variable("HALYARD_RULES");
  // wgpu-native comes next if this library has been preloaded in front of it.
  if (value.empty()) return dlsym(RTLD_NEXT, "wgpuDevicePoll") != nullptr;
  require(value == "wgpu" || value == "standard",
          "HALYARD_RULES is '{}', and must be standard or wgpu", value);
  return value == "wgpu";
}

Settings checked_settings() {
  const std::string_view cache = variable("HALYARD_CACHE");
  const std::string_view trace = variable("HALYARD_TRACE");
  Settings settings{.device = std::string(variable("HALYARD_DEVICE")),
                    // The program may change its working folder before the trace is written.
                    .trace = trace.empty() || trace == "0" ? "" : std::filesystem::absolute(trace),
                    .cache = cache == "0" ? CacheFolders{} : cache_folders(cache),
                    .replay = replay_setting(),
                    .counters = is_on("HALYARD_COUNTERS"),
                    .validate = is_on("HALYARD_VALIDATE"),
                    .as_wgpu = is_for_wgpu()};
  for (const auto name : variable("HALYARD_DISABLE") | std::views::split(',')) {
    std::erase(settings.disable.emplace_back(name.begin(), name.end()), ' ');
  }
  return settings;
}

}  // namespace

Settings read_settings() {
  try {
    return checked_settings();
  } catch (const Failure& failure) {
    return {.error = failure.message};
  }
}

}  // namespace halyard::webgpu
