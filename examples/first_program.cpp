// Squares four numbers twice on the best device: the work is written down once, then replayed.

#include <array>
#include <cstdio>
#include <halyard/halyard.hpp>

#include "shaders.hpp"  // from halyard_add_shaders, which packs shaders/square.comp

int main() try {
  auto device = halyard::open_device().value();
  auto bundle = halyard::Bundle::from_memory(example::shaders()).value();
  auto square = device.create_kernel({.bundle = bundle}).value();

  std::array numbers{1, 2, 3, 4};
  halyard::Graph graph;
  auto x = graph.slot("x", sizeof numbers), y = graph.slot("y", sizeof numbers);  // bound at submit
  auto squared = graph.transient("squared", sizeof numbers);  // memory that the graph owns
  graph.dispatch(square, {.groups = {1}, .bind = {x, squared}});
  graph.dispatch(square, {.groups = {1}, .bind = {squared, y}});
  auto program = device.compile(graph).value();  // order, barriers and bindings are chosen here

  auto input = device.create_buffer({.data = halyard::bytes_of(numbers)}).value();
  auto output = device.create_buffer({.size = sizeof numbers}).value();
  device.submit(program, {{x, input}, {y, output}}).value();
  device.read(output, halyard::writable_bytes_of(numbers)).value();  // waits for the work

  std::printf("%d %d %d %d\n", numbers[0], numbers[1], numbers[2], numbers[3]);  // 1 16 81 256
} catch (const std::bad_expected_access<halyard::Error>& failure) {
  std::fprintf(stderr, "%s\n", failure.error().message.c_str());
  return 1;
}
