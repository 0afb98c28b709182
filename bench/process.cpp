#include "process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <system_error>

namespace halyard::bench {
namespace {

std::vector<char*> null_terminated(Strings& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "halyard-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw std::system_error(errno, std::generic_category(), name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path own_program() { return std::filesystem::read_symlink("/proc/self/exe"); }

Strings own_environment() {
  Strings environment;
  for (char** entry = environ; *entry != nullptr; ++entry) environment.emplace_back(*entry);
  return environment;
}

void swap_webgpu_library(Strings& environment) {
  // This throws if the file is missing, which the loader would only warn of.
  const auto library = canonical(own_program().parent_path() / "../lib/libhalyard_webgpu.so");
  environment.push_back("LD_PRELOAD=" + library.string());
}

void run_process(Strings command, Strings environment) {
  const std::vector<char*> argv = null_terminated(command);
  const std::vector<char*> envp = null_terminated(environment);
  pid_t child = 0;
  const int error = posix_spawn(&child, argv[0], nullptr, nullptr, argv.data(), envp.data());
  if (error != 0) throw std::system_error(error, std::generic_category(), command[0]);
  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "waitpid");
  }
  if (status != 0) {
    throw std::runtime_error(fmt::format("{} ended with wait status {:#x}", command[0], status));
  }
}

}  // namespace halyard::bench
