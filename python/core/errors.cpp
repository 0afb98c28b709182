#include "errors.hpp"

#include "values.hpp"

namespace halyard::python {

void throw_error(const Error& error) {
  if (PyErr_Occurred() != nullptr) throw nb::python_error();
  const nb::object type = nb::module_::import_("halyard._error").attr("Error");
  const nb::object exception = type(name_of(error.code), str_of(error.message));
  PyErr_SetObject(type.ptr(), exception.ptr());
  throw nb::python_error();
}

}  // namespace halyard::python
