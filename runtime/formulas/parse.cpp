// Builds a formula's tree on a stack, as the grammar matches its parts.
#include <fast_float/fast_float.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "runtime/formulas/grammar.h"
#include "runtime/formulas/syntax.h"
#include "runtime/tables/layout/sheet.h"
#include "support/text/strings.h"
#include "support/text/unicode.h"

namespace tare::formulas {
namespace {

// Excel allows 8,192 characters, and 64 functions inside each other.
constexpr size_t kLongestFormula = size_t{3} * 8192;
constexpr int kDeepestBrackets = 100;
constexpr size_t kMostOperators = 1000;

struct TreeStack {
  io::Address origin;
  std::vector<Node> nodes;
  // Where each call, array or table part that is still open lies in `nodes`.
  std::vector<size_t> open;
  std::string sheet;
  size_t operators = 0;
  // The text of each reference.
  std::vector<std::string_view> references;

  void start(Node node) {
    open.push_back(nodes.size());
    nodes.push_back(std::move(node));
  }

  void finish() {
    const auto owner = nodes.begin() + static_cast<ptrdiff_t>(open.back());
    open.pop_back();
    std::move(owner + 1, nodes.end(), std::back_inserter(owner->operands));
    nodes.erase(owner + 1, nodes.end());
  }

  void wrap(Node owner, ptrdiff_t count) {
    if (++operators > kMostOperators) throw std::length_error("too many operators");
    std::move(nodes.end() - count, nodes.end(), std::back_inserter(owner.operands));
    nodes.erase(nodes.end() - count, nodes.end());
    nodes.push_back(std::move(owner));
  }
};

std::string unquoted(std::string_view text, char mark) {
  if (!text.starts_with(mark)) return std::string(text);
  std::string plain;
  for (size_t at = 1; at + 1 < text.size(); at += text[at] == mark ? 2 : 1) plain += text[at];
  return plain;
}

// An open side, as `A:C` has no rows, reaches from 0 to `last`.
Coordinate coordinate_of(size_t written, bool fixed, size_t own, size_t if_open) {
  if (written == 0) return {static_cast<int64_t>(if_open)};
  return {static_cast<int64_t>(written - 1) - (fixed ? 0 : static_cast<int64_t>(own)), fixed};
}

bool has_fixed_row(std::string_view corner) {
  const size_t digits = corner.find_first_of("0123456789");
  return digits != std::string_view::npos && digits > 0 && corner[digits - 1] == '$';
}

Node cells_node(std::string_view text, io::Address origin) {
  const size_t colon = text.find(':');
  const std::string_view first = text.substr(0, colon);
  const std::string_view last = text.substr(colon + 1);
  const std::optional<io::Corner> from = io::parse_corner(first);
  const std::optional<io::Corner> to = io::parse_corner(last);
  // `ZZZ1` lies beyond the last column, and so is a name.
  if (!from || !to || from->column > io::kSheetColumns) return {NodeKind::Name, std::string(text)};
  return {.kind = NodeKind::Reference,
          .reference = {coordinate_of(from->row, has_fixed_row(first), origin.row, 0),
                        coordinate_of(from->column, first.starts_with('$'), origin.column, 0),
                        coordinate_of(to->row, has_fixed_row(last), origin.row, io::kSheetRows - 1),
                        coordinate_of(to->column, last.starts_with('$'), origin.column,
                                      io::kSheetColumns - 1),
                        colon != std::string_view::npos}};
}

void on(rules::Number, std::string_view text, TreeStack& stack) {
  Node node{NodeKind::Number};
  fast_float::from_chars(text.data(), text.data() + text.size(), node.number);
  stack.nodes.push_back(std::isfinite(node.number) ? std::move(node)
                                                   : Node{NodeKind::Error, "#NUM!"});
}

void on(rules::Text, std::string_view text, TreeStack& stack) {
  stack.nodes.push_back({NodeKind::Text, unquoted(text, '"')});
}

void on(rules::ErrorValue, std::string_view text, TreeStack& stack) {
  stack.sheet.clear();
  stack.nodes.push_back({NodeKind::Error, std::string(text)});
}

void on(rules::Sheet, std::string_view text, TreeStack& stack) {
  stack.sheet = unquoted(text.substr(0, text.size() - 1), '\'');
}

void on(rules::Cells, std::string_view text, TreeStack& stack) {
  Node node = cells_node(text, stack.origin);
  std::string sheet = std::exchange(stack.sheet, {});
  if (node.kind == NodeKind::Reference) {
    node.text = std::move(sheet);
    stack.references.push_back(text);
  }
  stack.nodes.push_back(std::move(node));
}

void on(rules::Name, std::string_view text, TreeStack& stack) {
  const std::string word = io::fold_case(text);
  Node node{NodeKind::Name, std::string(text)};
  if (!stack.sheet.empty())
    node.operands.push_back({NodeKind::Text, std::exchange(stack.sheet, {})});
  stack.nodes.push_back(word == "true" || word == "false"
                            ? Node{NodeKind::Bool, "", word == "true" ? 1.0 : 0.0}
                            : std::move(node));
}

void on(rules::TableName, std::string_view text, TreeStack& stack) {
  stack.start({NodeKind::TablePart, std::string(text.substr(0, text.size() - 1))});
}

void on(rules::ThisRow, std::string_view, TreeStack& stack) {
  stack.nodes.push_back({NodeKind::Text, "#This Row", 1});
}

// `number` tells `#Data` from a column whose name starts with `#`.
void on(rules::PartName, std::string_view text, TreeStack& stack) {
  Node node{NodeKind::Text, "", text.starts_with('#') ? 1.0 : 0.0};
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\'' && at + 1 < text.size()) ++at;
    node.text += text[at];
  }
  stack.nodes.push_back(std::move(node));
}

void on(rules::FunctionName, std::string_view text, TreeStack& stack) {
  text.remove_suffix(1);
  io::take(text, "_xlfn.");
  io::take(text, "_xlws.");
  stack.start({NodeKind::Call, routines::upper_case(text)});
}

void on(rules::ArrayRow, std::string_view, TreeStack& stack) {
  Node& array = stack.nodes[stack.open.back()];
  if (array.number == 0)
    array.number = static_cast<double>(stack.nodes.size() - stack.open.back() - 1);
}

void on(rules::Signed, std::string_view text, TreeStack& stack) {
  const std::string_view signs = text.substr(0, text.find_first_not_of("+-@ \t\r\n"));
  const auto minuses = std::ranges::count(signs, '-');
  // Two of them turn true into 1.
  if (minuses > 0) stack.wrap({NodeKind::Negate}, 1);
  if (minuses > 0 && minuses % 2 == 0) stack.wrap({NodeKind::Negate}, 1);
}

template <class Sign, class Side>
void on(rules::Step<Sign, Side>, std::string_view text, TreeStack& stack) {
  const bool is_double = text.starts_with("<>") || text.starts_with("<=") || text.starts_with(">=");
  stack.wrap({NodeKind::Operator, std::string(text.substr(0, is_double ? 2 : 1))}, 2);
}

void on(rules::Percent, std::string_view, TreeStack& stack) { stack.wrap({NodeKind::Percent}, 1); }
void on(rules::Omitted, std::string_view, TreeStack& stack) { stack.nodes.emplace_back(); }
void on(rules::ArrayStart, std::string_view, TreeStack& stack) { stack.start({NodeKind::Array}); }
void on(rules::Array, std::string_view, TreeStack& stack) { stack.finish(); }
void on(rules::Call, std::string_view, TreeStack& stack) { stack.finish(); }
void on(rules::TablePart, std::string_view, TreeStack& stack) { stack.finish(); }

template <class Rule>
struct Build : tao::pegtl::nothing<Rule> {};

template <class Rule>
  requires requires(TreeStack& stack) { on(Rule{}, std::string_view(), stack); }
struct Build<Rule> {
  template <class Input>
  static void apply(const Input& input, TreeStack& stack) {
    on(Rule{}, input.string_view(), stack);
  }
};

// Before parsing, which recurses. No way of quoting can hide how many brackets are opened.
bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool quoted = false;
  int opened = 0;
  for (const char letter : text) {
    if (letter == '"') quoted = !quoted;
    if (letter == '(' || letter == '{') {
      ++depth;
      ++opened;
    }
    if (!quoted && (letter == ')' || letter == '}')) depth = std::max(depth - 1, 0);
    if (depth > kDeepestBrackets || opened > static_cast<int>(kMostOperators)) return true;
  }
  return false;
}

bool parse_into(std::string_view text, TreeStack& stack) {
  if (text.size() > kLongestFormula || is_too_deep(text)) return false;
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text.data(), text.size(), "");
  try {
    return tao::pegtl::parse<rules::Formula, Build>(input, stack) && stack.nodes.size() == 1;
  } catch (const std::length_error&) {
    return false;
  }
}

std::string copied_corner(std::string_view text, io::Address origin, io::Address cell) {
  const io::Corner corner = io::parse_corner(text).value_or(io::Corner{});
  std::string copied;
  if (corner.column > 0) {
    copied = text.starts_with('$')
                 ? '$' + io::column_letters(corner.column - 1)
                 : io::column_letters((corner.column - 1 + cell.column - origin.column) %
                                      io::kSheetColumns);
  }
  if (corner.row == 0) return copied;
  return copied +
         (has_fixed_row(text)
              ? '$' + std::to_string(corner.row)
              : std::to_string((corner.row - 1 + cell.row - origin.row) % io::kSheetRows + 1));
}

}  // namespace

std::optional<Node> parse_formula(std::string_view text, io::Address origin) {
  TreeStack stack{origin};
  if (!parse_into(text, stack)) return {};
  return std::move(stack.nodes.front());
}

std::string copied_formula(std::string_view text, io::Address origin, io::Address cell) {
  TreeStack stack{origin};
  std::string copied = "=";
  const char* done = text.data();
  if (origin == cell || !parse_into(text, stack)) stack.references.clear();
  for (const std::string_view reference : stack.references) {
    const size_t colon = reference.find(':');
    copied.append(done, reference.data())
        .append(copied_corner(reference.substr(0, colon), origin, cell));
    if (colon != std::string_view::npos)
      copied += ':' + copied_corner(reference.substr(colon + 1), origin, cell);
    done = reference.data() + reference.size();
  }
  return copied.append(done, text.data() + text.size());
}

}  // namespace tare::formulas
