#pragma once

namespace halyard::jobs {}

namespace halyard::cli {

// The command is built on the inside of the job library, as it also plans, tunes and reports.
using namespace jobs;

}  // namespace halyard::cli
