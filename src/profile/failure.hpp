#pragma once

#include <expected>

#include "error/guarded.hpp"
#include "halyard/error.hpp"
#include "text.hpp"
#include "zones.hpp"

namespace halyard::profile {

using detail::guarded;

template <class... Parts>
std::unexpected<Error> invalid(const Parts&... parts) {
  return std::unexpected(Error{ErrorCode::invalid_argument, concat(parts...)});
}

/// Runs the body of a public function, if the profile passes `check`.
template <class Body>
auto with_checked(const Profile& profile, const Body& body) -> decltype(body()) {
  return guarded([&]() -> decltype(body()) {
    if (const Result<> checked = check(profile); !checked) return std::unexpected(checked.error());
    return body();
  });
}

}  // namespace halyard::profile
