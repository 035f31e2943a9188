// Builds the tree as the grammar matches, and puts what stops it into plain words.
#include "runtime/tables/json/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/encoding.h"
#include "runtime/tables/json/grammar.h"
#include "runtime/tables/layout/spelling.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::json {
namespace {

using rules::Lack;

constexpr std::string_view kSpaces = " \t\r\n";

Diagnostic incomplete(Dialect dialect) {
  return error("the JSON stops before it is complete")
      .suggest(dialect == Dialect::Lines
                   ? "each record must end on its own line; a file whose records take several "
                     "lines needs `(format: \"json\")`"
                   : "look for a `\"`, `[`, `{` or comment that is never closed");
}

Diagnostic explain(Lack lack, std::string_view rest, Dialect dialect) {
  if (rest.empty() || rest.starts_with("/*")) return incomplete(dialect);
  if (rest.front() == '\0') return error("this line has a zero byte, which is not text");
  if (lack == Lack::ClosingQuote && rest.front() == '\\') {
    return error("a `\\` in this text starts nothing that JSON knows")
        .suggest(R"(write `\\` for the backslash itself)");
  }
  if (lack == Lack::ClosingQuote) {
    return error("a text in quotes cannot hold a line break or a tab")
        .suggest(R"(add the closing `"` if it is missing, or write `\n` or `\t`)");
  }
  if (lack == Lack::End) {
    return error("there is more here, after the JSON has ended")
        .suggest(
            "put the records between `[` and `]`; a file with one record on each line needs "
            "`(format: \"jsonl\")`");
  }
  const std::string found = excerpt(trim(rest.substr(0, rest.find_first_of(",\r\n", 1))));
  const bool at_punctuation = std::string_view(",:[]{}").find(rest.front()) != std::string::npos;
  return error(fmt::format("this is not valid JSON at `{}`", found))
      .suggest(lack == Lack::Punctuation || at_punctuation
                   ? "look for a missing `,`, `:` or bracket just before it"
                   : "names and text go in double quotes; only numbers such as `0.5`, and "
                     "`true`, `false` and `null`, go without");
}

// The four digits that follow a `\u`.
int code_unit(std::string_view digits) {
  int unit = 0;
  std::from_chars(digits.data(), digits.data() + 4, unit, 16);
  return unit;
}

// Half a surrogate pair comes out as bytes that are not UTF-8.
std::string take_escaped_character(std::string_view& text) {
  const int unit = code_unit(text);
  text.remove_prefix(4);
  const int next = text.starts_with("\\u") ? code_unit(text.substr(2)) : 0;
  if ((unit & 0xfc00) != 0xd800 || (next & 0xfc00) != 0xdc00) return utf8::encode(unit);
  text.remove_prefix(6);
  return utf8::encode(0x10000 + ((unit & 0x3ff) << 10) + (next & 0x3ff));
}

std::string unescaped(std::string_view text) {
  constexpr std::string_view kLetters = "\"\\/bfnrt";
  constexpr std::string_view kMeanings = "\"\\/\b\f\n\r\t";
  std::string plain;
  while (!text.empty()) {
    if (take(text, "\\u")) {
      plain += take_escaped_character(text);
      continue;
    }
    const bool escaped = take(text, "\\");
    plain += escaped ? kMeanings[kLetters.find(text.front())] : text.front();
    text.remove_prefix(1);
  }
  return plain;
}

class Builder {
 public:
  Builder(Document& document, Dialect dialect)
      : document_(document), dialect_(dialect), counted_(document.text.data()) {}

  // `part` is a stretch of the text that lies after those parsed before.
  void parse(std::string_view part);
  // One for each part.
  std::span<const Node> values() { return stored<Node>(pending_); }

  void add(Node::Kind kind, std::string_view written, std::string_view text = {}) {
    pending_.push_back(
        {kind, line_at(written.data()), std::exchange(name_, nullptr), text, {}, written});
  }

  void add_text(std::string_view quoted) { add(Node::Text, quoted, unquoted(quoted)); }

  void name_next(std::string_view quoted) {
    const std::string_view text = unquoted(quoted);
    const Name*& name = names_[text];
    if (name == nullptr) name = &document_.names.emplace_back(text, loose_name(text));
    name_ = name;
  }

  void open(Node::Kind kind, std::string_view bracket) {
    if (std::ssize(open_) >= limits::kJsonDepth) {
      fail(error(fmt::format("lists and records are more than {} deep here", limits::kJsonDepth)),
           bracket.data());
    }
    open_.push_back(pending_.size());
    add(kind, bracket);
  }

  void close(std::string_view bracket) {
    const size_t first_item = open_.back() + 1;
    Node& node = pending_[open_.back()];
    node.items = stored<Node>(std::span(pending_).subspan(first_item));
    node.written = {node.written.data(), bracket.data() + 1};
    pending_.resize(first_item);
    open_.pop_back();
  }

  [[noreturn]] void refuse(Lack lack, const char* position) {
    const std::string_view before(part_.data(), position);
    const std::string_view rest = part_.substr(before.size());
    // In Shift JIS and GBK, the second byte of a letter may be that of `\`.
    const std::string_view line = line_before(position);
    if (line.find('\\') != std::string_view::npos || rest.starts_with('\\')) {
      if (!utf8::is_text(line))
        fail(error("this text is not UTF-8").suggest(kEncodingHelp), position);
    }
    if (rest.empty()) position = part_.data() + before.find_last_not_of(kSpaces);
    fail(explain(lack, rest, dialect_), position);
  }

 private:
  template <class T>
  std::span<const T> stored(std::span<const T> items) {
    if (items.empty()) return {};
    T* const copy = std::pmr::polymorphic_allocator<T>(&document_.memory).allocate(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }

  std::string_view unquoted(std::string_view quoted) {
    const std::string_view text = quoted.substr(1, quoted.size() - 2);
    if (text.find('\\') == std::string_view::npos) return text;
    const std::span<const char> plain = stored<char>(unescaped(text));
    return {plain.data(), plain.size()};
  }

  uint32_t line_at(const char* position) {
    uint32_t line = line_;
    const char* at = counted_;
    for (; at < position; ++at) {
      if (*at == '\n' || (*at == '\r' && at[1] != '\n')) ++line;
    }
    counted_ = at;
    return line_ = line;
  }

  std::string_view line_before(const char* position) const {
    const std::string_view before(document_.text.c_str(), position);
    return before.substr(before.find_last_of("\r\n") + 1);
  }

  [[noreturn]] void fail(Diagnostic problem, const char* position) {
    const auto starts_letter = [](char byte) { return (static_cast<uint8_t>(byte) >> 6) != 2; };
    const auto column = std::ranges::count_if(line_before(position), starts_letter) + 1;
    throw Error(
        problem.in_data(fmt::format("{}:{}:{}", document_.name, line_at(position), column)));
  }

  Document& document_;
  Dialect dialect_;
  std::string_view part_;
  const char* counted_;
  uint32_t line_ = 1;
  const Name* name_ = nullptr;
  std::unordered_map<std::string_view, const Name*> names_;
  // Each list or record that is still open, followed by its items so far.
  std::vector<Node> pending_;
  std::vector<size_t> open_;
};

template <class Rule>
struct Build : tao::pegtl::nothing<Rule> {};

template <Node::Kind kKind>
struct AddAsWritten {
  static void apply(const auto& in, Builder& builder) {
    builder.add(kKind, in.string_view(), kKind == Node::Null ? "" : in.string_view());
  }
};
template <>
struct Build<rules::Null> : AddAsWritten<Node::Null> {};
template <>
struct Build<rules::Bool> : AddAsWritten<Node::Bool> {};
template <>
struct Build<rules::Number> : AddAsWritten<Node::Number> {};
template <>
struct Build<rules::Text> {
  static void apply(const auto& in, Builder& builder) { builder.add_text(in.string_view()); }
};
template <>
struct Build<rules::Key> {
  static void apply(const auto& in, Builder& builder) { builder.name_next(in.string_view()); }
};
template <char kBracket>
struct Build<rules::Open<kBracket>> {
  static void apply(const auto& in, Builder& builder) {
    builder.open(kBracket == '[' ? Node::Array : Node::Object, in.string_view());
  }
};
template <char kBracket>
struct Build<rules::Close<kBracket>> {
  static void apply(const auto& in, Builder& builder) { builder.close(in.string_view()); }
};
template <Lack kLack>
struct Build<rules::Refuse<kLack>> {
  static void apply(const auto& in, Builder& builder) { builder.refuse(kLack, in.begin()); }
};

void Builder::parse(std::string_view part) {
  part_ = part;
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(part.data(), part.size(), "");
  tao::pegtl::parse<rules::Whole, Build>(input, *this);
}

void parse_lines(std::string_view text, Builder& builder) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (!trim(line).empty() && !trim(line).starts_with("//")) builder.parse(line);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

}  // namespace

Document::Document(FileBytes& file, const TableSpec& spec, Dialect dialect)
    : name(file.name()), title(file.title()), text(whole_text(file, spec)) {
  Builder builder(*this, dialect);
  if (dialect == Dialect::Lines) {
    parse_lines(text, builder);
    root = {.kind = Node::Array, .items = builder.values(), .written = text};
    return;
  }
  if (text.find_first_not_of(kSpaces) == std::string_view::npos) {
    throw Error(error(fmt::format("{} is empty", title))
                    .at(spec.declared)
                    .suggest("a JSON file with no records holds `[]`"));
  }
  builder.parse(text);
  root = builder.values().front();
}

}  // namespace tare::io::json
