#include "bindings.hpp"
#include "objects.hpp"
#include "values.hpp"

// Converting a value can run Python, and so other threads. Each call therefore takes the graph
// last.
namespace halyard::python {
namespace {

/// What a dispatch or a draw gives its shaders, which the descriptor borrows. It comes as a tuple,
/// as looking up each field by name would take a tenth of a dispatch's time.
struct ShaderArguments {
  explicit ShaderArguments(const Field& from)
      : push(from.at(0).value()),
        push_slot(from.at(1).object<PushSlot>()),
        bind(Field(from.at(2).value(), "bind")),
        bind_groups(from.at(3)) {
    for (const Field& pair : from.at(4).items()) {
      touches.push_back({pair.at(0).object<Range>(), Field(pair.at(1).value(), "access")});
    }
  }

  BorrowedBytes push;
  PushSlot push_slot;
  Bindings bind;
  BoundGroups bind_groups;
  std::vector<Touch> touches;
};

Groups groups_of(const Field& from) { return {from.at(0), from.at(1), from.at(2)}; }

void record_dispatch(GuardedGraph& self, const Kernel& kernel, nb::handle label, nb::handle groups,
                     nb::handle indirect, nb::handle given) {
  const ShaderArguments arguments(given);
  const DispatchDesc desc{.label = Field(label, "label").text(),
                          .groups = groups_of({groups, "groups"}),
                          .indirect = Field(indirect).object<Range>(),
                          .bind = *arguments.bind,
                          .push = *arguments.push,
                          .touches = arguments.touches,
                          .bind_groups = *arguments.bind_groups,
                          .push_slot = arguments.push_slot};
  self.get().dispatch(kernel, desc);
}

void record_copy(GuardedGraph& self, const nb::kwargs& fields) {
  const Field desc(fields);
  const Field from = desc["source"];
  const Field to = desc["to"];
  const std::string_view label = desc["label"].text();
  const Origin from_origin = origin_of(desc["source_origin"]);
  const Origin to_origin = origin_of(desc["to_origin"]);
  const Extent size = desc["size"].given() ? extent_of(desc["size"]) : Extent{kAll, kAll, kAll};
  const bool from_range = nb::isinstance<Range>(from.value());
  const bool to_range = nb::isinstance<Range>(to.value());

  Graph& graph = self.get();
  if (from_range && to_range) {
    graph.copy(from.object<Range>(), to.object<Range>(), {label});
  } else if (from_range) {
    graph.copy(from.object<Range>(), to.object<TextureView>(),
               {.label = label, .origin = to_origin, .size = size});
  } else if (to_range) {
    graph.copy(from.object<TextureView>(), to.object<Range>(),
               {.label = label, .origin = from_origin, .size = size});
  } else {
    graph.copy(from.object<TextureView>(), to.object<TextureView>(),
               {label, from_origin, to_origin, size});
  }
}

void record_pass(GuardedGraph& self, const nb::kwargs& fields) {
  const Field from(fields);
  std::vector<ColorAttachment> color;
  for (const Field& it : from["color"].items()) {
    if (!it.given()) {
      color.emplace_back();
      continue;
    }
    color.push_back({.view = it["view"].object<TextureView>(),
                     .resolve = it["resolve"].object<TextureView>(),
                     .store = it["store"],
                     .slice = it["slice"]});
    if (const Field clear = it["clear"]; clear.given()) {
      color.back().clear = Color{clear.at(0), clear.at(1), clear.at(2), clear.at(3)};
    }
  }
  PassDesc desc{.label = from["label"].text(),
                .color = color,
                .layers = from["layers"],
                .views = from["views"]};
  if (const Field depth = from["depth"]; depth.given()) {
    desc.depth_stencil = {.view = depth["view"].object<TextureView>(),
                          .clear_depth = depth["clear"].optional<float>(),
                          .clear_stencil = depth["clear_stencil"].optional<std::uint8_t>(),
                          .store = depth["store"],
                          .read_only = depth["read_only"],
                          .stencil_store = depth["stencil_store"].optional<Store>(),
                          .resolve = depth["resolve"].object<TextureView>(),
                          .depth_resolve = depth["depth_resolve"],
                          .stencil_read_only = depth["stencil_read_only"].optional<bool>()};
  }
  self.get().begin_pass(desc);
}

void record_draw(GuardedGraph& self, const RenderPipeline& pipeline, const nb::kwargs& fields) {
  const Field from(fields);
  const ShaderArguments arguments(from["arguments"]);
  std::vector<Range> vertices;
  for (const Field& it : from["vertices"].items()) vertices.push_back(it.object<Range>());
  const Field constant = from["blend_constant"];
  DrawDesc desc{.label = from["label"].text(),
                .count = from["count"],
                .instances = from["instances"],
                .first = from["first"],
                .first_instance = from["first_instance"],
                .base_vertex = from["base_vertex"],
                .groups = groups_of(from["groups"]),
                .indirect = from["indirect"].object<Range>(),
                .indirect_count = from["indirect_count"],
                .vertices = vertices,
                .indices = from["indices"].object<Range>(),
                .index_format = from["index_format"],
                .bind = *arguments.bind,
                .push = *arguments.push,
                .touches = arguments.touches,
                .stencil_reference = from["stencil_reference"],
                .blend_constant = {constant.at(0), constant.at(1), constant.at(2), constant.at(3)},
                .bind_groups = *arguments.bind_groups,
                .push_slot = arguments.push_slot};
  if (const Field it = from["viewport"]; it.given()) {
    desc.viewport = Viewport{it.at(0), it.at(1), it.at(2), it.at(3), it.at(4), it.at(5)};
  }
  if (const Field it = from["scissor"]; it.given()) {
    desc.scissor = Scissor{it.at(0), it.at(1), it.at(2), it.at(3)};
  }
  self.get().draw(pipeline, desc, {from["indirect_stride"], from["draw_count"].object<Range>()});
}

/// For the methods that take a label, and a size or a shape, and perhaps more.
template <auto method, auto... describe>
auto declare(GuardedGraph& self, const nb::kwargs& fields) {
  const Field from(fields);
  const std::string_view label = from["label"].text();
  const auto call = [&](const auto&... described) {
    return (self.get().*method)(label, described...);
  };
  return call(describe(from)...);
}

std::uint64_t byte_size_of(const Field& from) { return from["size"]; }
std::uint32_t push_size_of(const Field& from) { return from["size"]; }
SlotDesc slot_of(const Field& from) { return {.resizable = from["resizable"]}; }
TransientDesc transient_of(const Field& from) { return {.uninitialized = from["uninitialized"]}; }

}  // namespace

void define_commands(GraphClass& graph) {
  graph.def(nb::init<>())
      .def("slot", declare<&Graph::slot, byte_size_of, slot_of>)
      .def("push_slot", declare<&Graph::push_slot, push_size_of>)
      .def("transient", declare<&Graph::transient, byte_size_of, transient_of>)
      .def("texture_slot", declare<&Graph::texture_slot, shape_of>)
      .def("transient_texture", declare<&Graph::transient_texture, shape_of, transient_of>)
      .def("data",
           [](GuardedGraph& self, nb::handle data) {
             const BorrowedBytes bytes(data);
             return self.get().data(*bytes);
           })
      .def("dispatch", record_dispatch, nb::arg("kernel"), nb::arg("label").none(),
           nb::arg("groups"), nb::arg("indirect").none(), nb::arg("arguments"))
      .def("copy", record_copy)
      .def("fill",
           [](GuardedGraph& self, const Range& range, std::uint32_t value, nb::handle label) {
             self.get().fill(range, value, {Field(label, "label").text()});
           })
      .def("generate_mipmaps",
           [](GuardedGraph& self, const TextureView& view, nb::handle label) {
             self.get().generate_mipmaps(view, {Field(label, "label").text()});
           })
      .def("begin_pass", record_pass)
      .def("draw", record_draw)
      .def("end_pass", [](GuardedGraph& self) { self.get().end_pass(); })
      .def("begin_occlusion_query",
           [](GuardedGraph& self, const Range& result, bool precise, nb::handle label) {
             self.get().begin_occlusion_query(result, {Field(label, "label").text(), precise});
           })
      .def("end_occlusion_query", [](GuardedGraph& self) { self.get().end_occlusion_query(); })
      .def("write_timestamp",
           [](GuardedGraph& self, const Range& result, nb::handle label) {
             self.get().write_timestamp(result, {Field(label, "label").text()});
           })
      .def("begin_scope",
           [](GuardedGraph& self, nb::handle label) {
             self.get().begin_scope(Field(label, "label").text());
           })
      .def("end_scope", [](GuardedGraph& self) { self.get().end_scope(); })
      .def("clear", [](GuardedGraph& self) { self.get().clear(); });
}

}  // namespace halyard::python
