#pragma once

#include <memory>

namespace halyard::detail {

struct Internals;

/// The base of every reference-counted object. Copies share the object, which keeps alive all it
/// needs, its device included, so handles can be dropped in any order and while work is running.
///
/// Any thread may use the object, unless its class says otherwise. A reference, span or string_view
/// that it gives out lasts for as long as a handle to it does.
///
/// A default-constructed or moved-from handle is empty. A call on it or with it fails with
/// ErrorCode::invalid_argument, and one that cannot fail gives an empty value.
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
