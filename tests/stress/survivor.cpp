#include "stress/survivor.hpp"

namespace {

halyard::Device kept_device;
halyard::Program kept_program;

}  // namespace

void halyard_keep(const halyard::Device& device, const halyard::Program& program) {
  kept_device = device;
  kept_program = program;
}
