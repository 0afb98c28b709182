#include "gil.hpp"

#include <algorithm>
#include <thread>

namespace halyard::python {

using namespace std::chrono_literals;

void WithoutGil::take_gil() {
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // Before 3.14, an interpreter that is exiting ends a daemon thread here by unwinding it, which
    // aborts the process. Later ones park the thread, and so does this.
    for (;;) std::this_thread::sleep_for(1h);
  }
}

void check_signals() {
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
}

void wait_interruptibly(const std::function<Result<>(std::chrono::nanoseconds)>& wait,
                        std::chrono::nanoseconds timeout) {
  constexpr std::chrono::nanoseconds kSlice = 100ms;
  const auto start = std::chrono::steady_clock::now();
  for (;;) {
    const std::chrono::nanoseconds left = timeout - (std::chrono::steady_clock::now() - start);
    const Result<> waited = [&] {
      const WithoutGil released;
      return wait(std::clamp(left, 0ns, kSlice));
    }();
    if (waited) return;
    if (waited.error().code != ErrorCode::timeout) throw_error(waited.error());
    if (left <= kSlice) throw_error({ErrorCode::timeout, "the work was not done in time"});
    check_signals();
  }
}

void wait_interruptibly(const Fence& fence, std::chrono::nanoseconds timeout) {
  wait_interruptibly([&](std::chrono::nanoseconds slice) { return fence.wait(slice); }, timeout);
}

}  // namespace halyard::python
