#pragma once

#include <string_view>

#include "cli/console/jobs.hpp"

/// All that the command prints goes through here, as it holds names from files, and those must not
/// steer a terminal. Control characters other than line ends and tabs are shown as `\xNN`.
namespace halyard::cli {

/// To standard output.
void say(std::string_view text);
/// A line to standard error, after the command's name. Any thread may call it.
void complain(std::string_view message);

}  // namespace halyard::cli
