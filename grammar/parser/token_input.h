// The tokens as PEGTL input, with the nodes read so far and the state of recovery.
//
// A mistake makes the input stuck: no token matches and nothing more is reported, so every rule
// ends with what it has, until one of them finds a place to resume.
#pragma once

#include <set>
#include <span>
#include <string_view>
#include <tao/pegtl/internal/marker.hpp>
#include <vector>

#include "grammar/parser/mistakes.h"
#include "grammar/parser/node.h"

namespace tare::parser {

// What a pair of brackets holds.
enum class Holds : uint8_t { Values, Members };

class TokenInput {
 public:
  using iterator_t = const Token*;

  TokenInput(std::span<Token> tokens, Mistakes& mistakes);

  template <tao::pegtl::rewind_mode Mode>
  auto mark() {
    return tao::pegtl::internal::marker<iterator_t, Mode>(at_);
  }

  const Token* at() const { return at_; }
  bool stuck() const { return stuck_; }
  bool take_if(bool wanted) {
    if (!wanted || stuck_) return false;
    ++at_;
    return true;
  }

  // Nodes.
  struct OpenNode {
    const Token* first;
    size_t children_from;
    size_t slips;
    bool outer_recovered;
  };
  OpenNode open_node();
  void abandon_node(const OpenNode& open);
  // With `fold`, a sound node that has one child gives way to it.
  void close_node(const OpenNode& open, NodeKind kind, bool fold);
  std::vector<Node> take_nodes() { return std::move(nodes_); }

  // Nesting. `descend` fails at the limit; otherwise `ascend` must follow.
  bool descend();
  void ascend() { --depth_; }
  // Around the inside of the bracket that was just taken. `leave` takes its partner.
  void enter(Holds holds);
  void leave();

  // Mistakes. `slip` reads on; the others make the input stuck.
  void slip(const Message& message);
  void missing(const Message& message);
  void unexpected(const Message& message);
  // Steps over the token here, unless it ends the source.
  bool reject(const Message& message);
  // Moves to the first token at which `stop` holds, if one comes before the block ends.
  void resume(bool (*stop)(TokenInput&));
  bool begin_declaration();
  bool mend_keyword();

  // Questions about the token here.
  bool at_end() const { return at_->kind == TokenKind::Edge; }
  bool in_closed_brackets() const;
  bool at_next_declaration() const;
  bool at_block_end() const;
  bool at_list_end() const;
  bool at_next_entry() const;
  bool at_operand_name() const;
  bool at_measure_name() const;
  bool at_type_name() const;
  bool at_second_word() const;
  bool equals_may_compare() const;

 private:
  struct Enclosure {
    const Token* opener = nullptr;  // none around a declaration
    uint32_t indent = 0;
    bool has_members = false;
  };

  void fail(const Message& message, bool points_back);
  void report(Mistake mistake);
  bool follows_from_earlier_mistake(bool points_back) const;
  Node* value_ending_here();

  std::span<Token> tokens_;
  const Token* at_;
  Mistakes& mistakes_;
  std::vector<Node> nodes_;
  std::vector<Enclosure> enclosures_ = {{}};
  std::set<std::string_view> reserved_names_;
  size_t slips_ = 0;  // mistakes met, whether reported or not
  size_t slips_before_declaration_ = 0;
  int depth_ = 0;
  bool stuck_ = false;
  bool recovered_ = false;  // within the innermost open node
  bool muted_ = false;      // it is a guess that a declaration stands here at all
};

}  // namespace tare::parser
