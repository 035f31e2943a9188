// The rough tree that the rules leave behind, from which the syntax tree is built.
#pragma once

#include <cstdint>
#include <ranges>
#include <vector>

#include "grammar/parser/token.h"

namespace tare::parser {

enum class NodeKind : uint8_t {
  // Formulas.
  Formula,
  Invalid,
  Atom,
  Quantity,
  Template,
  Group,
  List,
  Comprehension,
  Clause,
  Call,
  Module,
  Postfix,
  Field,
  Index,
  Prefix,
  Chain,
  Comparison,
  Test,
  Operator,
  If,
  Match,
  Arm,
  // Types.
  Type,
  ListOf,
  RowOf,
  OneOf,
  MeasuredType,
  Measure,
  Factor,
  Per,
  Power,
  // Parts of declarations.
  Name,
  Path,
  TableName,
  Like,
  Key,
  ParamWord,
  Options,
  Option,
  Binding,
  Parameters,
  ParamSource,
  Row,
  Filter,
  Message,
  Exception,
  Reason,
  Start,
  StateGroup,
  Step,
  End,
  // Statements.
  Change,
  Branch,
  Loop,
  Block,
  // Declarations.
  Declaration,
  Import,
  MeasureDecl,
  Let,
  Param,
  Function,
  Table,
  Unit,
  Check,
  Fit,
  Sim,
  Show,
  Scenario,
};

struct Node {
  NodeKind kind = NodeKind::Invalid;
  // Reading failed in this node itself, so any of its children may be absent.
  bool broken = false;
  // Its tokens are [first, end).
  const Token* first = nullptr;
  const Token* end = nullptr;
  std::vector<Node> children;

  Span span() const { return first < end ? first->span.through(end[-1].span) : first->span; }

  auto all(NodeKind wanted) const {
    return std::views::filter(children,
                              [wanted](const Node& child) { return child.kind == wanted; });
  }

  const Node* find(NodeKind wanted) const {
    for (const Node& child : children) {
      if (child.kind == wanted) return &child;
    }
    return nullptr;
  }
};

}  // namespace tare::parser
