#include "compiler/process.hpp"

#include <array>
#include <cstdint>
#include <reproc++/reproc.hpp>

#include "compiler/failure.hpp"
#include "os/process.hpp"
#include "os/signals.hpp"

namespace halyard::compiler {
namespace {

/// The child's whole environment. reproc can only append to ours, and `getenv` would then still
/// find our TMPDIR.
std::vector<std::string> environment_with(const std::filesystem::path& temporaries) {
  std::vector<std::string> variables = os::environment_variables();
  if (temporaries.empty()) return variables;
  std::erase_if(variables, [](const std::string& each) { return each.starts_with("TMPDIR="); });
  variables.push_back("TMPDIR=" + temporaries.string());
  return variables;
}

/// Reads until the child closes its output. An interruption ends the reading, and the child.
std::string read_output(reproc::process& child) {
  constexpr reproc::milliseconds kBetweenLooks{100};
  std::string text;
  std::array<std::uint8_t, 4096> block{};
  while (!os::interruption_is_pending()) {
    if (child.poll(reproc::event::out, kBetweenLooks).first == 0) continue;
    const auto [count, error] = child.read(reproc::stream::out, block.data(), block.size());
    if (error && error != std::errc::interrupted) return text;
    if (!error) text.append(block.begin(), block.begin() + count);
  }
  child.terminate();
  return text;
}

}  // namespace

Result<Finished> run_process(const std::vector<std::string>& command,
                             const std::filesystem::path& temporaries) {
  const std::vector<std::string> variables = environment_with(temporaries);
  const reproc::arguments environment(variables);  // As a null-terminated array.
  reproc::options options;
  options.env = {.behavior = reproc::env::empty, .extra = environment.data()};
  options.redirect.in.type = reproc::redirect::discard;
  options.redirect.err.type = reproc::redirect::stdout_;
  // reproc's own wait lasts until all of the child's descendants have ended, and a compiler's
  // launcher may leave a server running. So it is given no time, and the wait is below.
  options.stop.first = {.action = reproc::stop::wait, .timeout = reproc::milliseconds(0)};

  reproc::process child;
  if (const std::error_code error = child.start(command, options)) {
    return failure(ErrorCode::unavailable, "{} cannot be started: {}", command.front(),
                   error.message());
  }
  std::string output = read_output(child);
  child.close(reproc::stream::out);  // An interrupted child must not block on it.
  return Finished{os::exits_with_success(child.pid().first), std::move(output)};
}

}  // namespace halyard::compiler
