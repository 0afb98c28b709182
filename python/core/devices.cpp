#include <cstdio>
#include <functional>

#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Dict describe_limits(const Limits& limits) {
  Dict dict;
  dict["max_buffer_size"] = limits.max_buffer_size;
  dict["max_storage_range"] = limits.max_storage_range;
  dict["max_uniform_range"] = limits.max_uniform_range;
  dict["storage_alignment"] = limits.storage_alignment;
  dict["uniform_alignment"] = limits.uniform_alignment;
  dict["max_storage_bindings"] = limits.max_storage_bindings;
  dict["max_uniform_bindings"] = limits.max_uniform_bindings;
  dict["max_push_size"] = limits.max_push_size;
  dict["max_groups"] = nb::tuple(list_of(limits.max_groups, std::identity()));
  dict["max_group_size"] = nb::tuple(list_of(limits.max_group_size, std::identity()));
  dict["max_group_invocations"] = limits.max_group_invocations;
  dict["max_workgroup_memory"] = limits.max_workgroup_memory;
  dict["min_subgroup_size"] = limits.min_subgroup_size;
  dict["max_subgroup_size"] = limits.max_subgroup_size;
  dict["max_subgroups_per_group"] = limits.max_subgroups_per_group;
  dict["max_sets"] = limits.max_sets;
  dict["max_dynamic_storage_bindings"] = limits.max_dynamic_storage_bindings;
  dict["max_dynamic_uniform_bindings"] = limits.max_dynamic_uniform_bindings;
  dict["max_texture_size"] = limits.max_texture_size;
  dict["max_texture_size_3d"] = limits.max_texture_size_3d;
  dict["max_texture_layers"] = limits.max_texture_layers;
  dict["max_sampled_textures"] = limits.max_sampled_textures;
  dict["max_samplers"] = limits.max_samplers;
  dict["max_storage_textures"] = limits.max_storage_textures;
  dict["max_anisotropy"] = limits.max_anisotropy;
  dict["max_color_targets"] = limits.max_color_targets;
  dict["max_vertex_buffers"] = limits.max_vertex_buffers;
  dict["max_vertex_attributes"] = limits.max_vertex_attributes;
  dict["max_varyings"] = limits.max_varyings;
  dict["max_mesh_groups"] = limits.max_mesh_groups;
  dict["max_mesh_total_groups"] = limits.max_mesh_total_groups;
  dict["max_mesh_invocations"] = limits.max_mesh_invocations;
  dict["max_mesh_vertices"] = limits.max_mesh_vertices;
  dict["max_mesh_primitives"] = limits.max_mesh_primitives;
  dict["max_mesh_memory"] = limits.max_mesh_memory;
  dict["max_task_payload"] = limits.max_task_payload;
  dict["default_subgroup_size"] = limits.default_subgroup_size;
  return dict;
}

Dict describe_device(const DeviceInfo& info) {
  Dict dict;
  dict["id"] = str_of(info.backend + ':' + std::to_string(info.index));
  dict["name"] = str_of(info.name);
  dict["vendor"] = str_of(info.vendor);
  dict["driver"] = str_of(info.driver);
  dict["kind"] = std::to_underlying(info.kind);
  dict["memory_size"] = info.memory_size;
  dict["capabilities"] = list_of(info.capabilities, str_of);
  dict["limits"] = describe_limits(info.limits);
  dict["matrix_shapes"] = list_of(info.matrix_shapes, [](const MatrixShape& it) {
    return nb::make_tuple(it.m, it.n, it.k, str_of(to_string(it.a)), str_of(to_string(it.b)),
                          str_of(to_string(it.c)), str_of(to_string(it.result)), it.saturates);
  });
  return dict;
}

/// It is called on any thread, even while the interpreter exits, and so keeps clear of Python.
void print_message(Severity severity, std::string_view message) {
  std::fprintf(stderr, "halyard: %s: %.*s\n", severity == Severity::error ? "error" : "warning",
               static_cast<int>(message.size()), message.data());
}

Device open_with(const nb::kwargs& fields) {
  const Field from(fields);
  DeviceDesc desc{.name = std::string(from["name"].text()),
                  .disable = from["disable"].texts<std::string>(),
                  .robust = from["robust"],
                  .validate = from["validate"],
                  .cache_directory = from["cache"].text(),
                  .transient_budget = from["transient_budget"],
                  .while_waiting = check_signals};
  if (desc.validate) desc.on_message = print_message;
  for (const Field& option : from["options"].items()) {
    desc.backends.options.emplace_back(option.at(0).text(), option.at(1).text());
  }
  return without_gil([&] { return open_device(desc); });
}

std::chrono::nanoseconds timeout_of(double seconds) {
  const std::chrono::duration<double> timeout(seconds);
  return timeout < kForever / 2 ? duration_cast<std::chrono::nanoseconds>(timeout) : kForever;
}

}  // namespace

void define_devices(nb::module_& module, DeviceClass& device) {
  module.def("list_devices", [] {
    return list_of(without_gil([] { return list_devices(); }).devices, describe_device);
  });
  module.def("open_device", open_with);

  nb::class_<Fence>(module, "Fence")
      .def(nb::init<>())
      .def("poll", [](const Fence& self) { return value_of(self.poll()); })
      .def("wait", [](const Fence& self, double seconds) {
        without_gil([&] { return self.wait(timeout_of(seconds)); });
      });

  device.def("info", [](const Device& self) { return describe_device(self.info()); })
      .def("counters", [](const Device& self) { return dict_of(self.counters()); })
      .def("wait", [](const Device& self) { without_gil([&] { return self.wait_idle(); }); });
}

}  // namespace halyard::python
