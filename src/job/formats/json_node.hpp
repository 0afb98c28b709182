#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>
#include <limits>
#include <list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "halyard/entry_point.hpp"
#include "halyard/kernel.hpp"
#include "job/input/input_file.hpp"

namespace halyard::jobs {

inline constexpr std::string_view kBackslashAdvice =
    R"(a backslash starts an escape in JSON; write paths with / or \\)";

/// A value in a JSON file that knows where it stands. Asking for what it is not throws a Failure
/// such as `job.json: commands[3].groups: expected a list, found the string "4"`.
class Node {
 public:
  /// Comments are allowed, and a key that occurs twice in one object is an error.
  static std::unique_ptr<const Node> parse(InputFile file);

  Node() = default;
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;

  /// The file and the path in it.
  std::string place() const;
  [[noreturn]] void fail(const std::string& cause) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

  /// Its name in the object that holds it.
  const std::string& key() const { return key_; }
  bool is_null() const { return kind_ == Kind::null; }
  bool is_string() const { return kind_ == Kind::string; }
  /// Whether it is a number that was written with a point or an exponent.
  bool is_real() const { return kind_ == Kind::number && std::holds_alternative<double>(number_); }
  bool is_list() const { return kind_ == Kind::list; }
  bool is_object() const { return kind_ == Kind::object; }

  const std::string& string() const;
  /// A whole number from zero to `most`.
  std::uint64_t count(std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) const;
  std::uint32_t count32() const;
  /// A number or truth value that `type` can hold.
  Scalar scalar(ScalarType type) const;
  /// That value's size_of(type) bytes, zero-extended.
  std::uint64_t bits(ScalarType type) const;

  float float32() const {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits(ScalarType::float32)));
  }
  double float64() const { return std::bit_cast<double>(bits(ScalarType::float64)); }
  bool boolean() const { return bits(ScalarType::boolean) != 0; }
  /// The enumerator whose value is the string's place among `names`. `what` defaults to the key.
  template <class Enum>
  Enum choice(std::span<const std::string_view> names, std::string_view what = {}) const {
    return static_cast<Enum>(index_among(names, what));
  }

  /// Of a list.
  const std::list<Node>& items() const;
  /// Of an object, in the order written.
  const std::list<Node>& members() const;
  /// Fails at the first member that has another key.
  void allow_keys(std::initializer_list<std::string_view> keys) const;
  /// Null if the object has no such member.
  const Node* find(std::string_view key) const;
  const Node& at(std::string_view key) const;

 private:
  class Builder;
  enum class Kind : std::uint8_t { null, boolean, number, string, list, object };

  std::string path() const;
  std::size_t index_among(std::span<const std::string_view> names, std::string_view what) const;

  Kind kind_ = Kind::null;
  const Node* parent_ = nullptr;
  std::size_t index_ = 0;
  std::string key_;  ///< The root's is the file's name.
  std::variant<bool, std::int64_t, std::uint64_t, double> number_;
  std::string text_;          ///< A string's value, or a floating-point number as it was written.
  std::list<Node> children_;  ///< A list, so that the pointers to parents stay good as it grows.
};

}  // namespace halyard::jobs
