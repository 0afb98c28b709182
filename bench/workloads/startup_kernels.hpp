#pragma once

#include <cstddef>
#include <filesystem>

namespace halyard::bench {

/// Writes what startup/protocol.hpp calls ASSETS, for at most 50 kernels that all differ in code.
void write_startup_assets(const std::filesystem::path& folder, std::size_t kernels);

}  // namespace halyard::bench
