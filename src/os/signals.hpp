#pragma once

#include <signal.h>
#include <array>
#include <cstdint>

namespace halyard::os {

/// The signals that ask a process to end.
inline constexpr std::array kInterruptions{SIGINT, SIGTERM, SIGHUP};

enum class Signals : std::uint8_t {
  interruptions,   ///< For a thread that has a temporary file to rename or remove.
  all_but_faults,  ///< For starting threads that should take none of the program's signals.
};

/// Blocks signals on this thread. Any that arrive meanwhile take effect on destruction, which must
/// be on the same thread.
class HeldSignals {
 public:
  explicit HeldSignals(Signals which = Signals::interruptions);
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  sigset_t before_{};
};

}  // namespace halyard::os
