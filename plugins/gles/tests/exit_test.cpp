// Exits with a device in a static variable, which is destroyed after the driver's exit handlers.
#include <cstdio>

#include "halyard/halyard.hpp"

namespace {

halyard::Device device;
halyard::Buffer buffer;

}  // namespace

int main() try {
  device = halyard::open_device({.name = "gles"}).value();
  buffer = device.create_buffer({.size = 1 << 20}).value();
  halyard::Graph graph;
  graph.fill(buffer, 7);
  for (int i = 0; i < 20; ++i) device.submit(graph).value();
} catch (const std::bad_expected_access<halyard::Error>& failure) {
  std::fprintf(stderr, "%s\n", failure.error().message.c_str());
  return 1;
}
