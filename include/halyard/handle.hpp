#pragma once

#include <memory>

namespace halyard::detail {

struct Internals;

/// The base of every reference-counted object. Copies share the object, which keeps alive all it
/// needs, its device included, so handles can be dropped in any order and while work is running.
/// A default-constructed handle is empty: using it is an error, never a crash.
template <class State>
class Handle {
 public:
  explicit operator bool() const { return state_ != nullptr; }
  friend bool operator==(const Handle&, const Handle&) = default;

 protected:
  friend struct Internals;
  std::shared_ptr<State> state_;
};

}  // namespace halyard::detail
