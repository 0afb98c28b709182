#pragma once

#include <chrono>
#include <functional>

#include "errors.hpp"
#include "halyard/fence.hpp"

namespace halyard::python {

/// Lets other Python threads run for as long as it lives.
class WithoutGil {
 public:
  WithoutGil() : thread_(PyEval_SaveThread()) {}
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(); }

  /// Takes the GIL back for one call, on the same thread.
  template <class Call>
  auto with_gil(const Call& call) {
    struct Release {
      ~Release() { PyEval_SaveThread(); }
    };
    take_gil();
    const Release release;
    return call();
  }

 private:
  void take_gil();

  PyThreadState* thread_;
};

/// The value of a call that returns a Result and touches nothing of Python's.
template <class Call>
auto without_gil(const Call& call) {
  return value_of([&] {
    const WithoutGil released;
    return call();
  }());
}

/// Throws what a signal's handler raises, such as KeyboardInterrupt.
void check_signals();

/// Calls `wait` without the GIL and with short time-outs, and runs signal handlers in between.
void wait_interruptibly(const std::function<Result<>(std::chrono::nanoseconds)>& wait,
                        std::chrono::nanoseconds timeout = kForever);
void wait_interruptibly(const Fence& fence, std::chrono::nanoseconds timeout = kForever);

}  // namespace halyard::python
