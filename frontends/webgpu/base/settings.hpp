#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "halyard/cache_folders.hpp"

namespace halyard::webgpu {

enum class Replay : std::uint8_t { automatic, always, never };

/// The environment variables that docs/guides/webgpu.md describes.
struct Settings {
  std::string device{};
  std::vector<std::string> disable{};
  std::filesystem::path trace{};
  CacheFolders cache{};
  Replay replay = Replay::automatic;
  bool counters = false;
  bool validate = false;
  bool as_wgpu = false;  ///< The program is known to have been written for wgpu-native.
  std::string error{};   ///< If a variable has a value that means nothing.
};

Settings read_settings();

}  // namespace halyard::webgpu
