#include "os/temporary_file.hpp"

#include <pthread.h>
#include <unistd.h>

#include <random>
#include <string>

#include "os/signals.hpp"

namespace halyard::os {
namespace {

pthread_t cleaning_thread;
/// Changed only by that thread, and only while it holds signals back.
std::list<std::filesystem::path> temporaries;

void on_interruption(int number) {
  if (pthread_equal(pthread_self(), cleaning_thread) == 0) {
    pthread_kill(cleaning_thread, number);
    return;
  }
  for (const std::filesystem::path& path : temporaries) unlink(path.c_str());

  // Ending by the signal itself is what tells a shell to stop its script too.
  signal(number, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  pthread_sigmask(SIG_SETMASK, &none, nullptr);
  raise(number);
  _exit(128 + number);  // The first process of a container outlives that.
}

void handle_unless_ignored(int number) {
  struct sigaction action{};
  sigaction(number, nullptr, &action);
  if (action.sa_handler == SIG_IGN) return;
  action.sa_handler = on_interruption;
  action.sa_flags = SA_RESTART;
  sigaction(number, &action, nullptr);
}

}  // namespace

void clean_up_when_interrupted() {
  cleaning_thread = pthread_self();
  for (const int number : kInterruptions) handle_unless_ignored(number);
  handle_unless_ignored(SIGPIPE);
  // Passing the limit on a file's size is then a failed write, as filling the disk is.
  signal(SIGXFSZ, SIG_IGN);
}

TemporaryFile::TemporaryFile(const std::filesystem::path& folder) {
  std::random_device random;
  const HeldSignals held;
  listed_ = temporaries.insert(temporaries.end(), folder / (".halyard-" + std::to_string(random()) +
                                                            std::to_string(random()) + ".tmp"));
}

TemporaryFile::~TemporaryFile() {
  const HeldSignals held;
  unlink(path().c_str());
  temporaries.erase(listed_);
}

}  // namespace halyard::os
