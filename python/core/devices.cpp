#include <cstdio>

#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Dict describe_limits(const Limits& limits) {
  Dict dict;
  for_each_limit(limits, [&]<class T>(const char* name, const T& value) {
    if constexpr (std::integral<T>) {
      dict[name] = value;
    } else {
      dict[name] = nb::make_tuple(value[0], value[1], value[2]);
    }
  });
  return dict;
}

Dict describe_device(const DeviceInfo& info) {
  Dict dict;
  dict["id"] = str_of(info.backend + ':' + std::to_string(info.index));
  dict["name"] = str_of(info.name);
  dict["vendor"] = str_of(info.vendor);
  dict["driver"] = str_of(info.driver);
  dict["kind"] = name_of(info.kind);
  dict["memory_size"] = info.memory_size;
  dict["capabilities"] = list_of(info.capabilities, str_of);
  dict["limits"] = describe_limits(info.limits);
  dict["matrix_shapes"] = list_of(info.matrix_shapes, [](const MatrixShape& it) {
    return nb::make_tuple(it.m, it.n, it.k, name_of(it.a), name_of(it.b), name_of(it.c),
                          name_of(it.result), it.saturates);
  });
  dict["timestamp_ns"] = info.timestamp_ns;
  dict["timestamp_bits"] = info.timestamp_bits;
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
                  .cache_directory = cache_folders_of(from["cache"]).pipelines,
                  .transient_budget = from["transient_budget"],
                  .while_waiting = check_signals};
  desc.on_message = print_message;
  desc.on_print = keep_print;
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
      .def("poll",
           [](const Fence& self) {
             const bool done = value_of(self.poll());
             write_prints();
             return done;
           })
      .def("wait", [](const Fence& self, double seconds) {
        without_gil([&] { return self.wait(timeout_of(seconds)); });
      });

  device.def("info", [](const Device& self) { return describe_device(self.info()); })
      .def("counters", [](const Device& self) { return dict_of(self.counters()); })
      .def("poll", [](const Device& self) { without_gil([&] { return self.poll(); }); })
      .def("wait", [](const Device& self) { without_gil([&] { return self.wait_idle(); }); });
}

}  // namespace halyard::python
