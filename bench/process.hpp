#pragma once

#include <filesystem>
#include <string>
#include <vector>

/// For the benchmarks that run in child processes.
namespace halyard::bench {

using Strings = std::vector<std::string>;

class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

std::filesystem::path own_program();
Strings own_environment();

/// Makes a program that is linked with wgpu-native call libhalyard_webgpu in its place.
void swap_webgpu_library(Strings& environment);

/// Waits for it, and throws if it fails.
void run_process(Strings command, Strings environment);

}  // namespace halyard::bench
