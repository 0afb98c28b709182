// Reads a shared object, a cubin or PTX for its kernels, as packing does. Nothing is loaded.
#include <tuple>
#include <vector>

#include "compiler/native/code.hpp"
#include "target.hpp"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace halyard;
  // That of examples/scale, where the seeds come from.
  std::vector<EntryPoint> interfaces{{.name = "scale",
                                      .bindings = {{.names = {"source"}}, {.binding = 1}},
                                      .push_size = 4,
                                      .push_members = {{"factor", ScalarType::float32, {0}}},
                                      .constants = {{"", 0, ScalarType::boolean}}}};
  // The second time, there is a variant already.
  for (int i = 0; i < 2; ++i) {
    std::ignore = compiler::native::attach_kernels(fuzz::as_text(data, size), interfaces);
  }
  return 0;
}
