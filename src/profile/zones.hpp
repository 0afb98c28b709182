#pragma once

#include <string>

#include "halyard/profile_report.hpp"

/// What every reader of a Profile needs to know of it.
namespace halyard::profile {

constexpr bool is_command(const Zone& zone) { return zone.kind <= ZoneKind::pass; }
constexpr bool is_on_host(const Zone& zone) { return zone.track == Track::thread; }

/// Once this passes, indices are good and no difference of two times overflows.
Result<> check(const Profile& profile);

/// Its mode, any other that timed some of its zones, the busy time and the concurrency.
std::string headline_of(const Profile& profile, const ProfileSummary& summary);

}  // namespace halyard::profile
