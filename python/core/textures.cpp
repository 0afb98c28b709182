#include <ranges>

#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Texture create_texture(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  const TextureShape shape = shape_of(from);
  const BorrowedBytes data(from["data"].value());
  const TextureDesc desc{.label = from["label"].text(),
                         .format = shape.format,
                         .size = shape.size,
                         .dimension = shape.dimension,
                         .mips = shape.mips,
                         .samples = shape.samples,
                         .usage = from["usage"],
                         .data = *data,
                         .view_format = shape.view_format};
  return without_gil([&] { return self.create_texture(desc); });
}

TextureView part_of(const TextureView& self, const nb::kwargs& fields) {
  const Field from(fields);
  return self.view({.first_mip = from["first_mip"],
                    .mips = from["mips"],
                    .first_layer = from["first_layer"],
                    .layers = from["layers"],
                    .aspect = from["aspect"],
                    .format = from["format"]});
}

void read_texture(const Device& self, const TextureView& view, nb::handle out) {
  const BorrowedBytes bytes(out, true);
  without_gil([&] { return self.read(view, *bytes); });
}

Fence write_texture(const Device& self, const TextureView& view, const nb::kwargs& fields) {
  const Field from(fields);
  const BorrowedBytes bytes(from["data"].value());
  const TexelCopyDesc desc{.origin = origin_of(from["origin"]), .size = extent_of(from["size"])};
  return without_gil([&] { return self.upload(view, *bytes, desc); });
}

Sampler create_sampler(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  return value_of(self.create_sampler({.label = from["label"].text(),
                                       .mag_filter = from["filter"],
                                       .min_filter = from["min_filter"],
                                       .mip_filter = from["mip_filter"],
                                       .address_u = from["address"].at(0),
                                       .address_v = from["address"].at(1),
                                       .address_w = from["address"].at(2),
                                       .min_lod = from["min_lod"],
                                       .max_lod = from["max_lod"],
                                       .anisotropy = from["anisotropy"],
                                       .compare = from["compare"].optional<Compare>(),
                                       .border_color = from["border_color"],
                                       .lod_bias = from["lod_bias"]}));
}

}  // namespace

Extent extent_of(const Field& size) { return {size.at(0), size.at(1), size.at(2)}; }

Origin origin_of(const Field& origin) { return {origin.at(0), origin.at(1), origin.at(2)}; }

TextureShape shape_of(const Field& desc) {
  return {.format = desc["format"],
          .size = extent_of(desc["size"]),
          .dimension = desc["dimension"],
          .mips = desc["mips"],
          .samples = desc["samples"],
          .view_format = desc["view_format"]};
}

void define_textures(nb::module_& module, DeviceClass& device) {
  module.def("formats", [] {
    return list_of(std::views::iota(std::size_t{1}, kFormatCount), [](std::size_t index) {
      const FormatInfo& info = info_of(static_cast<Format>(index));
      return nb::make_tuple(str_of(info.name), info.block_size, info.channels, info.block_width,
                            info.block_height, info.depth, info.stencil);
    });
  });

  nb::class_<TextureView>(module, "TextureView").def("view", part_of);
  const nb::class_<TextureSlot, TextureView> slot(module, "TextureSlot");
  nb::class_<Texture>(module, "Texture")
      .def("view", [](const Texture& self) { return TextureView(self); })
      .def("destroy", [](const Texture& self) { without_gil([&] { return self.destroy(); }); });
  const nb::class_<Sampler> sampler(module, "Sampler");

  device.def("create_texture", create_texture)
      .def("read_texture", read_texture)
      .def("write_texture", write_texture)
      .def("create_sampler", create_sampler);
}

}  // namespace halyard::python
