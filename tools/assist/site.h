// What the words around one word say about it. It needs no syntax tree, so a mistake hides nothing.
#pragma once

#include "tools/assist/knowledge.h"
#include "tools/assist/token_shapes.h"

namespace tare::assist {

class Site {
 public:
  // The tokens are those of `source`, or of a text that is the same up to `at`.
  Site(const Knowledge& knowledge, const Source& source, std::span<const Token> tokens,
       const Token* at);

  // The options that the word is among: "column", "from" and so on. Empty elsewhere.
  std::string_view options_owner() const;
  // The option whose value it is in, or empty.
  std::string_view option() const;
  bool names_option() const;
  bool has_option(std::string_view name) const;
  bool is_in_type() const;
  bool is_after_number() const;
  // Directly inside the braces of a declaration or of a sim's section.
  bool is_in_block() const;
  bool holds_statements(size_t depth) const;
  bool starts_member() const { return is_in_block() && member == at; }
  // The table that is being declared, filled by a `unit`, or shown; -1 if there is none.
  int table() const;
  // The same, where its columns can be named by themselves.
  int self() const;

  // Innermost last. A type that is not known is an error.
  std::vector<Member> locals() const;
  // Of the formula `[first, last]`.
  Type type_of(const Token* first, const Token* last, std::span<const Member> locals) const;
  // Of the chain that ends at `last`.
  Type type_before(const Token* last) const {
    return type_of(start_of_chain(last), last, locals());
  }
  // What the word stands for.
  Mention mention() const;

  const Token* at;
  const Token* head;               // the first word of its declaration
  const Token* member;             // the first word of its line in a block, or else `head`
  std::vector<const Token*> open;  // the brackets around it, outermost first

 private:
  const Token* options_bracket() const;
  Span original(const Token& token) const;
  void add_local(std::vector<Member>& locals, const Token* name, const Token* limit) const;
  void add_function_locals(std::vector<Member>& locals) const;
  void add_statement_locals(std::vector<Member>& locals) const;
  void add_loop_locals(std::vector<Member>& locals) const;

  const Knowledge& knowledge_;
  const Source& source_;
};

// The name at an offset, or that ends there.
std::optional<Mention> mention_at(const Knowledge& knowledge, const Source& source,
                                  uint32_t offset);
// Every mention of the symbol declared there, in file and source order.
std::vector<Mention> mentions_of(const Knowledge& knowledge, Span definition);

}  // namespace tare::assist
