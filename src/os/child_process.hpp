#pragma once

#include <expected>
#include <filesystem>
#include <string>
#include <system_error>
#include <vector>

namespace halyard::os {

struct Finished {
  bool succeeded = false;
  std::string output{};  ///< Standard output and standard error together.
};

/// Where a program on PATH is, or an empty path.
std::filesystem::path find_program(const std::string& name);

/// Runs a program from PATH, with no shell and no input, and waits for it. It fails only if the
/// program cannot be started. A SIGINT or SIGTERM that this thread is holding back is passed on to
/// the program. `temporaries`, unless it is empty, is the program's TMPDIR.
std::expected<Finished, std::error_code> run_process(std::vector<std::string> command,
                                                     const std::filesystem::path& temporaries);

}  // namespace halyard::os
