#include "checks.hpp"

int main(int count, char** arguments) {
  using namespace compatibility;
  if (count != 3)
    stop("usage: halyard_compatibility STORED_FOLDER SCRATCH_FOLDER", Line::current());
  const Setting setting{
      arguments[1], arguments[2],
      must(halyard::Bundle::from_file(std::filesystem::path(arguments[1]) / "shaders.hyb")),
      must(halyard::open_device({.name = "vulkan"}))};
  use_values();
  use_devices(setting);
  use_compute(setting);
  use_graphics(setting);
  use_compiler(setting);
  use_profiles(setting);
  use_cpu();
  use_vulkan(setting);
  std::puts("compatible");
}
