#include "os/machine.hpp"

#include <sched.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <fstream>
#include <optional>
#include <vector>

#include "halyard/os/memory.hpp"

namespace halyard::os {
namespace {

std::optional<std::uint64_t> leading_number(std::string_view text) {
  std::uint64_t number = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), number);
  return parsed.ec == std::errc() ? std::optional(number) : std::nullopt;
}

std::string first_line(const std::string& path) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  return line;
}

/// From the first line of the form "key : value".
std::string value_in(const char* path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (!line.starts_with(key)) continue;
    return line.substr(std::min(line.size(), line.find_first_not_of(" \t:", key.size())));
  }
  return {};
}

/// The folders of this process's cgroups and their ancestors, any of which may set a limit: those
/// of version 2, and those of version 1 that have the controller.
std::vector<std::string> cgroup_folders(const std::string& root, const std::string& controller) {
  std::vector<std::string> folders;
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string line; std::getline(file, line);) {  // "number:controller,controller:/path"
    const std::size_t names = line.find(':') + 1;
    const std::size_t path = line.find(":/", names);
    if (path == std::string::npos) continue;
    std::string folder = root + "/sys/fs/cgroup";
    if (path > names) {
      const std::string listed = ',' + line.substr(names, path - names) + ',';
      if (!listed.contains(',' + controller + ',')) continue;
      folder += '/' + controller;
    }
    const std::size_t mount = folder.size();
    for (folder += line.substr(path + 1);; folder.resize(folder.rfind('/'))) {
      folders.push_back(folder);
      if (folder.size() == mount) break;
    }
  }
  return folders;
}

std::uint64_t cores_in_mask() {
  std::array<cpu_set_t, 8> mask{};  // Linux can be built for 8,192 cores.
  if (sched_getaffinity(0, sizeof(mask), mask.data()) != 0) return 1;
  return CPU_COUNT_S(sizeof(mask), mask.data());
}

}  // namespace

std::uint32_t usable_cores(const std::string& root) {
  std::uint64_t cores = cores_in_mask();
  for (const std::string& folder : cgroup_folders(root, "cpu")) {
    std::string limit = first_line(folder + "/cpu.max");
    if (limit.empty()) {
      limit = first_line(folder + "/cpu.cfs_quota_us") + ' ' +
              first_line(folder + "/cpu.cfs_period_us");
    }
    const auto quota = leading_number(limit);
    const auto period = leading_number(limit.substr(limit.find(' ') + 1));
    if (quota && period && *period > 0) cores = std::min(cores, (*quota + *period - 1) / *period);
  }
  return static_cast<std::uint32_t>(std::max<std::uint64_t>(cores, 1));
}

std::uint64_t usable_memory(const std::string& root) {
  std::uint64_t bytes = physical_memory();
  for (const std::string& folder : cgroup_folders(root, "memory")) {
    for (const char* file : {"/memory.max", "/memory.limit_in_bytes"}) {
      bytes = std::min(bytes, leading_number(first_line(folder + file)).value_or(bytes));
    }
  }
  return bytes;
}

std::uint64_t available_memory() {
  const auto kibibytes = leading_number(value_in("/proc/meminfo", "MemAvailable"));
  return kibibytes ? *kibibytes * 1024 : UINT64_MAX;
}

std::string processor_name() { return value_in("/proc/cpuinfo", "model name"); }
std::string processor_vendor() { return value_in("/proc/cpuinfo", "vendor_id"); }

}  // namespace halyard::os
