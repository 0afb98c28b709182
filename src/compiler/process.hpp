#pragma once

#include <string>
#include <vector>

#include "halyard/error.hpp"

namespace halyard::compiler {

struct Finished {
  bool succeeded = false;
  std::string output{};  ///< Standard output and standard error together.
};

/// Runs a program from PATH, with no shell and no input, and waits for it. The error is
/// `unavailable` if it cannot be started.
Result<Finished> run_process(std::vector<std::string> command);

}  // namespace halyard::compiler
