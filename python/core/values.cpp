#include "values.hpp"

#include <functional>

namespace halyard::python {

nb::str str_of(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

nb::tuple tuple_of(const compiler::Diagnostic& diagnostic) {
  return nb::make_tuple(
      diagnostic.level == compiler::Diagnostic::Level::error ? "error" : "warning",
      str_of(diagnostic.file.string()), diagnostic.line, diagnostic.column, diagnostic.length,
      str_of(diagnostic.message));
}

Dict dict_of(const Counters& counters) {
  Dict dict;
  for_each_counter(counters, [&](const char* name, std::uint64_t value) { dict[name] = value; });
  return dict;
}

AnyList list_of(std::span<const BindingInfo> bindings) {
  const auto described = [](const BlockField& field) {
    const auto pair_of = [](const Repeat& it) { return nb::make_tuple(it.stride, it.count); };
    return nb::make_tuple(name_of(field.type), field.offset, list_of(field.repeats, pair_of));
  };
  return list_of(bindings, [&](const BindingInfo& binding) {
    return nb::make_tuple(list_of(binding.names, str_of), name_of(binding.kind),
                          name_of(binding.access), nb::make_tuple(binding.set, binding.binding),
                          list_of(binding.block.fields, described), binding.block.reinterpreted,
                          binding.block.packed);
  });
}

Dict dict_of(const EntryPoint& entry_point) {
  Dict dict;
  dict["name"] = str_of(entry_point.name);
  dict["stage"] = name_of(entry_point.stage);
  dict["bindings"] = list_of(entry_point.bindings);
  dict["push_members"] = list_of(entry_point.push_members, [](const PushMember& member) {
    return nb::make_tuple(str_of(member.name), name_of(member.type),
                          list_of(member.offsets, std::identity()));
  });
  return dict;
}

BorrowedBytes::BorrowedBytes(nb::handle object, bool writable) {
  if (PyObject_GetBuffer(object.ptr(), &view_, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) != 0) {
    throw nb::python_error();
  }
}

}  // namespace halyard::python
