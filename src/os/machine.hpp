#pragma once

#include <cstdint>
#include <string>

/// What the operating system says about the machine, and about this process's share of it.
namespace halyard::os {

/// The cores in the calling thread's affinity mask, or fewer if a cgroup's quota pays for fewer.
/// `root` goes before each path that is read.
std::uint32_t usable_cores(const std::string& root = "");
/// Physical memory, or less if a cgroup has a limit.
std::uint64_t usable_memory(const std::string& root = "");
/// What could be allocated now without swapping, or UINT64_MAX if that is not known.
std::uint64_t available_memory();

/// Both are empty where the system does not say.
std::string processor_name();
std::string processor_vendor();

}  // namespace halyard::os
