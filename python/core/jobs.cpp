#include <functional>

#include "halyard/job.hpp"
#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Dict describe_port(const JobPort& port) {
  Dict dict;
  dict["name"] = str_of(port.name);
  dict["dtype"] = str_of(port.dtype);
  dict["shape"] = list_of(port.shape, std::identity());
  dict["has_default"] = port.has_default;
  if (const auto& bounds = port.bounds) dict["bounds"] = nb::make_tuple((*bounds)[0], (*bounds)[1]);
  if (const auto& it = port.texture) {
    dict["texture"] =
        nb::make_tuple(nb::make_tuple(it->size.width, it->size.height, it->size.depth),
                       name_of(it->format), name_of(it->dimension), std::to_underlying(port.usage));
  }
  return dict;
}

std::size_t record_job(const Job& self, GuardedGraph& graph, nb::handle given) {
  const std::vector<Field> pairs = Field(given).items();
  std::vector<JobArgument> arguments;
  for (const Field& pair : pairs) {
    const Field memory = pair.at(1);
    JobArgument& argument = arguments.emplace_back(pair.at(0).text());
    if (nb::isinstance<Range>(memory.value())) {
      argument.memory = memory.object<Range>();
    } else {
      argument.memory = memory.object<TextureView>();
    }
  }
  return value_of(self.record(graph.get(), arguments));
}

Job load(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  const std::filesystem::path path = from["path"].text();
  const JobDesc desc{.cache_directory = cache_folders_of(from["cache"]).sources};
  return without_gil([&] { return load_job(self, path, desc); });
}

}  // namespace

void define_jobs(nb::module_& module, DeviceClass& device) {
  nb::class_<Job>(module, "Job")
      .def("inputs", [](const Job& self) { return list_of(self.inputs(), describe_port); })
      .def("outputs", [](const Job& self) { return list_of(self.outputs(), describe_port); })
      .def("warnings", [](const Job& self) { return list_of(self.warnings(), tuple_of); })
      .def("record", record_job);
  device.def("load_job", load);
}

}  // namespace halyard::python
