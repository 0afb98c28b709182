#include "gil.hpp"

#include <chrono>
#include <thread>

namespace halyard::python {

using namespace std::chrono_literals;

namespace {

/// What has released this thread's GIL, or null while the thread holds it.
thread_local WithoutGil* gil_releaser = nullptr;

}  // namespace

WithoutGil::WithoutGil() { release_gil(); }

WithoutGil::~WithoutGil() { take_gil(); }

void WithoutGil::release_gil() {
  thread_ = PyEval_SaveThread();
  gil_releaser = this;
}

void WithoutGil::take_gil() {
  gil_releaser = nullptr;
  try {
    PyEval_RestoreThread(thread_);
  } catch (...) {
    // Before 3.14, an interpreter that is exiting ends a daemon thread here by unwinding it, which
    // aborts the process. Later ones park the thread, and so does this.
    for (;;) std::this_thread::sleep_for(1h);
  }
}

Result<> check_signals() {
  const auto has_raised = [] { return PyErr_Occurred() != nullptr || PyErr_CheckSignals() != 0; };
  if (gil_releaser == nullptr || !gil_releaser->with_gil(has_raised)) return {};
  return std::unexpected(Error{ErrorCode::timeout, "interrupted"});
}

}  // namespace halyard::python
