// How one language spells things, from its file in `languages/`.
//
// An entry is `key = pattern`, or `key =` and then indented lines. In a pattern, `$1` is the first
// piece, `%1` the same in parentheses unless it is one term, and `${name}` a part of a file. An
// entry `key.text` takes the place of `key` for text, and likewise for other kinds of value.
// `key.needs` is code that a file must have once it uses `key`. Code is indented by two spaces a
// level until `finished`.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tare::generate {

using Pieces = std::vector<std::string>;

// From the loosest to the tightest.
enum class Precedence : uint8_t { Choice, Or, And, Not, Comparison, Sum, Product, Unary, Term };

// That of the loosest operator outside any brackets.
Precedence precedence_of(std::string_view code);
// In parentheses, if it binds less tightly than that.
std::string grouped(const std::string& code, Precedence least);
// The offset just past the text literal that starts at `at`.
size_t after_literal(std::string_view code, size_t at);
// Leaves out those that are empty.
std::string joined(std::span<const std::string> pieces, std::string_view separator);

class Language {
 public:
  // Throws `Error` if there is none.
  static const Language& named(std::string_view name);
  // Null if no language's files end that way.
  static const Language* of_file(std::string_view path);
  static std::vector<std::string> names();

  Language(std::string name, std::string_view description);

  const std::string& name() const { return name_; }
  bool has(std::string_view key) const { return entries_.contains(key); }
  const std::string& operator[](std::string_view key) const;
  std::set<std::string> words(std::string_view key) const;
  // "key.kind" if there is such an entry, or else `key`.
  std::string key_for(std::string_view key, std::string_view kind) const;
  std::string fill(std::string_view key, const Pieces& pieces) const;
  std::string fill_parts(std::string_view key,
                         const std::map<std::string, std::string>& parts) const;
  // The first piece as it is, where the language has no such entry.
  std::string fill_or_keep(std::string_view key, const Pieces& pieces) const;

  // A whole number is written with a point unless it `may_be_bare`.
  std::string number(double value, bool may_be_bare = false) const;
  std::string text(std::string_view value) const;
  std::string comment(std::string_view lines) const;
  // Ends in a line end, unless there is nothing to say.
  std::string doc(const Pieces& lines) const;

  std::string negated(const std::string& condition) const;
  std::string all_of(std::span<const std::string> conditions) const;
  std::string any_of(std::span<const std::string> conditions) const;
  std::string compared(const std::string& a, std::string_view sign, const std::string& b) const;
  std::string ternary(const std::string& condition, const std::string& then,
                      const std::string& otherwise) const;

  // With the language's own indentation, and no needless blank line.
  std::string finished(std::string_view code) const;

 private:
  std::string name_;
  std::map<std::string, std::string, std::less<>> entries_;
};

std::vector<std::string_view> split_lines(std::string_view text);

}  // namespace tare::generate
