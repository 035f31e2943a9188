// The tokens as PEGTL input, with the nodes read so far and the state of recovery.
#include "grammar/parser/token_input.h"

#include <iterator>
#include <utility>

#include "grammar/parser/brackets.h"
#include "grammar/parser/diagnose.h"
#include "grammar/parser/landmarks.h"
#include "support/diagnostics/limits.h"

namespace tare::parser {

TokenInput::TokenInput(std::span<Token> tokens, Mistakes& mistakes)
    : tokens_(tokens), at_(&tokens[kEdgeTokens]), mistakes_(mistakes) {}

TokenInput::OpenNode TokenInput::open_node() {
  return {at_, nodes_.size(), slips_, std::exchange(recovered_, false)};
}

void TokenInput::abandon_node(const OpenNode& open) {
  at_ = open.first;
  nodes_.resize(open.children_from);
  recovered_ = open.outer_recovered;
}

void TokenInput::close_node(const OpenNode& open, NodeKind kind, bool fold) {
  // A declaration answers for every mistake inside it.
  const bool broken = std::exchange(recovered_, open.outer_recovered) || stuck_ ||
                      (kind == NodeKind::Declaration && slips_ != open.slips);
  if (fold && !broken && nodes_.size() == open.children_from + 1) return;
  const auto children = nodes_.begin() + static_cast<ptrdiff_t>(open.children_from);
  Node node{kind, broken, open.first, at_};
  node.children.assign(std::make_move_iterator(children), std::make_move_iterator(nodes_.end()));
  nodes_.erase(children, nodes_.end());
  nodes_.push_back(std::move(node));
}

bool TokenInput::descend() {
  if (depth_ < limits::kNesting) {
    ++depth_;
    return true;
  }
  report({&kTooDeep, at_->span, {std::to_string(limits::kNesting)}});
  stuck_ = true;
  return false;
}

void TokenInput::enter(Holds holds) {
  const Token* opener = at_ - 1;
  // The members around a bracket that is never closed go on inside it.
  const bool inherits = opener->partner == nullptr && enclosures_.back().has_members;
  enclosures_.push_back({opener, opener->indent, holds == Holds::Members || inherits});
}

void TokenInput::leave() {
  const Token* opener = enclosures_.back().opener;
  if (!take_if(at_->is(closer_for(*opener)))) missing(kNoCloser);
  if (stuck_ && in_closed_brackets()) {
    at_ = opener->partner + 1;
    stuck_ = false;
    recovered_ = true;
  }
  enclosures_.pop_back();
}

void TokenInput::report(Mistake mistake) {
  ++slips_;
  if (!muted_) mistakes_.add(std::move(mistake));
}

void TokenInput::slip(const Message& message) {
  const bool known = &message == &kReservedName && !reserved_names_.insert(at_->spelling).second;
  if (known || at_->flawed) {
    ++slips_;
  } else {
    report(mistake_at(at_, message));
  }
  // What lacks its keyword may be no declaration at all.
  if (&message == &kNoLet && !at_[1].is("=")) muted_ = true;
}

void TokenInput::missing(const Message& message) { fail(message, at_->starts_line); }

void TokenInput::unexpected(const Message& message) { fail(message, false); }

bool TokenInput::reject(const Message& message) {
  if (stuck_ || at_end()) return false;
  unexpected(message);
  at_ = step_over(at_);
  return true;
}

void TokenInput::fail(const Message& message, bool points_back) {
  if (std::exchange(stuck_, true)) return;
  // A value that runs into a mistake on its own line may not be all that was meant.
  Node* value = at_->starts_line ? nullptr : value_ending_here();
  if (value != nullptr) value->broken = true;
  if (follows_from_earlier_mistake(points_back)) {
    ++slips_;
    return;
  }
  report(diagnose({.at = at_,
                   .expected = &message,
                   .points_back = points_back,
                   .opener = enclosures_.back().opener,
                   .closed = in_closed_brackets(),
                   .value = value}));
}

bool TokenInput::follows_from_earlier_mistake(bool points_back) const {
  const bool touches_previous = points_back || !at_->starts_line;
  const bool previous_explains =
      at_[-1].kind == TokenKind::Bad || reserved_names_.contains(at_[-1].spelling);
  if (touches_previous && previous_explains) return true;
  return !points_back && (at_->flawed || reserved_names_.contains(at_->spelling));
}

Node* TokenInput::value_ending_here() {
  for (std::vector<Node>* nodes = &nodes_; !nodes->empty() && nodes->back().end == at_;) {
    Node& node = nodes->back();
    if (node.kind == NodeKind::Formula || node.kind == NodeKind::Type) return &node;
    nodes = &node.children;
  }
  return nullptr;
}

void TokenInput::resume(bool (*stop)(TokenInput&)) {
  if (!std::exchange(stuck_, false)) return;
  for (; !stop(*this); at_ = step_over(at_)) {
    // A stray closer is part of what is skipped.
    const bool stray = !opener_for(*at_).empty() && at_->partner == nullptr;
    if (!stray && at_block_end()) {
      stuck_ = true;
      return;
    }
  }
  recovered_ = true;
}

bool TokenInput::begin_declaration() {
  uint32_t& indent = enclosures_.front().indent;
  const bool after_mistake = std::exchange(slips_before_declaration_, slips_) != slips_;
  // A missing `{` ends a declaration early; what is left of it holds no new mistake.
  muted_ = after_mistake && !starts_declaration(at_) && (at_->indent > indent || at_->is("}"));
  if (!muted_) indent = at_->indent;
  return true;
}

bool TokenInput::mend_keyword() {
  const std::optional<std::string_view> keyword = meant_keyword(at_);
  if (!keyword) return false;
  report({&kMisspeltKeyword, at_->span, {brief(at_->span), std::string(*keyword)}});
  tokens_[static_cast<size_t>(at_ - tokens_.data())].spelling = *keyword;
  muted_ = true;
  return true;
}

bool TokenInput::in_closed_brackets() const {
  const Token* opener = enclosures_.back().opener;
  return opener != nullptr && opener->partner != nullptr && opener->partner >= at_;
}

// An indented `let` or `param`, or anything indented without a keyword, belongs to the broken
// declaration.
bool TokenInput::at_next_declaration() const {
  if (at_end()) return true;
  const bool indented = at_->indent > enclosures_.back().indent;
  if (starts_declaration(at_))
    return !indented || !(at_->is("let") || (at_->is("param") && at_->starts_line));
  if (indented || !at_->starts_line || enclosures_.size() > 1) return false;
  return is_declaration_keyword(at_) || starts_bare_let(at_) || starts_bare_function(at_) ||
         meant_keyword(at_);
}

bool TokenInput::at_block_end() const {
  if (in_closed_brackets()) return at_ == enclosures_.back().opener->partner;
  const bool in_section = enclosures_.size() > 2 && starts_sim_section(at_);
  return !opener_for(*at_).empty() || in_section || at_next_declaration();
}

bool TokenInput::at_list_end() const {
  if (at_block_end()) return true;
  if (in_closed_brackets() || !at_->starts_line) return false;
  return starts_declaration(at_) ||
         (enclosures_.back().has_members && starts_block_entry(at_) && !starts_arm(at_));
}

bool TokenInput::at_next_entry() const {
  if (!at_->starts_line && !at_[-1].is(",")) return false;
  if (starts_block_entry(at_)) return true;
  // A member with a mistake of its own shows by lining up with the first.
  const Token& first = enclosures_.back().opener[1];
  return at_->kind == TokenKind::Name && at_->starts_line && first.starts_line &&
         first.indent == at_->indent && !at_block_end();
}

bool TokenInput::at_operand_name() const {
  if (at_->kind != TokenKind::Name) return false;
  if (!at_->starts_line) return true;
  const bool in_members = enclosures_.back().has_members;
  const bool next_section = enclosures_.size() > 1 && at_->is("end") && at_[1].is("{");
  return !starts_declaration(at_) && !(in_members && starts_member(at_)) && !next_section;
}

bool TokenInput::at_measure_name() const {
  if (at_->kind != TokenKind::Name || at_->starts_line) return false;
  if (enclosures_.back().has_members && starts_member(at_)) return false;
  return !starts_declaration(at_) && !(at_->is("end") && at_[1].is("{")) && !at_[1].is(".") &&
         !opens_arguments(at_ + 1);
}

// Unlike an operand, a type may stand before `=`.
bool TokenInput::at_type_name() const {
  return at_operand_name() || (at_->kind == TokenKind::Name && at_[1].is("="));
}

bool TokenInput::at_second_word() const {
  if (at_->kind != TokenKind::Name || at_->starts_line || starts_declaration(at_)) return false;
  if (at_[-2].is("param") && at_->is("from")) return false;
  return !(at_[-2].is("key") && starts_member(at_));
}

// In `(range: 1..5 = 2` it is the `)` that is missing.
bool TokenInput::equals_may_compare() const {
  const Token* opener = enclosures_.back().opener;
  return opener == nullptr || !opens_options(opener) || in_closed_brackets();
}

}  // namespace tare::parser
