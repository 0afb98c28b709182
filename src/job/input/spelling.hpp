#pragma once

#include <span>
#include <string>
#include <string_view>

namespace halyard::jobs {

/// The message for a name that is not among `known`: `unknown key "grups"; did you mean "groups"?`
/// If none is close it lists them instead. `what` is a noun such as "key".
std::string unknown_name(std::string_view what, std::string_view name,
                         std::span<const std::string_view> known);

}  // namespace halyard::jobs
