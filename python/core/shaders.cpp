#include <filesystem>

#include "bindings.hpp"
#include "halyard/compiler.hpp"
#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

/// Appends to `diagnostics`, even if it raises.
nb::bytes pack_sources(AnyList diagnostics, const nb::kwargs& fields) {
  const Field from(fields);
  compiler::PackDesc desc{
      .include_directories = from["include_dirs"].texts<std::filesystem::path>(),
      .wgsl = {.lenient_overrides = from["lenient"],
               .robust_buffer_range = from["robust"].optional<bool>()},
      .cache_directory = cache_folders_of(from["cache"]).sources};
  for (const Field& pair : from["overrides"].items()) {
    const std::string name(pair.at(0).text());
    desc.wgsl.overrides.push_back({name, Field(pair.at(1).value(), name.c_str())});
  }
  for (const Field& source : from["sources"].items()) {
    desc.sources.push_back({.path = source.at(0).text()});
    if (source.at(1).given()) desc.sources.back().contents = source.at(1).text();
    for (const Field& entry : from["entries"].items()) {
      desc.sources.back().entry_points.push_back(
          {std::string(entry.at(0).text()), entry.at(1).optional<Stage>()});
    }
  }
  for (const Field& define : from["defines"].items()) {
    desc.defines.push_back({std::string(define.at(0).text()), std::string(define.at(1).text())});
  }
  std::vector<compiler::Diagnostic> found;
  auto packed = without_gil(
      [&] { return Result<Result<compiler::Packed>>(std::in_place, compiler::pack(desc, found)); });
  for (const compiler::Diagnostic& it : found) diagnostics.append(tuple_of(it));
  const std::vector<std::byte> bytes = value_of(std::move(packed)).bytes;
  return nb::bytes(bytes.data(), bytes.size());
}

Bundle open_bundle(nb::handle data) {
  const BorrowedBytes bytes(data);
  return without_gil([&] { return Bundle::from_bytes({(*bytes).begin(), (*bytes).end()}); });
}

Kernel create_kernel(const Device& self, const Bundle& bundle, const nb::kwargs& fields) {
  const Field from(fields);
  const KernelDesc desc{.label = from["label"].text(),
                        .bundle = bundle,
                        .entry = from["entry"].text(),
                        .constants = constants_of(from["constants"]),
                        .subgroup_size = from["subgroup_size"],
                        .build = from["build"],
                        .layouts = layouts_of(from["layouts"])};
  return without_gil([&] { return self.create_kernel(desc); });
}

Dict describe_kernel(const Kernel& self) {
  const auto [x, y, z] = self.group_size();
  Dict dict = dict_of(self.entry_point());
  dict["label"] = str_of(self.label());
  dict["variant"] = str_of(self.variant().name);
  dict["group_size"] = nb::make_tuple(x, y, z);
  return dict;
}

AnyList statistics_of(const Kernel& self) {
  return list_of(without_gil([&] { return self.statistics(); }),
                 [](const CodeStatistic& it) { return nb::make_tuple(str_of(it.name), it.value); });
}

std::vector<BlockField> fields_of(const Field& list) {
  std::vector<BlockField> fields;
  for (const Field& it : list.items()) {
    fields.push_back({it.at(0), it.at(1)});
    for (const Field& axis : it.at(2).items())
      fields.back().repeats.push_back({axis.at(0), axis.at(1)});
  }
  return fields;
}

void check_array_type(const nb::kwargs& fields) {
  const Field from(fields);
  const BorrowedBytes contents(from["contents"].value());
  ArrayLayout array{fields_of(from["fields"]), from["element_size"], {}, *contents};
  for (const Field& length : from["shape"].items()) array.shape.push_back(length);
  const Result<> suits =
      check_array(array, {fields_of(from["block"]), from["reinterpreted"], from["packed"]});
  if (!suits) throw_error(suits.error());
}

}  // namespace

void define_shaders(nb::module_& module, DeviceClass& device) {
  nb::class_<Bundle>(module, "Bundle").def("entry_points", [](const Bundle& self) {
    return list_of(self.entry_points(), [](const EntryPoint& it) { return dict_of(it); });
  });
  nb::class_<Kernel>(module, "Kernel")
      .def("describe", describe_kernel)
      .def("layout",
           [](const Kernel& self, std::uint32_t set) {
             return list_of(layout_of(self.entry_point().bindings, set));
           })
      .def("push_bytes", push_bytes<Kernel>)
      .def("uniform_bytes", uniform_bytes<Kernel>)
      .def("statistics", statistics_of);

  module.def("pack", pack_sources).def("open_bundle", open_bundle);
  module.def("check_array", check_array_type);
  device.def("create_kernel", create_kernel);
}

}  // namespace halyard::python
