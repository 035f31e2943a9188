// Builds formulas from nodes, and reports those that could be read two ways.
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "grammar/parser/build.h"
#include "grammar/parser/literals.h"
#include "grammar/parser/vocabulary.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::parser {
namespace {

using syntax::Expr;
using syntax::ExprKind;

// At least the height of the formula that a node makes.
size_t height(const Node& node) {
  size_t tallest = 0;
  for (const Node& child : node.children) tallest = std::max(tallest, height(child));
  switch (node.kind) {
    case NodeKind::Formula:
    case NodeKind::Group:
    case NodeKind::Test:
    case NodeKind::Index:
      return tallest;
    case NodeKind::Chain:
      return tallest + node.children.size() / 2;
    case NodeKind::Postfix:
      return tallest + node.children.size() - 1;
    case NodeKind::Quantity:
      return 1;
    default:
      return tallest + 1;
  }
}

bool is_bare(const Expr& expr, ExprKind kind) { return expr.kind == kind && !expr.parenthesized; }

bool is_bare_arithmetic(const Expr& expr) {
  return !expr.parenthesized && expr.kind >= ExprKind::Add && expr.kind <= ExprKind::Power;
}

// Makes `expr` the first operand of a new formula in its place.
[[gnu::noinline]] void wrap(Expr& expr, ExprKind kind, Span mark, Span last) {
  Expr outer{.kind = kind, .span = expr.span.through(last), .mark = mark};
  outer.operands.reserve(2);
  outer.operands.push_back(std::move(expr));
  expr = std::move(outer);
}

// Formulas are built in place, as they are too large to pass up a deep stack by value.
class FormulaBuilder {
 public:
  explicit FormulaBuilder(Mistakes& mistakes) : mistakes_(mistakes) {}

  void build(const Node& node, Expr& out) {
    out.span = node.span();
    out.mark = node.first->span;
    if (node.broken) {
      if (node.kind == NodeKind::List || node.kind == NodeKind::Call) add_operands(node, out);
      return;
    }
    switch (node.kind) {
      case NodeKind::Formula:
        return build(node.children[0], out);
      case NodeKind::Group:
        return group(node, out);
      case NodeKind::Atom:
        return atom(*node.first, out);
      case NodeKind::Quantity:
        return quantity(node, out);
      case NodeKind::Template:
        out.kind = ExprKind::Template;
        return add_operands(node, out);
      case NodeKind::If:
        out.kind = ExprKind::If;
        return add_operands(node, out);
      case NodeKind::List:
        return list(node, out);
      case NodeKind::Comprehension:
        return comprehension(node, out);
      case NodeKind::Call:
        return call(node, out);
      case NodeKind::Match:
        return match(node, out);
      case NodeKind::Postfix:
        return postfix(node, out);
      case NodeKind::Prefix:
        return prefix(node, out);
      case NodeKind::Chain:
        return chain(node.children, out);
      case NodeKind::Comparison:
        return comparison(node, out);
      default:
        return;
    }
  }

 private:
  // Turns `expr` into an error. What it holds was read well, and stays to be checked.
  template <typename... Quoted>
  [[gnu::noinline]] void reject(Expr& expr, const Message& message, Span span, Quoted... quoted) {
    mistakes_.add(message, span, {brief(quoted)...});
    expr.kind = ExprKind::Error;
  }

  void add_operands(const Node& node, Expr& out) {
    for (const Node& child : node.children) {
      const bool is_operand = child.kind != NodeKind::Name && child.kind != NodeKind::Module &&
                              child.kind != NodeKind::Operator;
      if (is_operand) build(child, out.operands.emplace_back());
    }
  }

  void group(const Node& node, Expr& out) {
    build(node.children[0], out);
    out.span = node.span();
    out.parenthesized = true;
  }

  [[gnu::noinline]] static void atom(const Token& token, Expr& out) {
    if (token.kind == TokenKind::Name) {
      out.kind = ExprKind::Name;
      out.text = token.spelling;
    } else if (token.kind == TokenKind::Text || token.kind == TokenKind::Piece) {
      out.kind = ExprKind::Text;
      out.text = text_value(token);
    } else if (token.kind == TokenKind::Reserved) {
      out.kind = kind_spelt(token.spelling);
    }
  }

  [[gnu::noinline]] void quantity(const Node& node, Expr& out) {
    const std::string_view spelling = node.first->spelling;
    if (node.first->kind == TokenKind::Dice) {
      dice(spelling, out);
    } else {
      out.kind = ExprKind::Number;
      out.percent = spelling.ends_with('%');
      out.number = number_value(spelling);
      if (std::isinf(out.number)) reject(out, kHugeNumber, out.mark);
    }
    int power = 1;
    for (const Node& child : node.children) {
      if (child.kind == NodeKind::Per) power = -1;
      if (child.kind == NodeKind::Name) out.measure.factors.push_back({name_of(child), power});
    }
    if (!node.children.empty()) out.measure.span = node.children[0].span().through(out.span);
  }

  void dice(std::string_view spelling, Expr& out) {
    const size_t d = spelling.find('d');
    out.number = number_value(spelling.substr(0, d));
    const size_t rule = std::min(spelling.find_first_of("k!"), spelling.size());
    out.sides = number_value(spelling.substr(d + 1, rule - d - 1));
    out.explodes = spelling.ends_with('!');
    const bool keeps = spelling.substr(rule).starts_with('k');
    const double kept =
        keeps && rule + 2 < spelling.size() ? number_value(spelling.substr(rule + 2)) : 1;
    if (out.number > limits::kDiceCount) {
      mistakes_.add(kDiceCount, out.mark, {with_commas(limits::kDiceCount)});
    } else if (out.sides < 1 || out.sides > limits::kDiceSides) {
      mistakes_.add(kDiceSides, out.mark, {with_commas(limits::kDiceSides)});
    } else if (keeps && (kept < 1 || kept > out.number)) {
      mistakes_.add(kDiceKept, out.mark);
    } else if (out.explodes && out.sides == 1) {
      mistakes_.add(kEndlessDice, out.mark);
    } else {
      if (keeps) out.kept = static_cast<int>(spelling[rule + 1] == 'h' ? kept : -kept);
      out.kind = ExprKind::Dice;
    }
  }

  void list(const Node& node, Expr& out) {
    const Node* loop = node.find(NodeKind::Comprehension);
    if (loop != nullptr && node.children.size() == 1) {
      build(*loop, out);
      out.span = node.span();
      return;
    }
    if (loop != nullptr) return reject(out, kLooseFor, loop->children[1].first->span);
    out.kind = ExprKind::List;
    add_operands(node, out);
  }

  void comprehension(const Node& node, Expr& out) {
    out.kind = ExprKind::Comprehension;
    out.mark = node.children[1].first->span;
    build(node.children[0], out.operands.emplace_back());
    out.clauses.resize(node.children.size() - 1);
    for (size_t i = 0; i < out.clauses.size(); ++i) {
      const std::vector<Node>& parts = node.children[i + 1].children;
      out.clauses[i].variable = name_of(parts[0]);
      build(parts[1], out.clauses[i].source);
      if (parts.size() > 2) build(parts[2], out.clauses[i].filter.emplace());
    }
  }

  void call(const Node& node, Expr& out) {
    const Token& name = *node.find(NodeKind::Name)->first;
    out.kind = ExprKind::Call;
    out.text = name.spelling;
    out.mark = name.span;
    if (const Node* module = node.find(NodeKind::Module)) out.module = name_of(*module);
    add_operands(node, out);
  }

  void match(const Node& node, Expr& out) {
    out.kind = ExprKind::Match;
    build(node.children[0], out.operands.emplace_back());
    for (const Node& arm : node.all(NodeKind::Arm)) {
      syntax::Arm& built = out.arms.emplace_back();
      built.span = arm.span();
      for (const Node& name : arm.all(NodeKind::Name)) built.cases.push_back(name_of(name));
      build(arm.children.back(), built.result);
    }
  }

  void postfix(const Node& node, Expr& out) {
    build(node.children[0], out);
    for (const Node& suffix : std::span(node.children).subspan(1)) {
      if (suffix.kind == NodeKind::Field) {
        const Token& name = suffix.first[1];
        wrap(out, name.kind == TokenKind::Name ? ExprKind::Field : ExprKind::Error, name.span,
             name.span);
        out.text = name.spelling;
      } else {
        wrap(out, suffix.broken ? ExprKind::Error : ExprKind::Index, suffix.first->span,
             suffix.span());
        add_operands(suffix, out);
      }
    }
  }

  void prefix(const Node& node, Expr& out) {
    out.kind = node.first->is("-") ? ExprKind::Negate : ExprKind::Not;
    add_operands(node, out);
    const Expr& operand = out.operands[0];
    if (out.kind == ExprKind::Negate && is_bare(operand, ExprKind::Power)) {
      reject(out, kNegatedPower, out.span, operand.operands[0].span, operand.operands[1].span);
    }
  }

  // Operands with operators of one precedence between them.
  void chain(std::span<const Node> parts, Expr& out) {
    if (parts[1].first->is("??")) return fallbacks(parts, out);
    build(parts[0], out);
    if (parts[1].first->is("..") && parts.size() > 3) {
      wrap(out, ExprKind::Error, parts[3].span(), parts.back().span());
      return reject(out, kChainedRange, out.mark);
    }
    for (size_t i = 1; i < parts.size(); i += 2) {
      wrap(out, kind_spelt(parts[i].first->spelling), parts[i].span(), parts[i + 1].span());
      build(parts[i + 1], out.operands.emplace_back());
    }
    const Expr& base = out.operands[0];
    if (out.kind == ExprKind::Power && !base.parenthesized && !base.measure.factors.empty()) {
      reject(out, kPowerOfMeasure, out.span, base.mark, base.measure.span, out.operands[1].span);
    }
  }

  // They group to the right, so that in `a ?? b ?? c` both `a` and `b` stand directly left of one.
  void fallbacks(std::span<const Node> parts, Expr& out) {
    Expr* rest = &out;
    Span unclear;
    for (size_t i = 0; i + 1 < parts.size(); i += 2) {
      rest->kind = ExprKind::Fallback;
      rest->span = parts[i].span().through(parts.back().span());
      rest->mark = parts[i + 1].span();
      rest->operands.resize(2);
      build(parts[i], rest->operands[0]);
      if (i + 3 == parts.size()) build(parts.back(), rest->operands[1]);
      if (!unclear && std::ranges::any_of(rest->operands, is_bare_arithmetic)) unclear = rest->mark;
      rest = &rest->operands[1];
    }
    if (!unclear) return;
    reject(out, kArithmeticBesideFallback, unclear);
    // Regrouped as meant, its operands may hold no mistake.
    out.operands.clear();
  }

  void comparison(const Node& node, Expr& out) {
    const Node& test = node.children[1];
    const Node& sign = test.children[0];
    build(node.children[0], out);
    wrap(out, comparison_kind(*sign.first), sign.span(), node.span());
    add_operands(test, out);
    if (node.children.size() > 2) return reject_chain(node, out);
    const Expr& right = out.operands[1];
    if (right.kind == ExprKind::Range &&
        (out.kind == ExprKind::In || out.kind == ExprKind::NotIn)) {
      reject(out, out.kind == ExprKind::In ? kInRange : kNotInRange, out.span, out.operands[0].span,
             right.operands[0].span, right.operands[1].span);
    }
  }

  void reject_chain(const Node& node, Expr& out) {
    const Node& second = node.children[2];
    Span low = out.operands[0].span;
    Span high = second.children.back().span();
    if (second.first->is(">", ">=")) std::swap(low, high);
    reject(out, kChainedComparison, second.children[0].span(), low, out.operands[1].span, high);
  }

  static ExprKind comparison_kind(const Token& sign) {
    if (sign.is("=")) return ExprKind::Equal;
    return sign.is("not") ? ExprKind::NotIn : kind_spelt(sign.spelling);
  }

  Mistakes& mistakes_;
};

}  // namespace

syntax::Expr error_formula(Span span) { return {.span = span, .mark = span}; }

syntax::Expr build_formula(const Node& node, Mistakes& mistakes) {
  Expr expr = error_formula(node.span());
  if (!node.broken && std::cmp_greater(height(node), limits::kFormulaDepth)) {
    mistakes.add(kTooLong, node.span(), {with_commas(limits::kFormulaDepth)});
  } else {
    FormulaBuilder(mistakes).build(node, expr);
  }
  return expr;
}

}  // namespace tare::parser
