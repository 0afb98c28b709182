#include "values.hpp"

#include <array>
#include <functional>

namespace halyard::python {

nb::str str_of(std::string_view text) {
  // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): it is given the size
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "backslashreplace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

Dict dict_of(const Counters& counters) {
  static constexpr auto kCounters =
      std::to_array<std::pair<const char*, std::uint64_t Counters::*>>({
          {"dispatches", &Counters::dispatches},
          {"draws", &Counters::draws},
          {"passes", &Counters::passes},
          {"copies", &Counters::copies},
          {"fills", &Counters::fills},
          {"barriers", &Counters::barriers},
          {"pipeline_binds", &Counters::pipeline_binds},
          {"set_binds", &Counters::set_binds},
          {"push_updates", &Counters::push_updates},
          {"state_updates", &Counters::state_updates},
          {"transitions", &Counters::transitions},
          {"submissions", &Counters::submissions},
          {"recordings", &Counters::recordings},
          {"rebinds", &Counters::rebinds},
          {"pipeline_layouts", &Counters::pipeline_layouts},
          {"native_pipelines", &Counters::native_pipelines},
          {"descriptor_sets", &Counters::descriptor_sets},
          {"descriptor_writes", &Counters::descriptor_writes},
          {"allocations", &Counters::allocations},
          {"transient_bytes", &Counters::transient_bytes},
          {"planning_nanoseconds", &Counters::planning_nanoseconds},
          {"recording_nanoseconds", &Counters::recording_nanoseconds},
          {"shader_modules", &Counters::shader_modules},
          {"cache_bytes_loaded", &Counters::cache_bytes_loaded},
      });
  Dict dict;
  for (const auto& [name, counter] : kCounters) dict[name] = counters.*counter;
  return dict;
}

AnyList list_of(std::span<const BindingInfo> bindings) {
  const auto tuple_of = [](const BlockField& field) {
    const auto pair_of = [](const Repeat& it) { return nb::make_tuple(it.stride, it.count); };
    return nb::make_tuple(std::to_underlying(field.type), field.offset,
                          list_of(field.repeats, pair_of));
  };
  return list_of(bindings, [&](const BindingInfo& binding) {
    return nb::make_tuple(list_of(binding.names, str_of), std::to_underlying(binding.kind),
                          std::to_underlying(binding.access),
                          list_of(binding.block.fields, tuple_of), binding.block.reinterpreted,
                          binding.block.packed);
  });
}

Dict dict_of(const EntryPoint& entry_point) {
  Dict dict;
  dict["name"] = str_of(entry_point.name);
  dict["stage"] = std::to_underlying(entry_point.stage);
  dict["bindings"] = list_of(entry_point.bindings);
  dict["push_size"] = entry_point.push_size;
  dict["push_members"] = list_of(entry_point.push_members, [](const PushMember& member) {
    return nb::make_tuple(str_of(member.name), std::to_underlying(member.type),
                          size_of(member.type), list_of(member.offsets, std::identity()));
  });
  return dict;
}

BorrowedBytes::BorrowedBytes(nb::handle object, bool writable) {
  if (PyObject_GetBuffer(object.ptr(), &view_, writable ? PyBUF_WRITABLE : PyBUF_SIMPLE) != 0) {
    throw nb::python_error();
  }
}

}  // namespace halyard::python
