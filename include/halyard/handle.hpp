#pragma once

#include <memory>

/// The rules for every reference-counted handle, such as a Device, Buffer or Kernel.
///
/// Copies of a handle share one object, and compare equal. The object keeps alive everything it
/// needs, including its device, so handles can be dropped in any order, even while work is running.
///
/// Any thread may use a handle, unless its class says otherwise. A reference, span or string_view
/// that an object returns is valid while any handle to the object exists.
///
/// A default-constructed or moved-from handle is empty, and converts to false. A call on or with an
/// empty handle fails with ErrorCode::invalid_argument, or returns an empty value if it cannot
/// fail.
namespace halyard::detail {

struct Internals;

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
