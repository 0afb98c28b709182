#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>
#include <utility>
#include <vector>

#include "io/text.hpp"
#include "job/formats/json_node.hpp"
#include "job/formats/json_syntax.hpp"
#include "job/input/failure.hpp"
#include "job/input/input_limits.hpp"

namespace halyard::jobs {
namespace {

/// Counts what takes far more memory than its text, before any is taken.
void check_cost(std::string_view text, const InputFile& file) {
  // Each value becomes a Node.
  const auto precedes_value = [](char c) { return c == ',' || c == '[' || c == '{'; };
  if (std::cmp_greater(std::ranges::count_if(text, precedes_value), kMaxJsonValues)) {
    file.fail(fmt::format("is over the limit of {} values; put large arrays in .npy files",
                          kMaxJsonValues));
  }
  // At an error, the parser spells out each that it has passed since a string or a number.
  const auto is_control = [](unsigned char c) { return c < ' '; };
  if (std::cmp_greater(std::ranges::count_if(text, is_control), kMaxJsonControls)) {
    file.fail(fmt::format("is over the limit of {} line ends and tabs", kMaxJsonControls));
  }
}

}  // namespace

/// Receives the parser's events. The parser's own tree would keep only the last of two equal keys.
class Node::Builder {
 public:
  Builder(Node& root, std::size_t text_size) : root_(root), text_size_(text_size) {}

  /// Where the parser gave up, if it did.
  const JsonStop& stop() const { return stop_; }

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::boolean, value); }
  bool number_integer(std::int64_t value) { return add(Kind::number, value); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::number, value); }
  bool number_float(double value, const std::string& text) {
    return add(Kind::number, value, text);
  }
  bool string(std::string& text) {
    add(Kind::string, {}, std::move(text));
    check_length(*last_, "the string", last_->text_);
    return true;
  }
  static bool binary(nlohmann::json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& key) {
    check_length(*open_.back().node, "a key", key);
    if (!open_.back().keys.insert(key).second) {
      open_.back().node->fail(fmt::format("the key {:?} occurs twice", key));
    }
    key_ = std::move(key);
    stop_.after_key = true;
    return true;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/,
                   const nlohmann::json::exception& error) {
    stop_.at = std::min(std::max<std::size_t>(read, 1) - 1, text_size_);
    stop_.exception_id = error.id;
    if (!open_.empty()) stop_.closer = open_.back().node->is_object() ? '}' : ']';
    return false;
  }

 private:
  struct Container {
    Node* node;
    std::unordered_set<std::string> keys;
  };

  static void check_length(const Node& node, std::string_view what, std::string_view text) {
    if (text.size() <= kMaxJsonString) return;
    node.fail(fmt::format("{} is over the limit of {} bytes", what, kMaxJsonString));
  }

  bool add(Kind kind, decltype(number_) number = {}, std::string text = {}) {
    stop_.after_key = false;
    last_ = &root_;
    if (!open_.empty()) {
      Node& parent = *open_.back().node;
      last_ = &parent.children_.emplace_back();
      last_->parent_ = &parent;
      last_->index_ = parent.children_.size() - 1;
      if (parent.is_object()) last_->key_ = key_;
    }
    last_->kind_ = kind;
    last_->number_ = number;
    last_->text_ = std::move(text);
    return true;
  }

  bool open(Kind kind) {
    add(kind);
    if (open_.size() == kMaxJsonDepth)
      last_->fail(fmt::format("nested over {} deep", kMaxJsonDepth));
    open_.push_back({.node = last_});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Node& root_;
  std::size_t text_size_;
  JsonStop stop_;
  std::vector<Container> open_;
  std::string key_;
  Node* last_ = nullptr;
};

std::unique_ptr<const Node> Node::parse(InputFile file) {
  const auto text = io::decode_text(file.read_rest(kMaxJsonSize));
  if (!text) file.fail(text.error());
  check_cost(*text, file);

  auto root = std::make_unique<Node>();
  root->key_ = file.path().string();
  Builder builder(*root, text->size());
  if (!nlohmann::json::sax_parse(*text, &builder, nlohmann::json::input_format_t::json,
                                 /*strict=*/true, /*ignore_comments=*/true)) {
    throw bad_input(explain_syntax_error(*text, builder.stop()))
        .at(root->key_ + ':' + line_and_column(*text, builder.stop().at));
  }
  return root;
}

}  // namespace halyard::jobs
