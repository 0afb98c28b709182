#pragma once

#include <signal.h>

#include <array>

namespace halyard::io {

/// The signals that ask a process to end.
inline constexpr std::array kInterruptions{SIGINT, SIGTERM, SIGHUP};

/// Holds those back from this thread while it has a temporary file to rename or remove. Any that
/// came in the meantime takes effect on destruction, which has to be on the same thread.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t held;
    sigemptyset(&held);
    for (const int number : kInterruptions) {
      // An ignored one would be kept while it is blocked, and would look like an interruption.
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&held, number);
    }
    pthread_sigmask(SIG_BLOCK, &held, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace halyard::io
