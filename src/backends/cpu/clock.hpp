#pragma once

#include <chrono>
#include <cstdint>

namespace halyard::cpu {

inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// One turn of a spinning loop.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#else
  asm volatile("isb");  // `yield` takes no time on most cores.
#endif
}

}  // namespace halyard::cpu
