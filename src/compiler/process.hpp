#pragma once

#include "compiler/failure.hpp"
#include "os/child_process.hpp"

namespace halyard::compiler {

/// As os::run_process. The error is `unavailable`.
inline Result<os::Finished> run_process(const std::vector<std::string>& command,
                                        const std::filesystem::path& temporaries = {}) {
  auto finished = os::run_process(command, temporaries);
  if (finished) return *std::move(finished);
  return failure(ErrorCode::unavailable, "{} cannot be started: {}", command.front(),
                 finished.error().message());
}

}  // namespace halyard::compiler
