#include "os/process.hpp"

#include <pthread.h>
#include <unistd.h>
#include <cstdio>
#include <cstdlib>

#ifdef __linux__
#include <sys/auxv.h>
#include <sys/syscall.h>
#endif

namespace halyard::os {

std::uint64_t process_id() { return getpid(); }

#ifdef __linux__
bool is_main_thread() { return syscall(SYS_gettid) == getpid(); }

void name_thread(std::thread& thread, const std::string& name) {
  pthread_setname_np(thread.native_handle(), name.c_str());
}

std::string trusted_environment(const char* name) {
  return getauxval(AT_SECURE) != 0 ? "" : environment(name);
}
#else
bool is_main_thread() { return pthread_main_np() != 0; }

void name_thread(std::thread&, const std::string&) {}  // On macOS a thread can only name itself.

std::string trusted_environment(const char* name) {
  return issetugid() != 0 ? "" : environment(name);
}
#endif

std::string environment(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Halyard sets none
  return value != nullptr ? value : "";
}

bool call_in_forked_children(void (*handler)()) noexcept {
  return pthread_atfork(nullptr, nullptr, handler) == 0;
}

void skip_remaining_exit_handlers() {
#ifdef __GLIBC__
  // A handler that is registered during exit runs next, and this kind is told the status.
  const auto end = [](int status, void*) {
    (void)std::fflush(nullptr);
    std::_Exit(status);
  };
  (void)on_exit(end, nullptr);
#endif
}

}  // namespace halyard::os
