#include "halyard/version.h"
#include "objects.hpp"

/// `halyard._core`, the private half of the package. It converts values, releases the GIL and
/// raises errors. Defaults, shapes and documentation are in the Python half.
NB_MODULE(_core, module) {
  using namespace halyard::python;
  nb::set_leak_warnings(false);  // A program may well exit with objects alive.
  module.attr("version") = HALYARD_VERSION_STRING;

  DeviceClass device(module, "Device");
  GraphClass graph(module, "Graph");
  define_devices(module, device);
  define_buffers(module, device);
  define_textures(module, device);
  define_shaders(module, device);
  define_render_pipelines(module, device);
  define_bind_groups(module, device);
  define_commands(graph);
  define_profiles(module, device);
  define_programs(module, device);
  define_jobs(module, device);
  define_tuning(device);
}
