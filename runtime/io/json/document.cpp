// Builds the tree from the parser's events, and puts its complaints into plain words.
#include "runtime/io/json/document.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "grammar/diagnostic.h"
#include "grammar/limits.h"
#include "runtime/io/cells/flaw.h"
#include "runtime/io/cells/text.h"
#include "runtime/io/encoding.h"
#include "runtime/io/layout/header.h"

namespace tare::io::json {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

// Leaves the parser's position where the builder can see it.
struct Cursor {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char** at;

  reference operator*() const { return **at; }
  Cursor& operator++() {
    ++*at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return *at == *other.at; }
};

Diagnostic explain(std::string_view before, std::string_view rest, std::string_view complaint,
                   Dialect dialect) {
  const auto says = [&](std::string_view words) {
    return complaint.find(words) != std::string_view::npos;
  };
  const std::string found = excerpt(trim(rest.substr(0, rest.find_first_of(",\r\n", 1))));
  if (says("UTF-8")) return error("this text is not UTF-8").suggest(kEncodingHelp);
  if (says("overflow")) return error("this number is too large");
  if (says("unexpected end of input") || says("missing closing")) {
    return error("the JSON stops before it is complete")
        .suggest(dialect == Dialect::Lines
                     ? "each record must end on its own line; a file whose records take several "
                       "lines needs `(format: \"json\")`"
                     : "look for a `\"`, `[`, `{` or comment that is never closed");
  }
  if (says("control character")) {
    return error("a text in quotes cannot hold a line break or a tab")
        .suggest(R"(add the closing `"` if it is missing, or write `\n` or `\t`)");
  }
  if (says("invalid string")) {
    return error("a `\\` in this text starts nothing that JSON knows")
        .suggest(R"(write `\\` for the backslash itself)");
  }
  if (says("expected end of input")) {
    return error("there is more here, after the JSON has ended")
        .suggest(
            "put the records between `[` and `]`; a file with one record on each line needs "
            "`(format: \"jsonl\")`");
  }
  if (trim(before).ends_with(',') && (rest.starts_with(']') || rest.starts_with('}'))) {
    return error(fmt::format("JSON allows no comma before `{}`", rest.front()))
        .suggest("take the last comma out");
  }
  Diagnostic problem = error(fmt::format("this is not valid JSON at `{}`", found));
  if (says("invalid literal") || says("invalid number") || says("object key")) {
    return problem.suggest(
        "names and text go in double quotes; only numbers such as `0.5`, and "
        "`true`, `false` and `null`, go without");
  }
  return problem.suggest("look for a missing `,`, `:` or bracket just before it");
}

class Builder : public nlohmann::json_sax<nlohmann::json> {
 public:
  Builder(Document& document, std::string_view text, Dialect dialect)
      : document_(document), dialect_(dialect), text_(text), counted_(text.data()) {}

  // `part` is a stretch of the text that lies after those parsed before.
  void parse(std::string_view part, Node& into) {
    open_ = {&into};
    at_ = value_end_ = part.data();
    const char* end = part.data() + part.size();
    nlohmann::json::sax_parse(Cursor{&at_}, Cursor{&end}, this,
                              nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
    // The parser takes a zero byte for the end.
    if (at_ != end) fail(error("this line has a zero byte, which is not text"), at_ - 1);
  }

  bool null() override { return add(Node::Null); }
  bool boolean(bool value) override { return add(Node::Bool, value ? "true" : "false"); }
  bool number_integer(int64_t value) override {
    return add(Node::Number, value == 0 ? "-0" : std::to_string(value));
  }
  bool number_unsigned(uint64_t value) override { return add(Node::Number, std::to_string(value)); }
  bool number_float(double /*value*/, const std::string& written) override {
    std::string text = written;
    // The parser puts in the locale's mark.
    std::ranges::replace(text, ',', '.');
    return add(Node::Number, std::move(text));
  }
  bool string(std::string& text) override { return add(Node::Text, text); }
  bool binary(binary_t& /*bytes*/) override { return false; }
  bool start_object(size_t /*size*/) override { return open(Node::Object); }
  bool start_array(size_t /*size*/) override { return open(Node::Array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(std::string& text) override {
    const auto [name, is_new] = document_.names.try_emplace(text);
    if (is_new) name->second = loose_name(text);
    name_ = &*name;
    value_end_ = at_;
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::detail::exception& complaint) override {
    // What could not be read starts after the last thing that could.
    const size_t last = std::max<size_t>(at_ - text_.data(), 1) - 1;
    const size_t start =
        std::min(text_.find_first_not_of(" \t\r\n,:", value_end_ - text_.data()), last);
    fail(explain(text_.substr(0, start), text_.substr(start), complaint.what(), dialect_),
         text_.data() + start);
  }

 private:
  bool add(Node::Kind kind, std::string text = {}) {
    // A number is known to have ended only once the letter after it has been taken.
    const bool overshot = kind == Node::Number && !is_digit(at_[-1]);
    value_end_ = overshot ? at_ - 1 : at_;
    open_.back()->items.push_back(
        {kind, line_at(value_end_), std::exchange(name_, nullptr), std::move(text)});
    return true;
  }

  bool open(Node::Kind kind) {
    if (std::ssize(open_) > limits::kJsonDepth) {
      fail(error(fmt::format("lists and records are more than {} deep here", limits::kJsonDepth)),
           at_ - 1);
    }
    add(kind);
    open_.push_back(&open_.back()->items.back());
    return true;
  }

  bool close() {
    open_.back()->items.shrink_to_fit();
    open_.pop_back();
    value_end_ = at_;
    return true;
  }

  uint32_t line_at(const char* position) {
    for (; counted_ < position; ++counted_) {
      if (*counted_ == '\n' || (*counted_ == '\r' && counted_[1] != '\n')) ++line_;
    }
    return line_;
  }

  [[noreturn]] void fail(Diagnostic problem, const char* position) {
    std::string_view line(text_.data(), position);
    line.remove_prefix(line.find_last_of("\r\n") + 1);
    const auto starts_letter = [](char byte) { return (static_cast<uint8_t>(byte) >> 6) != 2; };
    throw Error(problem.in_data(fmt::format("{}:{}:{}", document_.name, line_at(position),
                                            std::ranges::count_if(line, starts_letter) + 1)));
  }

  Document& document_;
  Dialect dialect_;
  std::string_view text_;
  const char* at_ = nullptr;
  const char* value_end_ = nullptr;
  const char* counted_;
  uint32_t line_ = 1;
  const Name* name_ = nullptr;
  std::vector<Node*> open_;
};

void parse_lines(std::string_view text, Builder& builder, Node& into) {
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    if (!trim(line).empty() && !trim(line).starts_with("//")) builder.parse(line, into);
    text.remove_prefix(std::min(line.size() + 1, text.size()));
  }
}

}  // namespace

Document::Document(FileBytes& file, const TableSpec& spec, Dialect dialect)
    : name(file.name()), title(file.title()) {
  const std::string text = whole_text(file, spec);
  Builder builder(*this, text, dialect);
  Node values{Node::Array};
  if (dialect == Dialect::Lines) {
    parse_lines(text, builder, values);
    root = std::move(values);
    return;
  }
  if (text.find_first_not_of(kSpaces) == std::string_view::npos) {
    throw Error(error(fmt::format("{} is empty", title))
                    .at(spec.declared)
                    .suggest("a JSON file with no records holds `[]`"));
  }
  builder.parse(text, values);
  root = std::move(values.items.front());
}

}  // namespace tare::io::json
