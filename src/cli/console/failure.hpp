#pragma once

#include <cstdint>

#include "cli/console/jobs.hpp"
#include "job/input/failure.hpp"

namespace halyard::cli {

enum class ExitCode : std::uint8_t { success = 0, failure = 1, bad_input = 2 };

/// Bad input is what the user can mend by changing the files or the options.
constexpr ExitCode exit_code_for(ErrorCode code) {
  switch (code) {
    case ErrorCode::in_use:
    case ErrorCode::timeout:
    case ErrorCode::out_of_memory:
    case ErrorCode::device_lost:
    case ErrorCode::unavailable:
    case ErrorCode::driver_failure: return ExitCode::failure;
    default: return ExitCode::bad_input;
  }
}

}  // namespace halyard::cli
