#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>
#include <vector>

#include "failure.hpp"
#include "input_file.hpp"
#include "json_node.hpp"

namespace halyard::cli {
namespace {

using Json = nlohmann::json;

/// Far more than a job needs, and few enough that walking the tree cannot overflow the stack.
constexpr std::size_t kMaxDepth = 64;
constexpr std::size_t kLongestEcho = 40;
constexpr std::string_view kBlank = " \t\r\n";
constexpr std::string_view kDelimiters = " \t\r\n,:[]{}";

/// "LINE:COLUMN" of what follows `before`, counting characters from one.
std::string line_and_column(std::string_view before) {
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  const auto column = std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80; });
  return fmt::format("{}:{}", std::ranges::count(before, '\n') + 1, column + 1);
}

/// Says in plain words what is wrong at `text[at]`, where the parser gave up with `message`.
std::string explain(std::string_view text, std::size_t at, std::string_view message) {
  const std::string_view before = text.substr(0, at), rest = text.substr(at);
  const std::size_t previous = before.find_last_not_of(kBlank);
  if (text.find_first_not_of(kBlank) == text.npos) return "the file is empty";
  if ((rest.starts_with('}') || rest.starts_with(']')) && previous != text.npos &&
      text[previous] == ',') {
    return fmt::format("JSON allows no comma before '{}'", rest.front());
  }
  if (rest.starts_with('\'') || rest.starts_with("\u201C") || rest.starts_with("\u2018")) {
    return "JSON takes strings in straight double quotes (\")";
  }
  if (rest.starts_with('#')) return "a comment starts with // or /*, not #";
  if (rest.starts_with("NaN") || rest.starts_with("Infinity")) {
    return "JSON has no NaN or Infinity; put such values in a .npy file";
  }
  if (message.contains("invalid literal")) {
    const std::size_t start = before.find_last_of(kDelimiters) + 1;
    const std::string_view word = text.substr(start, text.find_first_of(kDelimiters, at) - start);
    return fmt::format(
        "{:?} is not JSON; strings need quotes, and the only words are true, false and null",
        word.substr(0, kLongestEcho));
  }
  if (message.contains("after backslash") || message.contains("'\\u' must")) {
    return "a backslash starts an escape in JSON; write paths with /";
  }
  if (message.contains("UTF-8")) return "this text is not UTF-8; save the file as UTF-8";

  // Drops the exception's name, the parser's own position, and its echo of the input.
  message.remove_prefix(message.find("] ") + 2);
  if (message.starts_with("parse error")) message.remove_prefix(message.find(": ") + 2);
  return std::string(message.substr(0, message.find("; last read")));
}

}  // namespace

/// Receives the parser's events. The parser's own tree would keep only the last of two equal keys.
class Node::Builder {
 public:
  Builder(Node& root, std::string_view text) : root_(root), text_(text) {}

  bool null() { return add(Kind::null); }
  bool boolean(bool value) { return add(Kind::boolean, value); }
  bool number_integer(std::int64_t value) { return add(Kind::number, value); }
  bool number_unsigned(std::uint64_t value) { return add(Kind::number, value); }
  bool number_float(double value, const std::string& text) {
    return add(Kind::number, value, text);
  }
  bool string(std::string& text) { return add(Kind::string, {}, std::move(text)); }
  static bool binary(Json::binary_t& /*bytes*/) { return false; }
  bool start_object(std::size_t /*size*/) { return open(Kind::object); }
  bool start_array(std::size_t /*size*/) { return open(Kind::list); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool key(std::string& key) {
    if (!open_.back().keys.insert(key).second) {
      open_.back().node->fail(fmt::format("the key {:?} occurs twice", key));
    }
    key_ = std::move(key);
    return true;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/, const Json::exception& error) {
    const std::size_t at = std::min(std::max<std::size_t>(read, 1) - 1, text_.size());
    throw bad_input(explain(text_, at, error.what()))
        .at(root_.key_ + ':' + line_and_column(text_.substr(0, at)));
  }

 private:
  struct Container {
    Node* node;
    std::unordered_set<std::string> keys;
  };

  bool add(Kind kind, decltype(number_) number = {}, std::string text = {}) {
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
    if (open_.size() == kMaxDepth) last_->fail(fmt::format("nested over {} deep", kMaxDepth));
    open_.push_back({.node = last_});
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Node& root_;
  std::string_view text_;
  std::vector<Container> open_;
  std::string key_;
  Node* last_ = nullptr;
};

std::unique_ptr<const Node> Node::parse_file(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  auto root = std::make_unique<Node>();
  root->key_ = path.string();
  Builder builder(*root, text);
  Json::sax_parse(text, &builder, Json::input_format_t::json, /*strict=*/true,
                  /*ignore_comments=*/true);
  return root;
}

}  // namespace halyard::cli
