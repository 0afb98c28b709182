#pragma once

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <string>
#include <vector>

/// What running a child process needs of the system, and reproc does not offer.
namespace halyard::io {

/// This process's environment, as "NAME=value".
inline std::vector<std::string> environment_variables() {
  std::vector<std::string> variables;
  for (char* const* each = environ; each && *each; ++each) variables.emplace_back(*each);
  return variables;
}

/// Whether this thread is holding back a SIGINT or SIGTERM. SIGHUP does not count, as to some hosts
/// it means "reload".
inline bool interruption_is_pending() {
  sigset_t pending;
  sigpending(&pending);
  return sigismember(&pending, SIGINT) == 1 || sigismember(&pending, SIGTERM) == 1;
}

/// Waits for a child, but not for any process that it leaves running. A host that ignores SIGCHLD
/// has no status to collect. That counts as success, and a failed program's missing output shows.
inline bool exits_with_success(int process_id) {
  int status = 0;
  while (waitpid(process_id, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace halyard::io
