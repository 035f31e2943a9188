// The message, labels and help for each way that an operation can fail.
#include "runtime/session/evaluator/fault_wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/session/evaluator/row_names.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

const char* const kWordingStage = "a message";

class FaultWording {
 public:
  FaultWording(Evaluator& evaluator, const ExprPtr& cause, const Bindings& bindings)
      : evaluator_(evaluator), cause_(*cause), bindings_(bindings) {}

  Diagnostic diagnostic() {
    switch (cause_.op) {
      case Op::Require:
        return error(text_of(cause_.operands[2]));
      case Op::Find:
      case Op::Rows:
        return missing_row();
      case Op::Item:
        return missing_item();
      case Op::Lookup:
        return found_nothing();
      case Op::Each:
      case Op::EachOf:
        // No item was found to blame, so the operands' variable has no value to show.
        return error("this list cannot be worked out for one of its items");
      case Op::Convert:
        return error(fmt::format("`{}` is not {}", operand(0), cause_.type.description()));
      case Op::Range:
        return with_operands(
            fmt::format("the range `{}..{}` has more than {} numbers, which is the limit",
                        operand(0), operand(1), with_commas(limits::kRows)));
      case Op::MakeDice:
        return with_operands(
                   fmt::format("{} dice of {} sides cannot be rolled", operand(0), operand(1)))
            .suggest(fmt::format("both must be whole: up to {} dice, of 1 to {} sides",
                                 with_commas(limits::kDiceCount), with_commas(limits::kDiceSides)));
      case Op::DicePart:
        return with_operands(fmt::format("`{}` are not plain dice, so they have no one {}",
                                         operand(0),
                                         cause_.index == 0 ? "count" : "number of sides"))
            .suggest("`.count` and `.sides` are for dice such as `2d6 + 3`");
      case Op::DicePercentile:
        return error(fmt::format("`percentile` needs a share from 0% to 100%, not {}", operand(1)));
      case Op::Successes:
        return with_operands(fmt::format("`successes` cannot count the dice of `{}`", operand(0)))
            .suggest("give it dice of one kind with no bonus, as in `successes(10d10, 8)`");
      case Op::Choose:
        return with_operands(fmt::format("cannot count the ways to choose {} out of {}", operand(1),
                                         operand(0)))
            .suggest(
                "both must be whole, the first 0 or more, and the answer not too large for a "
                "number");
      case Op::Combinations:
        return error(fmt::format("cannot go through the ways to choose {} of these items",
                                 operand(1)))
            .suggest(fmt::format("choose a whole number of them, 0 or more; the limit is {} ways",
                                 with_commas(limits::kRows)));
      case Op::Trials:
        return error(fmt::format("cannot run {} trials", operand(0)))
            .suggest(fmt::format("give a whole number from 1 to {}", with_commas(limits::kTrials)));
      case Op::Pick:
        return error("`pick` cannot choose by these weights")
            .suggest("none may be negative or infinite, and at least one must be above 0");
      case Op::Equilibrium:
        return error("`equilibrium` found no mix that nothing beats")
            .suggest("every value in the table must be finite");
      case Op::Interpolate:
        return error("`interpolate` cannot draw a line through these points")
            .suggest(
                "give it two lists of the same length, with at least one point, and no x twice");
      case Op::Clamp:
        return with_operands(
                   fmt::format(
                       "`clamp` has a lower limit of {}, which is above its upper limit of {}",
                       operand(1), operand(2)))
            .suggest("write the value first, then the lower limit, then the upper one");
      default:
        if (family_of(cause_.op) == Family::Arithmetic && cause_.type.is(TypeKind::Dice) &&
            cause_[1].type.is(TypeKind::Dice)) {
          return error(fmt::format("`{}` and `{}` are more than {} dice, which is the limit",
                                   operand(0), operand(1), with_commas(limits::kDiceCount)));
        }
        return family_of(cause_.op) == Family::Aggregate ? aggregate() : undefined();
    }
  }

 private:
  std::string operand(size_t index) {
    return shown_value(evaluator_, cause_.operands[index], bindings_);
  }
  std::string text_of(const ExprPtr& text) {
    return show_value(evaluator_.value_of(text, kWordingStage, bindings_), {});
  }
  double number_of(const ExprPtr& number) {
    return evaluator_.value_of(number, kWordingStage, bindings_).as<double>();
  }
  std::string called(std::string_view otherwise) const {
    return cause_.name.empty() ? std::string(otherwise) : "`" + cause_.name + "`";
  }

  Diagnostic with_operands(std::string message) {
    Diagnostic fault = error(std::move(message));
    const auto is_inside = [&](Span span) {
      return span.source == cause_.span.source && span.begin >= cause_.span.begin &&
             span.end <= cause_.span.end && span != cause_.span;
    };
    // An operand that came in as a function's argument stands somewhere else.
    if (!std::ranges::all_of(cause_.operands, is_inside, &Expr::span)) return fault.at(cause_.span);
    for (size_t index = 0; index < cause_.operands.size(); ++index) {
      if (cause_[index].op != Op::Constant) fault.at(cause_[index].span, "is " + operand(index));
    }
    return fault;
  }

  Diagnostic missing_row() {
    const Model& model = evaluator_.model();
    const Table& table = model.tables[cause_.table];
    if (table.is_grid() && has_too_many_rows(evaluator_, cause_.table)) {
      return error(fmt::format("`{}` has more than {} rows, which is the limit", table.name,
                               with_commas(limits::kRows)))
          .at(table.span);
    }
    std::vector<std::string> keys;
    keys.reserve(cause_.operands.size());
    for (const ExprPtr& key : cause_.operands) keys.push_back(text_of(build::key_text(model, key)));
    return unknown_key(evaluator_, cause_.table, fmt::to_string(fmt::join(keys, ",")));
  }

  Diagnostic missing_item() {
    if (cause_[0].op == Op::First) return found_nothing();
    const auto length =
        static_cast<int64_t>(number_of(build::arithmetic(Op::Length, {cause_.operands[0]})));
    return error(fmt::format("a list of {} has no item {}", counted(length, "item"), operand(1)))
        .suggest(
            "items are counted from 1; put `?? value` after it to say what to use when there is "
            "none");
  }

  Diagnostic found_nothing() {
    return error(cause_.op == Op::Lookup
                     ? "`lookup` found no row with a value that low"
                     : fmt::format("{} found nothing to work with", called("this")))
        .suggest("put `?? value` directly after it to say what to use when there is nothing");
  }

  Diagnostic aggregate() {
    if (number_of(build::count(cause_.operands[0])) == 0) return found_nothing();
    if (cause_.op == Op::Percentile) {
      const double fraction = number_of(cause_.operands[1]);
      if (fraction < 0 || fraction > 1)
        return error(fmt::format("there is no percentile at {}",
                                 show_value(fraction, {.percent = true})))
            .suggest("give one from `0%` to `100%`");
    }
    if (cause_[0].type.runs == Runs::Exact && !has_infinite_items()) {
      return error(fmt::format("{} does not settle: ever longer and rarer runs keep changing it, "
                               "so it may be infinite",
                               called("this")))
          .suggest(
              "end the runs where the game would, as with `or steps >= 200` in `until`, or "
              "cap the value with `min`");
    }
    if (!has_infinite_items())
      return too_large(error(fmt::format("{} is too large to hold", called("this"))));
    return error(fmt::format("{} is undefined, because some of its items are infinite",
                             called("this")))
        .suggest("leave them out with `where`, or cap them with `min`");
  }

  static Diagnostic too_large(Diagnostic fault) {
    return fault.note("a number can be at most about 1.8e308")
        .suggest("cap it with `min(..., limit)`, or work with its `log10`");
  }

  // The operation has a value for these operands, so only its size can be the fault.
  bool overflows() {
    if (!cause_.type.is(TypeKind::Number)) return false;
    std::vector<double> x;
    for (const ExprPtr& operand : cause_.operands) {
      if (!operand->type.is(TypeKind::Number)) return false;
      x.push_back(number_of(operand));
    }
    if (std::ranges::any_of(x, [](double one) { return one == 0 || std::isinf(one); }))
      return false;
    if (cause_.op == Op::Power) return x[0] > 0 || nearly_whole(x[1]);
    const Trait trait = trait_of(cause_.op);
    return trait == Trait::Operator || trait == Trait::Rounds || cause_.op == Op::Exp ||
           cause_.op == Op::Mod;
  }

  bool has_infinite_items() {
    Clause clause = build::over(cause_.operands[0]);
    if (!clause.variable->type.is(TypeKind::Number)) return true;
    clause.filter = build::test(
        Op::Equal, {build::arithmetic(Op::Abs, {clause.variable}), build::number(HUGE_VAL)});
    return number_of(build::count(build::each({&clause, 1}, clause.variable))) > 0;
  }

  Diagnostic undefined() {
    std::vector<std::string> values;
    values.reserve(cause_.operands.size());
    for (size_t index = 0; index < cause_.operands.size(); ++index)
      values.push_back(operand(index));

    std::string working = fmt::format("{}({})", cause_.name, fmt::join(values, ", "));
    if (trait_of(cause_.op) == Trait::Operator) {
      if (cause_.op == Op::Power && values[0].starts_with('-')) values[0] = "(" + values[0] + ")";
      working = fmt::format("{} {} {}", values[0], operation(cause_.op).name, values[1]);
    }
    if (overflows())
      return too_large(with_operands(fmt::format("`{}` is too large to hold", working)));
    Diagnostic fault = with_operands(fmt::format("`{}` is undefined", working));
    if (cause_.op == Op::Divide && number_of(cause_.operands[1]) == 0 &&
        cause_[1].op != Op::Constant && cause_[1].span) {
      return fault.suggest(
          fmt::format("say what it should be in this case: `if {} == 0 then 0 else ...`",
                      cause_[1].span.one_line()));
    }
    return fault.suggest("use `if` to say what it should be in this case");
  }

  Evaluator& evaluator_;
  const Expr& cause_;
  const Bindings& bindings_;
};

}  // namespace

Diagnostic word_fault(Evaluator& evaluator, const ExprPtr& cause, const Bindings& bindings) {
  return FaultWording(evaluator, cause, bindings).diagnostic();
}

Diagnostic word_unfinished(const Expr& sim, OutcomesStatus status) {
  if (status == OutcomesStatus::TooManyStates) {
    return error(fmt::format(
                     "`{}` can be in more than {} states at once, which is the limit of `outcomes`",
                     sim.name, with_commas(limits::kLiveStates)))
        .suggest("use `trials`, or round the state so that more of its values agree");
  }
  if (status == OutcomesStatus::TooManyValues) {
    return error(fmt::format("the states that `{}` can be in at once hold more than {} values, "
                             "which is the limit of `outcomes`",
                             sim.name, with_commas(limits::kLiveValues)))
        .suggest("use `trials`, or smaller groups");
  }
  if (status == OutcomesStatus::TooManyPaths) {
    return error(fmt::format("the draws in one step of `{}` can fall in more than {} ways, which "
                             "is the limit of `outcomes`",
                             sim.name, with_commas(limits::kLiveStates)))
        .suggest("use `trials`, or draw in several smaller parts");
  }
  if (status == OutcomesStatus::Fault) {
    return error(fmt::format("a very rare turn of `{}` has an undefined result", sim.name))
        .suggest("look for a `0 / 0` or a search that finds nothing, behind a small `chance`");
  }
  return error(fmt::format("`{}` has not ended after {}, which is its limit", sim.name,
                           counted(sim.index, "step")))
      .at(sim.span)
      .at(sim[kUntil].span, "this is still false")
      .suggest(
          "add `or steps >= 200` to `until` to call it a draw, or raise the limit with `(limit: "
          "n)`");
}

std::string shown_value(Evaluator& evaluator, const ExprPtr& formula, const Bindings& bindings) {
  const ExprPtr shown = build::without_rows(evaluator.model(), formula);
  return show_value(evaluator.value_of(shown, kWordingStage, bindings), shown->type.format());
}

bool has_too_many_rows(Evaluator& evaluator, int table) {
  double rows = 1;
  for (const Clause& clause : evaluator.model().tables[table].clauses) {
    rows *= evaluator.value_of(build::arithmetic(Op::Length, {clause.source}), kWordingStage)
                .as<double>();
  }
  return rows > limits::kRows;
}

}  // namespace tare
