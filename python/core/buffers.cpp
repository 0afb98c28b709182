#include <algorithm>

#include "objects.hpp"
#include "values.hpp"

namespace halyard::python {
namespace {

Buffer create_buffer(const TrackedDevice& self, const nb::kwargs& fields) {
  const Field from(fields);
  const BorrowedBytes data(from["data"].value());
  const BufferDesc desc{.label = from["label"].text(),
                        .size = from["size"],
                        .data = *data,
                        .intent = from["intent"],
                        .uninitialized = from["uninitialized"]};
  return without_gil([&] { return self.device.create_buffer(desc); });
}

/// Copies to or from a mappable buffer, after only the work that conflicts with that.
void copy_mapped(const Buffer& buffer, std::uint64_t offset, std::span<std::byte> host,
                 Access access) {
  wait_interruptibly([&](std::chrono::nanoseconds timeout) -> Result<> {
    const auto mapping =
        buffer.map({.offset = offset, .size = host.size(), .access = access, .timeout = timeout});
    if (!mapping) return std::unexpected(mapping.error());
    if (access == Access::read) {
      std::ranges::copy(mapping->bytes(), host.begin());
    } else {
      std::ranges::copy(host, mapping->bytes().begin());
    }
    return {};
  });
}

void read_buffer(const TrackedDevice& self, const Buffer& buffer, std::uint64_t offset,
                 nb::handle out) {
  const BorrowedBytes bytes(out, true);
  if ((*bytes).empty()) return;
  if (buffer.intent() == Intent::read_back) {
    copy_mapped(buffer, offset, *bytes, Access::read);
  } else {
    self.wait_for_latest();
    without_gil([&] { return self.device.read(buffer.slice(offset), *bytes); });
  }
}

Fence write_buffer(TrackedDevice& self, const Buffer& buffer, std::uint64_t offset,
                   nb::handle data) {
  const BorrowedBytes bytes(data);
  if ((*bytes).empty()) return {};
  if (buffer.intent() == Intent::upload) {
    copy_mapped(buffer, offset, *bytes, Access::write);
    return {};
  }
  if ((*bytes).size() > DeviceDesc().staging_size) self.wait_for_latest();
  return self.latest =
             without_gil([&] { return self.device.upload(buffer.slice(offset), *bytes); });
}

}  // namespace

void define_buffers(nb::module_& module, DeviceClass& device) {
  nb::class_<Range>(module, "Range").def("slice", &Range::slice).def("offset", &Range::offset);
  const nb::class_<Slot, Range> slot(module, "Slot");
  nb::class_<Buffer>(module, "Buffer")
      .def("range", [](const Buffer& self) { return Range(self); })
      .def("address", [](const Buffer& self) { return value_of(self.address()); });

  device.def("create_buffer", create_buffer)
      .def("read_buffer", read_buffer)
      .def("write_buffer", write_buffer);
}

}  // namespace halyard::python
