#include "field.hpp"

#include <algorithm>
#include <utility>

#include "errors.hpp"
#include "values.hpp"

namespace halyard::python {

Field Field::operator[](const char* key) const { return {nb::object(value_[key]), key}; }

Field Field::at(std::size_t index) const { return {nb::object(value_[index]), name_}; }

std::vector<Field> Field::items() const {
  std::vector<Field> items;
  for (const nb::handle item : value_) items.emplace_back(item, name_);
  return items;
}

std::string_view Field::text() const {
  if (nb::isinstance<nb::bytes>(value_)) {
    const auto bytes = nb::borrow<nb::bytes>(value_);
    return {bytes.c_str(), bytes.size()};
  }
  if (!nb::isinstance<nb::str>(value_)) refuse_type("a string");
  Py_ssize_t size = 0;
  const char* text = PyUnicode_AsUTF8AndSize(value_.ptr(), &size);
  if (text == nullptr) throw nb::python_error();
  return {text, static_cast<std::size_t>(size)};
}

Scalar Field::scalar() const {
  if (PyFloat_Check(value_.ptr()) != 0) return real();
  if (PyObject* index = PyNumber_Index(value_.ptr())) {
    const nb::object number = nb::steal(index);
    if (std::int64_t value = 0; nb::try_cast(number, value)) return value;
    if (std::uint64_t value = 0; nb::try_cast(number, value)) return value;
  }
  PyErr_Clear();
  return real();
}

std::size_t Field::index_among(std::span<const std::string_view> names) const {
  const auto found = std::ranges::find(names, nb::isinstance<nb::str>(value_) ? text() : "");
  if (found != names.end()) return found - names.begin();
  const nb::object index_in = nb::module_::import_("halyard._arguments").attr("index_in");
  return nb::cast<std::size_t>(index_in(list_of(names, str_of), value_, name_));  // It raises.
}

bool Field::truth() const {
  const int truth = PyObject_IsTrue(value_.ptr());
  if (truth < 0) throw nb::python_error();
  return truth != 0;
}

double Field::real() const {
  const double value = PyFloat_AsDouble(value_.ptr());
  if (PyErr_Occurred() == nullptr) return value;
  if (PyErr_ExceptionMatches(PyExc_TypeError) == 0) throw nb::python_error();
  refuse_type("a number");
}

std::int64_t Field::whole(std::int64_t least, std::uint64_t most) const {
  const nb::object number = nb::steal(PyNumber_Index(value_.ptr()));
  if (!number.is_valid()) refuse_type("an integer");
  most = std::min<std::uint64_t>(most, std::numeric_limits<std::int64_t>::max());
  std::int64_t value = 0;
  if (nb::try_cast(number, value) && value >= least && std::cmp_less_equal(value, most)) {
    return value;
  }
  const nb::str message =
      nb::str("{} has to be from {} to {}, not {}").format(name_, least, most, number);
  throw_error({ErrorCode::invalid_argument, message.c_str()});
}

void Field::refuse_type(const char* wanted) const {
  PyErr_Clear();
  const nb::str message =
      nb::str("{} has to be {}, not {}").format(name_, wanted, nb::inst_name(value_));
  throw nb::type_error(message.c_str());
}

std::vector<Constant> constants_of(const Field& pairs) {
  std::vector<Constant> constants;
  for (const Field& pair : pairs.items()) {
    const Field key = pair.at(0);
    if (nb::isinstance<nb::str>(key.value())) {
      const std::string name(key.text());
      constants.push_back({name, Field(pair.at(1).value(), name.c_str()).scalar()});
    } else {
      constants.push_back({static_cast<std::uint32_t>(key), pair.at(1).scalar()});
    }
  }
  return constants;
}

std::vector<PushValue> push_values_of(const nb::dict& named) {
  std::vector<PushValue> values;
  values.reserve(named.size());
  for (const auto [key, value] : named) {
    auto& [name, scalars] = values.emplace_back(Field(key, "the name of a push constant").text());
    if (PyFloat_Check(value.ptr()) != 0 || PyLong_Check(value.ptr()) != 0) {
      scalars.push_back(Field(value).scalar());
      continue;
    }
    const std::string what = "the member '" + std::string(name) + '\'';
    const nb::object flat = nb::module_::import_("halyard._arrays").attr("flattened")(value);
    for (const Field& it : Field(flat, what.c_str()).items()) scalars.push_back(it.scalar());
  }
  return values;
}

CacheFolders cache_folders_of(const Field& cache) {
  if (!nb::isinstance<nb::bool_>(cache.value())) return cache_folders(cache.text());
  return cache ? cache_folders() : CacheFolders{};
}

}  // namespace halyard::python
