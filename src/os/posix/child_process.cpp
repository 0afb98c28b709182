#include "os/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <sstream>

#include "os/process.hpp"

// This uses posix_spawn, and no library that forks. fork runs the program's own fork handlers, and
// OpenBLAS's deadlocks while another thread is in NumPy. It also copies the program's page tables.
namespace halyard::os {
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

/// As `exec` takes them, ending in null.
std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
  return pointers;
}

std::vector<std::string> environment_with(const std::filesystem::path& temporaries) {
  std::vector<std::string> variables;
  if (!temporaries.empty()) variables.push_back("TMPDIR=" + temporaries.string());
  for (char* const* each = environ; each && *each; ++each) {
    if (temporaries.empty() || !std::string_view(*each).starts_with("TMPDIR=")) {
      variables.emplace_back(*each);
    }
  }
  return variables;
}

/// Returns an error number. The child blocks no signal, whatever this thread does.
int spawn(char* const* arguments, char* const* variables, const Descriptor& output, pid_t& child) {
  posix_spawn_file_actions_t actions;
  int error = posix_spawn_file_actions_init(&actions);
  if (error != 0) return error;
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (error == 0) error = posix_spawn_file_actions_adddup2(&actions, output.get(), stream);
  }
  if (error == 0) {
    error = posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawnattr_t attributes;
  if (error == 0) error = posix_spawnattr_init(&attributes);
  if (error == 0) {
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments, variables);
    posix_spawnattr_destroy(&attributes);
  }
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

/// Whether there was one to pass on. SIGHUP is left to wait, as to some hosts it means "reload".
bool pass_on_interruption(pid_t child) {
  sigset_t pending;
  sigpending(&pending);
  return std::ranges::any_of(std::array{SIGINT, SIGTERM}, [&](int number) {
    return sigismember(&pending, number) == 1 && kill(child, number) == 0;
  });
}

/// Until the child closes it, or is interrupted.
std::string read_output(const Descriptor& input, pid_t child) {
  constexpr int kMillisecondsBetweenLooks = 100;
  std::string text;
  std::array<char, 4096> block{};
  while (!pass_on_interruption(child)) {
    pollfd wanted{.fd = input.get(), .events = POLLIN};
    if (poll(&wanted, 1, kMillisecondsBetweenLooks) <= 0) continue;
    const ssize_t count = read(input.get(), block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) break;
    if (count > 0) text.append(block.data(), count);
  }
  return text;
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

std::filesystem::path find_program(const std::string& name) {
  std::istringstream folders(environment("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path path = std::filesystem::path(folder.empty() ? "." : folder) / name;
    std::error_code ignored;
    if (is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  return {};
}

std::expected<Finished, std::error_code> run_process(std::vector<std::string> command,
                                                     const std::filesystem::path& temporaries) {
  const auto cannot_start = [](int error) {
    return std::unexpected(std::error_code(error, std::generic_category()));
  };
  std::vector<std::string> variables = environment_with(temporaries);

  // Closed on exec, or a child of another thread would hold the pipe open.
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return cannot_start(errno);
  pid_t child = 0;
  Finished finished;
  {
    // Closed before the wait, so that an interrupted child cannot block on it.
    const Descriptor from_child(ends[0]);
    // Our copy of the other end is closed at once, so that reading ends when the child does.
    const int error = spawn(pointers_to(command).data(), pointers_to(variables).data(),
                            Descriptor(ends[1]), child);
    if (error != 0) return cannot_start(error);
    finished.output = read_output(from_child, child);
  }
  finished.succeeded = exits_with_success(child);
  return finished;
}

}  // namespace halyard::os
