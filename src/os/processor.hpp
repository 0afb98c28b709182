#pragma once

/// What differs between processors.
namespace halyard::os {

#if defined(__x86_64__)
/// The shader format of the shared objects that this process can load.
inline constexpr const char* kNativeFormat = "elf-x86_64";
/// One turn of a spinning loop.
inline void relax() { __builtin_ia32_pause(); }
#elif defined(__aarch64__)
inline constexpr const char* kNativeFormat = "elf-aarch64";
inline void relax() { asm volatile("isb"); }  // `yield` takes no time on most cores.
#else
#error "The CPU backend has no payload format for this processor."
#endif

}  // namespace halyard::os
