#include "bindings.hpp"

#include "objects.hpp"

namespace halyard::python {
namespace {

BindGroupLayout entries_of(const Field& list) {
  BindGroupLayout layout;
  for (const Field& it : list.items()) {
    layout.push_back({.binding = it["binding"],
                      .kind = it["kind"],
                      .dynamic_offset = it["dynamic_offset"],
                      .array_size = it["array_size"],
                      .table = it["table"],
                      .dimension = it["dimension"],
                      .numeric = it["numeric"],
                      .multisampled = it["multisampled"],
                      .compares = it["compares"],
                      .format = it["format"].optional<Format>().value_or(Format::none)});
  }
  return layout;
}

BindGroup create_bind_group(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  const Bindings bind(from["bind"]);
  const BindGroupDesc desc{
      .label = from["label"].text(), .bind = *bind, .layout = entries_of(from["layout"])};
  return without_gil([&] { return self.create_bind_group(desc); });
}

void update_table(const BindGroup& self, const nb::kwargs& fields) {
  const Field from(fields);
  const std::uint32_t binding = from["binding"];
  const std::uint32_t first = from["first"];
  const Bindings elements(from["elements"]);
  without_gil([&] { return self.update(binding, first, *elements); });
}

}  // namespace

Bindings::Bindings(const Field& list) {
  for (const Field& item : list.items()) bindings_.push_back(binding_of(item));
}

/// A list is an array, and a tuple a narrowed range or a texture with its sampler.
Binding Bindings::binding_of(const Field& item) {
  const nb::handle value = item.value();
  if (!item.given()) return {};
  if (nb::isinstance<Range>(value)) return item.object<Range>();
  if (nb::isinstance<TextureView>(value)) return item.object<TextureView>();
  if (nb::isinstance<Sampler>(value)) return item.object<Sampler>();
  if (nb::isinstance<nb::list>(value)) {
    std::vector<Binding>& elements = arrays_.emplace_back();
    for (const Field& element : item.items()) elements.push_back(binding_of(element));
    return Binding::array(elements);
  }
  if (nb::len(value) == 3) return {item.at(0).object<Range>(), item.at(1), item.at(2)};
  return {item.at(0).object<TextureView>(), item.at(1).object<Sampler>()};
}

BoundGroups::BoundGroups(const Field& list) {
  for (const Field& pair : list.items()) {
    if (!pair.given()) {
      groups_.emplace_back();
      continue;
    }
    std::vector<std::uint32_t>& offsets = offsets_.emplace_back();
    for (const Field& it : Field(pair.at(1).value(), "a dynamic offset").items()) {
      offsets.push_back(it);
    }
    groups_.emplace_back(nb::cast<const BindGroup&>(pair.at(0).value()), offsets);
  }
}

std::vector<BindGroupLayout> layouts_of(const Field& list) {
  std::vector<BindGroupLayout> layouts;
  for (const Field& layout : list.items()) layouts.push_back(entries_of(layout));
  return layouts;
}

AnyList list_of(const BindGroupLayout& layout) {
  return list_of(layout, [](const LayoutEntry& entry) {
    Dict dict;
    dict["binding"] = entry.binding;
    dict["kind"] = name_of(entry.kind);
    dict["array_size"] = entry.array_size;
    dict["table"] = entry.table;
    dict["dimension"] = name_of(entry.dimension);
    dict["numeric"] = name_of(entry.numeric);
    dict["multisampled"] = entry.multisampled;
    dict["compares"] = entry.compares;
    if (entry.format != Format::none) dict["format"] = name_of(entry.format);
    return dict;
  });
}

void define_bind_groups(nb::module_& module, DeviceClass& device) {
  nb::class_<BindGroup>(module, "BindGroup").def("update", update_table);
  device.def("create_bind_group", create_bind_group);
}

}  // namespace halyard::python
