#pragma once

#include <cstdint>

namespace halyard::cpu {

inline constexpr std::uint32_t kMaxThreads = 512;
inline constexpr std::uint32_t kMaxWorkgroupMemory = 256 << 10;

/// The backend's options, with their defaults filled in.
struct Settings {
  std::uint64_t threads = 1;
  std::uint64_t spin_us = 100;
  std::uint64_t waiter_helps = 1;
  std::uint64_t memory = 0;
};

}  // namespace halyard::cpu
