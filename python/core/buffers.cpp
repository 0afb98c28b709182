#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Buffer create_buffer(const Device& self, const nb::kwargs& fields) {
  const Field from(fields);
  const BorrowedBytes data(from["data"].value());
  const BufferDesc desc{.label = from["label"].text(),
                        .size = from["size"],
                        .data = *data,
                        .intent = from["intent"],
                        .uninitialized = from["uninitialized"]};
  return without_gil([&] { return self.create_buffer(desc); });
}

void read_buffer(const Device& self, const Buffer& buffer, std::uint64_t offset, nb::handle out) {
  const BorrowedBytes bytes(out, true);
  if ((*bytes).empty()) return;
  if (buffer.intent() == Intent::read_back) {
    without_gil([&] { return buffer.read(*bytes, offset); });
  } else {
    without_gil([&] { return self.read(buffer.slice(offset), *bytes); });
  }
}

Fence write_buffer(const Device& self, const Buffer& buffer, std::uint64_t offset,
                   nb::handle data) {
  const BorrowedBytes bytes(data);
  if ((*bytes).empty()) return {};
  if (buffer.intent() == Intent::upload) {
    without_gil([&] { return buffer.write(*bytes, offset); });
    return {};
  }
  return without_gil([&] { return self.upload(buffer.slice(offset), *bytes); });
}

}  // namespace

void define_buffers(nb::module_& module, DeviceClass& device) {
  nb::class_<Range>(module, "Range")
      .def("slice", &Range::slice)
      .def("rest", [](const Range& self, std::uint64_t offset) { return self.slice(offset); })
      .def("offset", &Range::offset);
  const nb::class_<Slot, Range> slot(module, "Slot");
  nb::class_<PushSlot>(module, "PushSlot").def("at", &PushSlot::at);
  nb::class_<Buffer>(module, "Buffer")
      .def("range", [](const Buffer& self) { return Range(self); })
      .def("address", [](const Buffer& self) { return value_of(self.address()); })
      .def("destroy", [](const Buffer& self) { without_gil([&] { return self.destroy(); }); });

  device.def("create_buffer", create_buffer)
      .def("read_buffer", read_buffer)
      .def("write_buffer", write_buffer);
}

}  // namespace halyard::python
