#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "halyard/error.hpp"

namespace halyard::compiler {

struct Finished {
  bool succeeded = false;
  std::string output{};  ///< Standard output and standard error together.
};

/// Runs a program from PATH, with no shell and no input, and waits for it. The error is
/// `unavailable` if it cannot be started. A SIGINT or SIGTERM that this thread is holding back
/// terminates the program. `temporaries`, unless it is empty, is the program's TMPDIR.
Result<Finished> run_process(const std::vector<std::string>& command,
                             const std::filesystem::path& temporaries = {});

}  // namespace halyard::compiler
