#include "driver_caches.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string_view>
#include <utility>

#include "process.hpp"

namespace halyard::bench {
namespace {

constexpr auto kCacheSwitches = std::to_array<std::pair<const char*, const char*>>(
    {{"__GL_SHADER_DISK_CACHE", "0"}, {"MESA_SHADER_CACHE_DISABLE", "true"}});
constexpr std::array<std::string_view, 3> kCacheFolders{"__GL_SHADER_DISK_CACHE_PATH",
                                                        "MESA_SHADER_CACHE_DIR", "XDG_CACHE_HOME"};

}  // namespace

void turn_off_driver_caches() {
  // NOLINTNEXTLINE(concurrency-mt-unsafe): there is one thread so far
  for (const auto& [name, value] : kCacheSwitches) setenv(name, value, 1);
}

std::vector<std::string> environment_with_caches_in(const std::filesystem::path& folder) {
  std::vector<std::string> environment;
  for (const std::string_view text : own_environment()) {
    const std::string_view name = text.substr(0, text.find('='));
    if (std::ranges::count(kCacheFolders, name) == 0 &&
        std::ranges::none_of(kCacheSwitches, [&](const auto& it) { return it.first == name; })) {
      environment.emplace_back(text);
    }
  }
  for (const std::string_view name : kCacheFolders) {
    environment.push_back(std::string(name) + "=" + folder.string());
  }
  return environment;
}

}  // namespace halyard::bench
