#include "cli/session/with_device.hpp"

#include <atomic>
#include <memory>

#include "cli/console/failure.hpp"
#include "cli/console/terminal.hpp"

namespace halyard::cli {
namespace {

Device open(const DeviceDesc& desc) {
  auto device = open_device(desc);
  if (device) return *std::move(device);
  if (exit_code_for(device.error().code) != ExitCode::bad_input) throw Failure(device.error());
  // The value may have come from the environment, where the user would not think to look.
  std::string sources = desc.name.empty() ? "" : "--device (HALYARD_DEVICE)";
  if (!desc.disable.empty()) {
    sources += sources.empty() ? "" : " or ";
    sources += "--disable (HALYARD_DISABLE)";
  }
  if (!desc.backends.plugins.empty()) sources += sources.empty() ? "--plugin" : " or --plugin";
  throw Failure(device.error()).at(sources.empty() ? "opening a device" : sources);
}

}  // namespace

void with_device(const DeviceOptions& options, const std::filesystem::path& pipeline_cache,
                 const std::function<void(const Device&)>& work) {
  const auto errors = std::make_shared<std::atomic<unsigned>>(0);
  DeviceDesc desc{.name = options.name,
                  .disable = options.disable,
                  .validate = options.validate,
                  .backends = backends_with(options.plugins),
                  .cache_directory = pipeline_cache};
  if (options.transient_budget)
    desc.transient_budget = std::uint64_t{*options.transient_budget} << 20;
  std::erase(desc.disable, "");
  desc.on_message = [errors](Severity severity, std::string_view message) {
    const bool is_error = severity == Severity::error;
    if (is_error) ++*errors;
    complain(std::string(is_error ? "validation error: " : "warning: ").append(message));
  };
  desc.on_print = [](std::string_view text) {
    say(text);
    if (!text.ends_with('\n')) say("\n");
  };

  work(open(desc));

  if (const unsigned count = *errors; count > 0) {
    throw breakdown("validation reported " + std::to_string(count) +
                    (count == 1 ? " error" : " errors"));
  }
}

}  // namespace halyard::cli
