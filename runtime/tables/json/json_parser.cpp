// Descends through the values, and counts lines as it passes the gaps between them.
#include "runtime/tables/json/json_parser.h"

#include "runtime/tables/cells/byte_words.h"
#include "runtime/tables/tree/scalars.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"

namespace tare::io::tree {
namespace {

bool continues_word(char letter) {
  const int small = letter | ('a' - 'A');
  return (small >= 'a' && small <= 'z') || is_digit(letter) || letter == '_' || letter == '.';
}

// Most names are too short to repay a call.
[[gnu::always_inline]] inline bool is_same_name(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  size_t at = 0;
  while (at + kWordBytes <= left.size() && load_word(&left[at]) == load_word(&right[at]))
    at += kWordBytes;
  while (at < left.size() && left[at] == right[at]) ++at;
  return at == left.size();
}

// The first quote, backslash or control character, or else `end`.
[[gnu::always_inline]] inline const char* past_unescaped(const char* at, const char* end) {
  for (; static_cast<size_t>(end - at) >= kWordBytes; at += kWordBytes) {
    const uint64_t word = load_word(at);
    const uint64_t marks =
        bytes_equal(word, '"') | bytes_equal(word, '\\') | bytes_below(word, ' ');
    if (marks != 0) return at + first_marked(marks);
  }
  while (at < end && *at != '"' && *at != '\\' && static_cast<uint8_t>(*at) >= ' ') ++at;
  return at;
}

}  // namespace

void JsonParser::start(std::string_view text, uint32_t line) {
  at_ = text.data();
  end_ = end_of(text);
  line_ = line;
  pending_count_ = 0;
}

bool JsonParser::take(char letter) {
  if (peek() != letter) return false;
  ++at_;
  return true;
}

[[gnu::always_inline]] inline void JsonParser::skip_gap() {
  if (peek() <= ' ' || peek() == '/') skip_long_gap();
}

[[gnu::always_inline]] inline void JsonParser::pass_letter() {
  const char letter = *at_++;
  if (letter == '\n' || (letter == '\r' && peek() != '\n')) ++line_;
}

void JsonParser::skip_long_gap() {
  while (true) {
    const char* at = at_;
    while (static_cast<size_t>(end_ - at) >= kWordBytes) {
      const size_t spaces = first_marked(load_word(at) ^ ' ' * kEachByte);
      at += spaces;
      if (spaces < kWordBytes) break;
    }
    while (at < end_ && (*at == ' ' || *at == '\t')) ++at;
    at_ = at;
    if (peek() == '\n' || peek() == '\r') {
      pass_letter();
    } else if (peek() != '/' || !skip_comment()) {
      return;
    }
  }
}

bool JsonParser::skip_comment() {
  const std::string_view rest = stretch(at_, end_);
  if (rest.starts_with("//")) {
    while (at_ < end_ && *at_ != '\n' && *at_ != '\r') ++at_;
    return true;
  }
  const size_t closing = rest.starts_with("/*") ? rest.find("*/", 2) : std::string_view::npos;
  if (closing == std::string_view::npos) return false;
  while (at_ < rest.data() + closing + 2) pass_letter();
  return true;
}

[[gnu::always_inline]] inline bool JsonParser::take_digits() {
  const char* at = at_;
  while (at < end_ && is_digit(*at)) ++at;
  return std::exchange(at_, at) != at;
}

[[gnu::always_inline]] inline bool JsonParser::take_number() {
  take('-');
  if (!take('0') && !take_digits()) return false;
  if (take('.') && !take_digits()) return false;
  if (!take('e') && !take('E')) return true;
  if (!take('+')) take('-');
  return take_digits();
}

[[gnu::always_inline]] inline bool JsonParser::take_word(std::string_view word) {
  if (!stretch(at_, end_).starts_with(word)) return false;
  at_ += word.size();
  return true;
}

void JsonParser::skip_escape() {
  constexpr size_t kCodeDigits = 4;
  std::string_view rest = stretch(at_, end_);
  if (!io::take(rest, "\\") || rest.empty()) stop(JsonStop::ClosingQuote);
  const std::string_view code = rest.substr(1, kCodeDigits);
  const bool is_code = rest.front() == 'u' && code.size() == kCodeDigits &&
                       code.find_first_not_of("0123456789abcdefABCDEF") == std::string_view::npos;
  if (!is_code && std::string_view("\"\\/bfnrt").find(rest.front()) == std::string_view::npos)
    stop(JsonStop::ClosingQuote);
  at_ += 2 + (is_code ? kCodeDigits : 0);
}

[[gnu::always_inline]] inline std::string_view JsonParser::quoted(bool unescapes) {
  const char* const first = at_ + 1;
  bool has_escapes = false;
  for (at_ = past_unescaped(first, end_); peek() != '"'; at_ = past_unescaped(at_, end_)) {
    skip_escape();
    has_escapes = true;
  }
  const std::string_view text(first, at_++);
  return has_escapes && unescapes ? builder_.kept_text(unescaped(text)) : text;
}

[[gnu::always_inline]] inline std::string_view JsonParser::item_name(bool unescapes) {
  if (peek() != '"') stop(JsonStop::Name);
  const std::string_view text = quoted(unescapes);
  skip_gap();
  if (!take(':')) stop(JsonStop::Punctuation);
  if (peek() == ' ') ++at_;
  skip_gap();
  return text;
}

std::string_view JsonParser::name() { return item_name(true); }

[[gnu::always_inline]] inline const Name* JsonParser::name_for(std::string_view text) {
  if (text.empty()) return builder_.name_for(text);
  const auto sign = static_cast<uint8_t>(text.size() * 29 + text.front() * 7 +
                                         text[(text.size() - 1) * 7 / 8] * 11 + text.back());
  const Name*& recent = recent_names_[sign];
  if (recent == nullptr || !is_same_name(recent->first, text)) recent = builder_.name_for(text);
  return recent;
}

[[gnu::always_inline]] inline bool JsonParser::reach_item(char closing, bool is_first) {
  skip_gap();
  if (!is_first && peek() != closing) {
    if (!take(',')) stop(JsonStop::Punctuation);
    skip_gap();
  }
  return !take(closing);
}

bool JsonParser::has_item(char closing, bool is_first) { return reach_item(closing, is_first); }

[[gnu::always_inline]] inline Node& JsonParser::next_node() {
  if (pending_count_ == pending_.size()) pending_.emplace_back();
  return pending_[pending_count_++];
}

template <bool kKeeps>
[[gnu::always_inline]] inline void JsonParser::add_value(const Name* name, size_t depth) {
  const char* const first = at_;
  const char letter = peek();
  if (letter == '{' || letter == '[') return add_nested<kKeeps>(name, depth);
  Node::Kind kind = Node::Text;
  std::string_view text;
  if (letter == '"') {
    text = quoted(kKeeps);
  } else {
    kind = letter <= '9' ? Node::Number : letter == 'n' ? Node::Null : Node::Bool;
    const bool is_whole = kind == Node::Number ? take_number()
                          : kind == Node::Null ? take_word("null")
                                               : take_word("true") || take_word("false");
    if (!is_whole || continues_word(peek())) throw JsonStop{JsonStop::Value, first};
    text = {first, kind == Node::Null ? first : at_};
  }
  if (kKeeps)
    next_node() = {
        .kind = kind, .line = line_, .name = name, .text = text, .written = {first, at_}};
}

template <bool kKeeps>
void JsonParser::add_nested(const Name* name, size_t depth) {
  if (depth >= size_t{limits::kTreeDepth}) stop(JsonStop::Shallowness);
  const char* const first = at_++;
  const uint32_t first_line = line_;
  const size_t around = pending_count_;
  const bool is_record = *first == '{';
  for (bool is_first = true; reach_item(is_record ? '}' : ']', is_first); is_first = false) {
    const std::string_view text = is_record ? item_name(kKeeps) : "";
    add_value<kKeeps>(is_record && kKeeps ? name_for(text) : nullptr, depth + 1);
  }
  if (!kKeeps) return;
  const std::span<const Node> items =
      builder_.kept<Node>({pending_.data() + around, pending_count_ - around});
  pending_count_ = around;
  next_node() = {.kind = is_record ? Node::Object : Node::Array,
                 .line = first_line,
                 .name = name,
                 .items = items,
                 .written = {first, at_}};
}

Node JsonParser::value(size_t depth) {
  add_value<true>(nullptr, depth);
  return pending_[--pending_count_];
}

void JsonParser::skip_value(size_t depth) { add_value<false>(nullptr, depth); }

void JsonParser::begin() {
  // Files that were joined into JSON Lines may each have brought a byte-order mark.
  take_word("\xef\xbb\xbf");
  skip_gap();
}

void JsonParser::finish() {
  skip_gap();
  if (at_ != end_) stop(JsonStop::End);
}

Node JsonParser::whole() {
  begin();
  const Node root = value(0);
  finish();
  return root;
}

std::string_view take_json_line(std::string_view& text) {
  size_t size = 0;
  while (size + kWordBytes <= text.size() && bytes_below(load_word(&text[size]), '\r' + 1) == 0)
    size += kWordBytes;
  while (size < text.size() && text[size] != '\n' && text[size] != '\r') ++size;
  const std::string_view line = text.substr(0, size);
  text.remove_prefix(size);
  const std::string_view trimmed = trim(line);
  return trimmed.empty() || trimmed.starts_with("//") ? std::string_view() : line;
}

}  // namespace tare::io::tree
