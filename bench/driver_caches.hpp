#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace halyard::bench {

/// Keeps drivers from using their disk caches in this process. It comes before any is loaded.
void turn_off_driver_caches();

/// This process's environment, but with every driver's disk cache on, and in `folder`.
std::vector<std::string> environment_with_caches_in(const std::filesystem::path& folder);

}  // namespace halyard::bench
