// The C++ half of replay.py, which starts it with a device and a bundle. For each line "SLOTS
// COUNT" that it reads, it prints the nanoseconds of that many submissions.

#include <chrono>
#include <halyard/halyard.hpp>
#include <iostream>
#include <vector>

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  constexpr std::uint64_t kSize = 256;
  const auto device = halyard::open_device({.name = argv[1]}).value();
  const auto bundle = halyard::Bundle::from_file(argv[2]).value();
  const auto kernel = device.create_kernel({.bundle = bundle}).value();
  const auto a = device.create_buffer({.size = kSize}).value();
  const auto b = device.create_buffer({.size = kSize}).value();

  bool with_slots = false;
  for (int count = 0; std::cin >> with_slots >> count;) {
    halyard::Graph graph;
    std::vector<halyard::SlotBinding> slots;
    if (with_slots) {
      const auto x = graph.slot("x", kSize);
      const auto y = graph.slot("y", kSize);
      graph.dispatch(kernel, {.bind = {x, y}});
      slots = {{x, a}, {y, b}};
    } else {
      graph.dispatch(kernel, {.bind = {a, b}});
    }
    const auto program = device.compile(graph).value();

    std::vector<std::chrono::nanoseconds> times(count);
    for (auto& time : times) {
      const auto start = std::chrono::steady_clock::now();
      const auto fence = device.submit(program, slots).value();
      time = std::chrono::steady_clock::now() - start;
      fence.wait().value();
    }
    for (const auto time : times) std::cout << time.count() << ' ';
    std::cout << '\n' << std::flush;
  }
} catch (const std::bad_expected_access<halyard::Error>& failure) {
  std::cerr << failure.error().message << '\n';
  return 1;
}
