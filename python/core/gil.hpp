#pragma once

#include "errors.hpp"
#include "prints.hpp"

namespace halyard::python {

/// Lets other Python threads run for as long as it lives.
class WithoutGil {
 public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

  /// Takes the GIL back for one call, on the same thread.
  template <class Call>
  auto with_gil(const Call& call) {
    struct Release {
      WithoutGil& owner;
      ~Release() { owner.release_gil(); }
    };
    take_gil();
    const Release release{*this};
    return call();
  }

 private:
  void release_gil();
  void take_gil();

  PyThreadState* thread_ = nullptr;
};

/// The value of a call that returns a Result and touches nothing of Python's.
template <class Call>
auto without_gil(const Call& call) {
  auto result = [&] {
    const WithoutGil released;
    return call();
  }();
  write_prints();
  return value_of(std::move(result));
}

/// For a callback of the library's, on a thread that may be WithoutGil: runs Python's signal
/// handlers. If one raises, such as KeyboardInterrupt, this fails and leaves the exception set, for
/// `throw_error` to raise once the library has given up its call.
Result<> check_signals();

}  // namespace halyard::python
