// Added after the first release: zeroed transients, their budget, and the types of blocks.
#include "checks.hpp"

namespace compatibility {

void use_transients_and_types() {
  using namespace halyard;
  const Device device = must(open_device({.name = "vulkan", .transient_budget = 0}));
  const Buffer seen = must(device.create_buffer({.data = bytes_of(kInput)}));
  Graph graph;
  graph.copy(graph.transient("fresh", 16, TransientDesc{.uninitialized = false}), seen);
  must(device.submit(graph));
  Words words = kInput;
  must(device.read(seen, writable_bytes_of(words)));
  check(words == Words{});

  const Explanation explained = must(device.explain(graph));
  const Explanation::Zeroing& zeroing = explained.levels[0].zeroings.at(0);
  check(zeroing.command == 0 && zeroing.offset == 0 && zeroing.size == 16);
  check(explained.levels[1].barrier.value_or(Explanation::Dependency{}).hazard ==
        Explanation::Hazard::zeroed);

  const BlockField floats{.type = scalar_of(VertexFormat::float32x2),
                          .offset = 0,
                          .repeats = {Repeat{.stride = 4, .count = 0}}};
  const BindingInfo binding{.block =
                                Block{.fields = {floats}, .reinterpreted = false, .packed = false}};
  ArrayLayout array{
      .fields = {{ScalarType::float32}}, .element_size = 4, .shape = {8}, .contents = {}};
  must(check_array(array, binding.block));
  array.fields[0].type = ScalarType::int32;
  check(fails(check_array(array, binding.block), ErrorCode::binding_mismatch));
  check(to_string(floats.type) == "float32");
}

}  // namespace compatibility
