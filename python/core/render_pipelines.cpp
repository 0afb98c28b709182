#include <ranges>

#include "bindings.hpp"
#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

ShaderDesc shader_of(const Field& pair) {
  if (!pair.given()) return {};
  return {.bundle = pair.at(0).object<Bundle>(), .entry = pair.at(1).text()};
}

VertexBufferLayout vertex_layout_of(const Field& from) {
  VertexBufferLayout layout{.stride = from["stride"], .per_instance = from["per_instance"]};
  for (const Field& it : from["attributes"].items()) {
    layout.attributes.push_back({it["location"], it["format"], it["offset"]});
  }
  return layout;
}

Blend blend_of(const Field& from) { return {from["src"], from["dst"], from["op"]}; }

StencilFace stencil_face_of(const Field& from) {
  return {from["compare"], from["fail"], from["depth_fail"], from["depth_pass"]};
}

DepthStencilState depth_stencil_of(const Field& from) {
  if (!from.given()) return {};
  return {.format = from["format"],
          .compare = from["compare"],
          .write = from["write"],
          .bias = {from["bias"], from["bias_slope"], from["bias_clamp"]},
          .stencil_front = stencil_face_of(from["stencil_front"]),
          .stencil_back = stencil_face_of(from["stencil_back"]),
          .stencil_read_mask = from["stencil_read_mask"],
          .stencil_write_mask = from["stencil_write_mask"]};
}

RenderPipeline create_render_pipeline(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  RenderPipelineDesc desc{
      .label = from["label"].text(),
      .vertex = shader_of(from["vertex"]),
      .task = shader_of(from["task"]),
      .mesh = shader_of(from["mesh"]),
      .fragment = shader_of(from["fragment"]),
      .constants = constants_of(from["constants"]),
      .primitive = {.topology = from["topology"],
                    .cull = from["cull"],
                    .front_face = from["front_face"],
                    .restart = from["restart"],
                    .polygon_mode = from["polygon_mode"],
                    .depth_clamp = from["depth_clamp"]},
      .depth_stencil = depth_stencil_of(from["depth"]),
      .multisample = {.samples = from["samples"], .alpha_to_coverage = from["alpha_to_coverage"]},
      .build = from["build"],
      .views = from["views"],
      .layouts = layouts_of(from["layouts"])};
  for (const Field& it : from["vertex_buffers"].items()) {
    desc.vertex_buffers.push_back(vertex_layout_of(it));
  }
  for (const Field& it : from["targets"].items()) {
    ColorTarget& target = desc.targets.emplace_back();
    if (!it.given()) continue;
    target = {it["format"], blend_of(it["color"]), blend_of(it["alpha"]), it["write_mask"]};
  }
  return without_gil([&] { return self.create_render_pipeline(desc); });
}

Dict describe_pipeline(const RenderPipeline& self) {
  Dict dict;
  dict["label"] = str_of(self.label());
  dict["bindings"] = list_of(self.bindings());
  dict["stages"] = list_of(self.shaders(), [](const auto& it) { return dict_of(*it.entry_point); });
  return dict;
}

}  // namespace

void define_render_pipelines(nb::module_& module, DeviceClass& device) {
  module.def("vertex_formats", [] {
    return list_of(std::views::iota(std::size_t{1}, kVertexFormatCount), [](std::size_t index) {
      const auto format = static_cast<VertexFormat>(index);
      return nb::make_tuple(str_of(info_of(format).name), info_of(format).size,
                            name_of(scalar_of(format)), size_of(scalar_of(format)));
    });
  });
  nb::class_<RenderPipeline>(module, "RenderPipeline")
      .def("describe", describe_pipeline)
      .def("layout", [](const RenderPipeline& self,
                        std::uint32_t set) { return list_of(layout_of(self.bindings(), set)); })
      .def("push_bytes", push_bytes<RenderPipeline>)
      .def("uniform_bytes", uniform_bytes<RenderPipeline>);
  device.def("create_render_pipeline", create_render_pipeline);
}

}  // namespace halyard::python
