// Starts from a bundle and a cache folder. Arguments: the device's name, whether it is robust, and
// the Build.
#include <halyard/halyard.hpp>

#include "must.hpp"
#include "startup/protocol.hpp"

namespace halyard::bench::startup {
namespace {

void start(Run& run) {
  const Device device = must(open_device({.name = run.argument(0),
                                          .robust = run.number(1) != 0,
                                          .cache_directory = run.home() / "halyard"}));
  run.spent(&Times::opening);

  const Buffer input = must(device.create_buffer({.data = run.input()}));
  const Buffer output =
      must(device.create_buffer({.size = run.kernels() * kBytes, .uninitialized = true}));
  run.spent(&Times::running);

  const Bundle bundle = must(Bundle::from_file(run.assets() / kBundleFile));
  const auto build = static_cast<Build>(run.number(2));
  Graph graph;
  for (std::uint32_t i = 0; i < run.kernels(); ++i) {
    const Kernel kernel =
        must(device.create_kernel({.bundle = bundle, .entry = kernel_name(i), .build = build}));
    graph.dispatch(kernel,
                   {.groups = {kGroups}, .bind = {input, output.slice(i * kBytes, kBytes)}});
  }
  const Program program = must(device.compile(graph));
  run.spent(&Times::building);

  must(device.submit(program));
  std::vector<std::uint32_t> words(run.kernels() * kWords);
  must(device.read(output, writable_bytes_of(words)));
  run.finish(words);
  must(device.save_cache());
}

}  // namespace
}  // namespace halyard::bench::startup

int main(int argc, char** argv) {
  using namespace halyard::bench::startup;
  return run_program(argc, argv, start);
}
