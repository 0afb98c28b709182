#include "os/signals.hpp"

#include <pthread.h>

namespace halyard::os {

HeldSignals::HeldSignals(Signals which) {
  sigset_t held;
  if (which == Signals::all_but_faults) {
    sigfillset(&held);
    for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF})
      sigdelset(&held, fault);
  } else {
    sigemptyset(&held);
    for (const int number : kInterruptions) {
      // An ignored one would be kept while it is blocked, and would look like an interruption.
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      if (action.sa_handler != SIG_IGN) sigaddset(&held, number);
    }
  }
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

}  // namespace halyard::os
