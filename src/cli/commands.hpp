#pragma once

#include <cstdint>
#include <string>
#include <vector>

/// The subcommands. Each returns on success and throws a Failure otherwise.
namespace halyard::cli {

struct DeviceOptions {
  std::string name;
  std::vector<std::string> disable;
  bool validate = false;
};

struct DevicesOptions {
  bool json = false;
};

struct RunOptions {
  std::string job;
  DeviceOptions device;
  std::string out;                  ///< Empty if the outputs are not wanted.
  std::string report;               ///< Likewise.
  std::vector<std::string> inputs;  ///< Each is NAME=FILE.
  std::uint64_t repeat = 1;
};

void devices(const DevicesOptions& options);
void run(const RunOptions& options);
void demo(const DeviceOptions& options);

}  // namespace halyard::cli
