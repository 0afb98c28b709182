#pragma once

#include <nanobind/nanobind.h>

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "halyard/cache_folders.hpp"
#include "halyard/names.hpp"
#include "halyard/push_constants.hpp"

namespace halyard::python {

namespace nb = nanobind;

/// A Python value on its way into a descriptor, with the name that errors call it by. The package
/// passes a descriptor as a dict, a list as any iterable, and an enumerator as its name, or as its
/// number if it has none.
///
/// It converts to whatever it initialises: `{.count = desc["count"]}`.
class Field {
 public:
  Field(nb::handle value, const char* name = "a value") : value_(nb::borrow(value)), name_(name) {}

  Field operator[](const char* key) const;
  /// An item of a sequence.
  Field at(std::size_t index) const;
  std::vector<Field> items() const;
  nb::handle value() const { return value_; }
  bool given() const { return !value_.is_none(); }

  /// Of a `str` or `bytes`, and valid for as long as that is.
  std::string_view text() const;
  Scalar scalar() const;

  template <class T>
    requires(std::is_arithmetic_v<T> || std::is_enum_v<T>)
  operator T() const {
    if constexpr (NamedEnum<T>) {
      return static_cast<T>(index_among(kNamesOf<T>));
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(operator std::underlying_type_t<T>());
    } else if constexpr (std::is_same_v<T, bool>) {
      return truth();
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real());
    } else {
      return static_cast<T>(whole(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    }
  }

  /// Empty for None.
  template <class T>
  std::optional<T> optional() const {
    return given() ? std::optional(operator T()) : std::nullopt;
  }

  /// One of the module's objects, or an empty one for None.
  template <class T>
  T object() const {
    return given() ? nb::cast<const T&>(value_) : T{};
  }

  template <class T>
  std::vector<T> texts() const {
    std::vector<T> texts;
    for (const Field& item : items()) texts.emplace_back(item.text());
    return texts;
  }

 private:
  std::size_t index_among(std::span<const std::string_view> names) const;
  bool truth() const;
  double real() const;
  std::int64_t whole(std::int64_t least, std::uint64_t most) const;
  [[noreturn]] void refuse_type(const char* wanted) const;

  nb::object value_;
  const char* name_;
};

/// From pairs of a name or id, and a number.
std::vector<Constant> constants_of(const Field& pairs);
/// From numbers or arrays of them. The names are borrowed from `named`.
std::vector<PushValue> push_values_of(const nb::dict& named);
/// From a folder, or from whether to use the user's.
CacheFolders cache_folders_of(const Field& cache);

}  // namespace halyard::python
