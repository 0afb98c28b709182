#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "halyard/backend.h"
#include "halyard/device.hpp"

namespace halyard::detail {

inline constexpr std::string_view kPluginPattern = "libhalyard_backend_NAME.so";

/// The NAME in a file name that follows kPluginPattern. A plugin is known by it, so that only the
/// plugins that are needed are loaded.
std::optional<std::string> plugin_name(const std::filesystem::path& file);

/// The plugins that HALYARD_BACKEND_PATH leads to and then those of the install's own folder, as
/// absolute paths. Entries of the variable that cannot be used are added to `ignored`.
std::vector<std::filesystem::path> find_plugins(std::vector<DeviceList::Unavailable>& ignored);

/// Loads the plugin at an absolute path for good. Its table has the given name.
Result<const HalyardBackend*> load_plugin(const std::filesystem::path& file, std::string_view name);

}  // namespace halyard::detail
