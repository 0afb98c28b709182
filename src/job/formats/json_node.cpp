#include "job/formats/json_node.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

#include "job/input/failure.hpp"
#include "job/input/spelling.hpp"

namespace halyard::jobs {
namespace {

/// Below this, a double that is whole stands for exactly one integer.
constexpr double kExactIntegers = 0x1p53;

bool is_plain_key(std::string_view key) {
  return !key.empty() &&
         std::ranges::all_of(key, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
}

}  // namespace

std::string Node::path() const {
  if (!parent_) return {};
  const std::string above = parent_->path();
  if (parent_->is_list()) return fmt::format("{}[{}]", above, index_);
  if (!is_plain_key(key_)) return fmt::format("{}[{:?}]", above, key_);
  return above.empty() ? key_ : above + '.' + key_;
}

std::string Node::place() const {
  const Node* root = this;
  while (root->parent_) root = root->parent_;
  return root == this ? key_ : root->key_ + ": " + path();
}

void Node::fail(const std::string& cause) const { throw bad_input(cause).at(place()); }

void Node::fail_expecting(std::string_view expected) const {
  std::string found = text_;
  switch (kind_) {
    case Kind::null: found = "null"; break;
    case Kind::string: found = fmt::format("the string {:?}", text_); break;
    case Kind::list: found = "a list"; break;
    case Kind::object: found = "an object"; break;
    case Kind::boolean:
    case Kind::number:
      if (found.empty()) found = std::visit([](auto n) { return fmt::to_string(n); }, number_);
  }
  fail(fmt::format("expected {}, found {}", expected, found));
}

const std::string& Node::string() const {
  if (!is_string()) fail_expecting("a string");
  return text_;
}

std::uint64_t Node::count(std::uint64_t most) const {
  if (kind_ == Kind::number) {
    if (const auto* whole = std::get_if<std::uint64_t>(&number_); whole && *whole <= most) {
      return *whole;
    }
    if (const auto* real = std::get_if<double>(&number_);
        real && *real >= 0 && *real == std::floor(*real) && *real < kExactIntegers &&
        static_cast<std::uint64_t>(*real) <= most) {
      return static_cast<std::uint64_t>(*real);
    }
  }
  fail_expecting(most == std::numeric_limits<std::uint64_t>::max()
                     ? "a whole number from 0 to 2^64 - 1"
                     : fmt::format("a whole number from 0 to {}", most));
}

std::uint32_t Node::count32() const {
  return static_cast<std::uint32_t>(count(std::numeric_limits<std::uint32_t>::max()));
}

Scalar Node::scalar(ScalarType type) const {
  if (kind_ != Kind::number && kind_ != Kind::boolean) {
    fail_expecting(type == ScalarType::boolean ? "true or false" : "a number");
  }
  // An integer that does not fit in 64 bits is read as a double, which may round into the range.
  if (const auto* real = std::get_if<double>(&number_);
      real && std::abs(*real) >= kExactIntegers &&
      (type == ScalarType::int64 || type == ScalarType::uint64)) {
    fail_expecting("an integer that fits in 64 bits, written in digits alone");
  }
  const Scalar value = std::visit([](auto number) { return Scalar(number); }, number_);
  if (const auto bits = value.to_bits(type); !bits) fail(bits.error().message);
  return value;
}

std::uint64_t Node::bits(ScalarType type) const { return must(scalar(type).to_bits(type)); }

std::size_t Node::index_among(std::span<const std::string_view> names,
                              std::string_view what) const {
  const auto found = std::ranges::find(names, string());
  if (found == names.end()) fail(unknown_name(what.empty() ? key_ : what, text_, names));
  return found - names.begin();
}

const std::list<Node>& Node::items() const {
  if (!is_list()) fail_expecting("a list");
  return children_;
}

const std::list<Node>& Node::members() const {
  if (!is_object()) fail_expecting("an object");
  return children_;
}

void Node::allow_keys(std::initializer_list<std::string_view> keys) const {
  for (const Node& member : members()) {
    if (std::ranges::find(keys, member.key_) == keys.end()) {
      fail(unknown_name("key", member.key_, keys));
    }
  }
}

const Node* Node::find(std::string_view key) const {
  const auto found = std::ranges::find(members(), key, &Node::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Node& Node::at(std::string_view key) const {
  const Node* member = find(key);
  if (!member) fail(fmt::format("the key {:?} is missing", key));
  return *member;
}

}  // namespace halyard::jobs
