#pragma once

#include <nanobind/nanobind.h>

#include <cstddef>
#include <span>
#include <string_view>

#include "halyard/compiler.hpp"
#include "halyard/names.hpp"

/// The library's plain data as Python's. A struct becomes a dict with the same field names, and an
/// enumerator its name.
namespace halyard::python {

namespace nb = nanobind;

using Dict = nb::typed<nb::dict, nb::str, nb::any>;
using AnyList = nb::typed<nb::list, nb::any>;

/// Bytes that are not UTF-8 become `\xNN`.
nb::str str_of(std::string_view text);

template <class Enum>
nb::str name_of(Enum value) {
  return str_of(to_string(value));
}

template <class Items, class Convert>
AnyList list_of(const Items& items, const Convert& convert) {
  AnyList list;
  for (const auto& item : items) list.append(convert(item));
  return list;
}

nb::tuple tuple_of(const compiler::Diagnostic& diagnostic);
Dict dict_of(const Counters& counters);
Dict dict_of(const EntryPoint& entry_point);
AnyList list_of(std::span<const BindingInfo> bindings);

/// The memory of a contiguous Python object, which cannot move or be freed while this lives.
class BorrowedBytes {
 public:
  explicit BorrowedBytes(nb::handle object, bool writable = false);
  BorrowedBytes(const BorrowedBytes&) = delete;
  BorrowedBytes& operator=(const BorrowedBytes&) = delete;
  ~BorrowedBytes() { PyBuffer_Release(&view_); }

  std::span<std::byte> operator*() const {
    return {static_cast<std::byte*>(view_.buf), static_cast<std::size_t>(view_.len)};
  }

 private:
  Py_buffer view_{};
};

}  // namespace halyard::python
