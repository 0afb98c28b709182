#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <unordered_set>
#include <utility>
#include <vector>

#include "cli/console/failure.hpp"
#include "cli/files/input_limits.hpp"
#include "cli/formats/json_node.hpp"
#include "io/text.hpp"

namespace halyard::cli {
namespace {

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
    return std::string(kBackslashAdvice);
  }
  if (message.contains("UTF-8")) return "this text is not UTF-8; save the file as UTF-8";

  // Drops the exception's name, the parser's own position, and its echo of the input.
  message.remove_prefix(message.find("] ") + 2);
  if (message.starts_with("parse error")) message.remove_prefix(message.find(": ") + 2);
  return std::string(message.substr(0, message.find("; last read")));
}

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
  Builder(Node& root, std::string_view text) : root_(root), text_(text) {}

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
    return true;
  }

  bool parse_error(std::size_t read, const std::string& /*token*/, const std::exception& error) {
    const std::size_t at = std::min(std::max<std::size_t>(read, 1) - 1, text_.size());
    throw bad_input(explain(text_, at, error.what()))
        .at(root_.key_ + ':' + line_and_column(text_.substr(0, at)));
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
  std::string_view text_;
  std::vector<Container> open_;
  std::string key_;
  Node* last_ = nullptr;
};

std::unique_ptr<const Node> Node::parse(InputFile file) {
  const std::optional<std::string> text = io::decode_text(file.read_rest(kMaxJsonSize));
  if (!text) file.fail(io::kNotText);
  check_cost(*text, file);

  auto root = std::make_unique<Node>();
  root->key_ = file.path().string();
  Builder builder(*root, *text);
  nlohmann::json::sax_parse(*text, &builder, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return root;
}

}  // namespace halyard::cli
