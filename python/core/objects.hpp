#pragma once

#include <nanobind/nanobind.h>

#include <vector>

#include "field.hpp"
#include "gil.hpp"
#include "halyard/device.hpp"
#include "values.hpp"

/// What the parts of the module share. Each part adds its classes, and the methods of Device that
/// make them.
namespace halyard::python {

/// A Graph belongs to one thread at a time, which the GIL sees to except while it is released.
class GuardedGraph {
 public:
  /// Keeps Python's threads off the graph for as long as it lives.
  class Loan {
   public:
    explicit Loan(GuardedGraph& owner) : graph(owner.get()), lent_(owner.lent_) { lent_ = true; }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() { lent_ = false; }

    const Graph& graph;

   private:
    bool& lent_;
  };

  Graph& get() {
    if (lent_) throw_error({ErrorCode::in_use, "another thread is using the graph"});
    return graph_;
  }

  template <class Call>
  auto lend(const Call& call) {
    const Loan loan(*this);
    return without_gil([&] { return call(loan.graph); });
  }

 private:
  Graph graph_;
  bool lent_ = false;
};

/// Of a Kernel or a RenderPipeline.
template <class Shader>
nb::bytes push_bytes(const Shader& self, const Dict& named) {
  const std::vector<std::byte> bytes = value_of(push_constants(self, push_values_of(named)));
  return nb::bytes(bytes.data(), bytes.size());
}

template <class Shader>
nb::bytes uniform_bytes(const Shader& self, std::size_t index, const Dict& named) {
  std::span<const BindingInfo> bindings;
  if constexpr (std::is_same_v<Shader, Kernel>) {
    bindings = self.entry_point().bindings;
  } else {
    bindings = self.bindings();
  }
  if (index >= bindings.size()) throw nb::index_error();
  const std::vector<std::byte> bytes =
      value_of(uniform_block(bindings[index], push_values_of(named)));
  return nb::bytes(bytes.data(), bytes.size());
}

using DeviceClass = nb::class_<Device>;
using GraphClass = nb::class_<GuardedGraph>;

void define_devices(nb::module_& module, DeviceClass& device);
void define_buffers(nb::module_& module, DeviceClass& device);
void define_textures(nb::module_& module, DeviceClass& device);
void define_shaders(nb::module_& module, DeviceClass& device);
void define_render_pipelines(nb::module_& module, DeviceClass& device);
void define_bind_groups(nb::module_& module, DeviceClass& device);
void define_commands(GraphClass& graph);
void define_profiles(nb::module_& module, DeviceClass& device);
void define_programs(nb::module_& module, DeviceClass& device);
void define_jobs(nb::module_& module, DeviceClass& device);
void define_tuning(DeviceClass& device);

Extent extent_of(const Field& size);
Origin origin_of(const Field& origin);
TextureShape shape_of(const Field& desc);
/// From the `slots` of `Device.submit`. It reads the package's objects itself, as every replay
/// would otherwise pay for a loop in Python. `names` gives the slot for a label.
std::vector<SlotBinding> slot_bindings_of(nb::handle given, nb::handle names);

}  // namespace halyard::python
