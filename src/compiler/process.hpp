#pragma once

#include "compiler/failure.hpp"
#include "os/child_process.hpp"

/// Working with a compiler that is another program.
namespace halyard::compiler {

/// Makes the compiler's messages name the source, and not its copy.
std::string line_directive(const std::filesystem::path& path);

/// The words of a Make rule, with their escapes undone.
std::vector<std::string> words_of_rule(std::string_view rule);

/// As os::run_process. The error is `unavailable`.
inline Result<os::Finished> run_process(const std::vector<std::string>& command,
                                        const std::filesystem::path& temporaries = {}) {
  auto finished = os::run_process(command, temporaries);
  if (finished) return *std::move(finished);
  return failure(ErrorCode::unavailable, "{} cannot be started: {}", command.front(),
                 finished.error().message());
}

}  // namespace halyard::compiler
