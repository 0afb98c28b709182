// Replays and profiles a fill and a copy on the device that its argument names.
#include <array>
#include <halyard/halyard.hpp>
#include <halyard/profile_report.hpp>
#include <iostream>

namespace {

template <class T>
T must(halyard::Result<T> result) {
  if (!result) throw std::runtime_error(result.error().message);
  return std::move(result).value();
}

}  // namespace

int main(int count, char** arguments) try {
  const auto device = must(halyard::open_device({.name = count > 1 ? arguments[1] : ""}));
  const auto profiler = must(device.create_profiler({.host_zones = false}));
  std::array<std::uint32_t, 4> numbers{};
  const auto result = must(device.create_buffer({.size = sizeof numbers}));

  halyard::Graph graph;
  const auto filled = graph.transient("filled", sizeof numbers);
  graph.fill(filled, 42);
  graph.copy(filled, result);
  must(device.submit(must(device.compile(graph, {.profiler = profiler}))));
  device.read(result, halyard::writable_bytes_of(numbers)).value();

  const auto summary = must(halyard::summarize(must(profiler.collect())));
  std::cout << device.info().backend << ": " << numbers[3] << '\n';
  return numbers == std::array<std::uint32_t, 4>{42, 42, 42, 42} && !summary.labels.empty() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
