#include "compiler/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "compiler/failure.hpp"

namespace halyard::compiler {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(number_); }

  int get() const { return number_; }

 private:
  int number_;
};

/// Returns an error number.
int spawn(char* const* arguments, const Descriptor& output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error != 0) return error;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, output.get(), stream);
  }
  if (error == 0) {
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  if (error == 0) error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments, environ);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

std::string read_to_end(const Descriptor& input) {
  std::string text;
  std::array<char, 4096> block{};
  while (true) {
    const ssize_t count = read(input.get(), block.data(), block.size());
    if (count > 0) {
      text.append(block.data(), count);
    } else if (count == 0 || errno != EINTR) {
      return text;
    }
  }
}

bool exits_with_success(pid_t child) {
  // A host that ignores SIGCHLD has no status to collect. That is left as success, and the missing
  // output of a failed program then shows.
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

}  // namespace

Result<Finished> run_process(std::vector<std::string> command) {
  const auto cannot_start = [&](int error) {
    return failure(ErrorCode::unavailable, "{} cannot be started: {}", command.front(),
                   std::generic_category().message(error));
  };
  std::vector<char*> arguments(command.size() + 1, nullptr);
  for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();

  // Closed on exec, or a child of another thread would hold the pipe open.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return cannot_start(errno);
  const Descriptor from_child(ends[0]);
  pid_t child = 0;
  // Our copy of the other end is closed at once, so that reading ends when the child does.
  if (const int error = spawn(arguments.data(), Descriptor(ends[1]), child); error != 0) {
    return cannot_start(error);
  }
  Finished finished{.output = read_to_end(from_child)};
  finished.succeeded = exits_with_success(child);
  return finished;
}

}  // namespace halyard::compiler
