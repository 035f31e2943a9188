// JSON as games write it: with comments, trailing commas, and any bytes in its strings.
#pragma once

#include <array>
#include <vector>

#include "runtime/tables/tree/builder.h"

namespace tare::io::tree {

// What a `JsonParser` throws where it cannot go on.
struct JsonStop {
  enum Lack : uint8_t { Value, Name, Punctuation, End, ClosingQuote, Shallowness };

  Lack lack;
  const char* position;
};

// Its caller may take a whole value at once, or go through the items of a list or a record. A
// `depth` is the number of those around a value.
class JsonParser {
 public:
  explicit JsonParser(Builder& builder) : builder_(builder) {}

  // What follows reads only this text, which starts on that line.
  void start(std::string_view text, uint32_t line);
  const char* position() const { return at_; }
  uint32_t line() const { return line_; }

  // All of the text is one value.
  Node whole();
  // The gaps on each side of that value.
  void begin();
  void finish();

  Node value(size_t depth);
  // Only checks it.
  void skip_value(size_t depth);
  bool take(char letter);
  // Moves to the next item, or else past the closing bracket.
  bool has_item(char closing, bool is_first);
  // Reads an item's name, and moves to its value.
  std::string_view name();

 private:
  // Zero at the end.
  char peek() const { return at_ < end_ ? *at_ : '\0'; }
  bool reach_item(char closing, bool is_first);
  void skip_gap();
  void skip_long_gap();
  bool skip_comment();
  void pass_letter();
  bool take_digits();
  bool take_number();
  bool take_word(std::string_view word);
  void skip_escape();
  std::string_view quoted(bool unescapes);
  std::string_view item_name(bool unescapes);
  const Name* name_for(std::string_view text);
  template <bool kKeeps>
  void add_value(const Name* name, size_t depth);
  template <bool kKeeps>
  void add_nested(const Name* name, size_t depth);
  Node& next_node();
  [[noreturn]] void stop(JsonStop::Lack lack) const { throw JsonStop{lack, at_}; }

  Builder& builder_;
  const char* at_ = nullptr;
  const char* end_ = nullptr;
  uint32_t line_ = 1;
  // The first `pending_count_` are the items so far of the lists and records that are open.
  std::vector<Node> pending_;
  size_t pending_count_ = 0;
  std::array<const Name*, 256> recent_names_{};
};

// Takes a line of JSON Lines off `text`, up to its line end. Empty if it holds no value.
std::string_view take_json_line(std::string_view& text);

}  // namespace tare::io::tree
