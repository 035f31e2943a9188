// Translates literals, operators and calls.
#include "runtime/formulas/translate/translator.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/formulas/translate/functions.h"
#include "support/text/strings.h"

namespace tare::formulas {
namespace {

// Ranges inside ranges multiply the work.
constexpr size_t kMostSteps = 50'000;

Phrase call_in(Translator& in, const Node& call) {
  // `AVERAGE(IF(test, one range, another))` picks a range, not its cells.
  if (call.operands.size() == 1 && find_function(aggregate_functions(), call.text) != nullptr) {
    const Node& pick = call.operands.front();
    if (pick.is_call("IF") && pick.operands.size() == 3 && !in.range_within(pick.operands[0]) &&
        in.range_within(pick)) {
      const auto of_side = [&](size_t side) {
        return in.value(Node{NodeKind::Call, call.text, 0, {}, {pick.operands[side]}});
      };
      return choice(in.flag(pick.operands[0]), of_side(1), of_side(2));
    }
  }
  for (const auto family : {logic_functions(), number_functions(), text_functions(),
                            aggregate_functions(), lookup_functions()}) {
    const SheetFunction* function = find_function(family, call.text);
    if (function == nullptr) continue;
    if (call.operands.size() < function->fewest || call.operands.size() > function->most) {
      throw Untranslatable{
          fmt::format("Tare has nothing for `{}` with these arguments", call.text)};
    }
    return function->translate(in, call.operands);
  }
  if (call.text.starts_with("__XLUDF"))
    throw Untranslatable{"it uses a function that only Google Sheets has"};
  throw Untranslatable{fmt::format("Tare has nothing for `{}`", io::excerpt(call.text))};
}

Phrase negated(const Phrase& number) {
  if (const double* known = number.literal<double>()) return number_phrase(-*known);
  return made_of({number}, '-' + number.within(Binds::Atom), Sort::Number, Binds::Sign);
}

}  // namespace

const SheetFunction* find_function(std::span<const SheetFunction> family, std::string_view name) {
  const auto found = std::ranges::find(family, name, &SheetFunction::name);
  return found == family.end() ? nullptr : &*found;
}

Phrase Translator::translate(CellId cell, Needs& needs, bool any_case) {
  const ResolvedFormula& formula = *book_.formula(cell);
  if (formula.written->fills_several)
    throw Untranslatable{"it is one formula that fills several cells"};
  cell_ = cell;
  home_ = mapping_.table_with(cell);
  needs_ = &needs;
  any_case_ = any_case;
  catching_ = 0;
  steps_ = 0;
  walks_.clear();
  is_repeated_ = false;
  if (home_ != nullptr) {
    const size_t record = *home_->record_at(home_->line_of(cell.address));
    for (const size_t neighbour : {record - 1, record + 1}) {
      if (neighbour >= home_->lines.size()) continue;
      const ResolvedFormula* other =
          book_.formula(home_->cell_at(home_->lines[neighbour], home_->field_of(cell.address)));
      is_repeated_ = is_repeated_ || (other != nullptr && other->shape == formula.shape);
    }
  }
  return as_result(value(formula.tree));
}

Phrase Translator::value(const Node& node) {
  if (++steps_ > kMostSteps) throw Untranslatable{"its translation would be too long to read"};
  switch (node.kind) {
    case NodeKind::Number:
      return number_phrase(node.number);
    case NodeKind::Text:
      return text_phrase(node.text);
    case NodeKind::Bool:
      return bool_phrase(node.number != 0);
    case NodeKind::Omitted:
      return number_phrase(0);
    case NodeKind::Reference:
    case NodeKind::Array:
      return value(required_range(node));
    case NodeKind::Call:
      return call_in(*this, node);
    case NodeKind::Negate: {
      const Node& operand = node.operands.front();
      return operand.kind == NodeKind::Negate ? number(operand.operands.front())
                                              : negated(number(operand));
    }
    case NodeKind::Percent: {
      const Phrase amount = number(node.operands.front());
      // Not `15%`, which would also be shown as one.
      if (const double* known = amount.literal<double>()) return number_phrase(*known / 100);
      return infix(amount, "/", number_phrase(100));
    }
    case NodeKind::Operator:
      return operation(node);
    case NodeKind::Unreadable:
      throw Untranslatable{node.text};
    default:
      throw Untranslatable{node.text.starts_with('#') ? fmt::format("it has `{}` in it", node.text)
                                                      : "it reads " + node.text};
  }
}

Phrase Translator::operation(const Node& node) {
  const std::string& sign = node.text;
  const Node& left = node.operands.front();
  const Node& right = node.operands.back();
  if (sign == ":") throw Untranslatable{"it works out where a range ends"};
  if (sign == "&") return joined({text(left), text(right)});
  if (sign.find_first_of("<=>") == std::string::npos)
    return infix(number(left), sign, number(right));
  if (std::optional<Phrase> ends = compared_ends(*this, node)) return std::move(*ends);
  return compared(value(left), sign, value(right));
}

// Each side of an `IF` becomes text by itself, so that a word in it never has to pass for a number.
Phrase Translator::text(const Node& node) {
  if (node.kind == NodeKind::Omitted) return text_phrase("");
  if (!node.is_call("IF") || node.operands.size() != 3) return as_text(value(node));
  return choice(flag(node.operands[0]), text(node.operands[1]), text(node.operands[2]));
}

Phrase Translator::caught(const Node& node) {
  ++catching_;
  Phrase result = value(node);
  --catching_;
  return result;
}

std::string Translator::declare(const std::string& name, const std::string& input,
                                const std::string& body) {
  needs_->functions[name] = fmt::format("fn {}({}) = {}", name, input, body);
  return name;
}

}  // namespace tare::formulas
