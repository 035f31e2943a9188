// Finds the inputs that a value reads, and moves each by one step to see what it is worth.
#include "runtime/analysis/explain/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>
#include <set>

#include "compiler/model/build.h"
#include "runtime/analysis/explain/tree.h"
#include "runtime/analysis/explain/uncertainty.h"
#include "runtime/session/evaluation.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/knobs.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

constexpr size_t kMostInputs = 200;
constexpr size_t kMostVisits = 20'000;
constexpr size_t kLeastWithErrors = 12;
constexpr size_t kMostErrorSteps = 400;
constexpr double kPercentagePoint = 0.01;

// What is explained. A cell's row is found anew each time, since a knob can load its table again.
class Subject {
 public:
  Subject(Inquiry& inquiry, std::string_view name) : inquiry_(inquiry) {
    const Model& model = inquiry.model();
    const auto let = std::ranges::find(model.lets, name, &Definition::name);
    if (name.find('.') != std::string_view::npos) {
      cell_ = parse_cell(model, name);
      formula_ = build::column(model, model.tables[cell_->column.table].self, cell_->column.column);
    } else if (let != model.lets.end()) {
      formula_ = build::let(model, static_cast<int>(let - model.lets.begin()));
    } else if (const int param = model.param_named(name); param >= 0) {
      formula_ = build::param(model, param);
    } else {
      throw unknown_name(model, name);
    }
    if (formula_->type.runs != Runs::None) {
      throw Error(error(fmt::format("`{}` is a list of runs, so it has no one value", name))
                      .suggest("explain something worked out from it, such as its `mean`"));
    }
  }

  Part part() const {
    if (!cell_) return {formula_};
    return {formula_,
            {{formula_->operands[0], {inquiry_.row_with_key(cell_->column.table, cell_->key)}}}};
  }

  // Or in the row that a generated table made its row from.
  bool is_in_its_row(const Knob& knob) const {
    return cell_ && knob.param < 0 && knob.cell.key == cell_->key;
  }

  Value value() const { return inquiry_.value_of(formula_, kExplainStage, part().bindings); }

 private:
  static Error unknown_name(const Model& model, std::string_view name) {
    std::vector<std::string> names = model.param_names();
    for (const Definition& let : model.lets) names.push_back(let.name);
    const auto nearest = nearest_name(name, names);
    return Error(
        error(fmt::format("there is no `let` or param `{}`", name))
            .suggest(nearest ? fmt::format("did you mean `{}`?", *nearest)
                             : "for a cell, give the table, the row's key and the column, as in "
                               "`units.footman.hp`"));
  }

  Inquiry& inquiry_;
  std::optional<CellName> cell_;
  ExprPtr formula_;
};

struct FoundInput {
  std::string name;
  bool is_read = true;  // otherwise it is in a row that a sim may never come to
};

struct FoundInputs {
  std::vector<FoundInput> found;
  bool cut_short = false;
};

bool has_steps(const Type& type) { return type.is(TypeKind::Number) || type.is(TypeKind::Dice); }

// Empty unless the part is a knob that can move by a step.
std::string knob_name(const Model& model, FormulaWalk& walk, const Part& part) {
  if (!has_steps(part.formula->type)) return {};
  if (part.formula->op == Op::Param) return model.params[part.formula->index].name;
  const auto cell = walk.cell_of(part);
  const bool is_typed = cell && (model[cell->column].is_input() || model[cell->column].is_param() ||
                                 walk.is_overridden(cell->column, cell->row));
  return is_typed && !model[cell->column].key ? walk.name_of(*cell) : "";
}

// The nearest come first, so that they are the ones tried when there are too many.
FoundInputs inputs_of(Inquiry& inquiry, const Part& root) {
  FormulaWalk walk(inquiry, kMostInputs);
  FoundInputs inputs;
  std::set<FormulaWalk::Identity> seen;
  std::deque<Part> waiting{root};
  std::deque<Part> possible;
  for (bool is_read = true; !waiting.empty(); is_read = false) {
    for (; !waiting.empty(); waiting.pop_front()) {
      const Part& part = waiting.front();
      if (!seen.insert(walk.identity_of(part)).second) continue;
      std::string name = knob_name(inquiry.model(), walk, part);
      if (!name.empty() && std::ranges::count(inputs.found, name, &FoundInput::name) == 0) {
        if (inputs.found.size() == kMostInputs) return {std::move(inputs.found), true};
        inputs.found.push_back({std::move(name), is_read});
      }
      if (seen.size() + waiting.size() > kMostVisits) {
        inputs.cut_short = true;
        continue;
      }
      Parts parts = walk.parts_of(part);
      inputs.cut_short = inputs.cut_short || parts.cut_short;
      std::ranges::move(parts.found, std::back_inserter(waiting));
      std::ranges::move(parts.possible, std::back_inserter(possible));
    }
    waiting.swap(possible);
  }
  return inputs;
}

Value stepped(const Value& value, double step) {
  if (value.is<double>()) return value.as<double>() + step;
  Dice dice = value.as<Dice>();
  dice.bonus += step;
  return dice;
}

// None for a blank cell.
std::optional<Marginal> marginal_of(Inquiry& inquiry, const Subject& subject, double before,
                                    const std::string& name) {
  const Model& model = inquiry.model();
  const Knob knob = parse_knob(model, name);
  const bool is_param = knob.param >= 0;
  const Type& type = is_param ? model.params[knob.param].type : model[knob.cell.column].type;
  const KnobOptions& options =
      is_param ? model.params[knob.param].knob : model[knob.cell.column].knob;
  Marginal marginal{name, inquiry.knob_value(knob),
                    options.step.value_or(type.flavor == Flavor::Percent ? kPercentagePoint : 1),
                    type.format()};
  if (marginal.today.is<Missing>()) return {};
  const Value after = inquiry.what_if(knob, stepped(marginal.today, marginal.step),
                                      [&] { return subject.value(); });
  if (after.is<double>())
    marginal.change = nearly_equal(after.as<double>(), before) ? 0 : after.as<double>() - before;
  return marginal;
}

// For the first of them, as each costs two more steps for every fitted param.
void add_errors(Inquiry& inquiry, const Subject& subject, std::span<const FitResult> fits,
                const std::set<std::string>& fitted, std::span<Marginal> stats) {
  if (fitted.empty() || std::ranges::all_of(fits, &FitResult::exact)) return;
  stats = stats.first(
      std::min(stats.size(), std::max(kLeastWithErrors, kMostErrorSteps / fitted.size())));
  const MaybeNumbers errors = standard_errors(inquiry, fits, fitted, [&] {
    const Value before = subject.value();
    MaybeNumbers changes(stats.size());
    for (size_t at = 0; before.is<double>() && at < stats.size(); ++at)
      changes[at] = marginal_of(inquiry, subject, before.as<double>(), stats[at].knob)
                        .value_or(Marginal{})
                        .change;
    return changes;
  });
  for (size_t at = 0; at < stats.size(); ++at) stats[at].error = errors[at];
}

}  // namespace

List marginal_texts(const Marginal& marginal, const Format& explained) {
  const auto with_sign = [](double change, Format format) {
    format.decimals.reset();
    return (change > 0 ? "+" : "") + show_value(change, format);
  };
  std::string worth = marginal.change ? with_sign(*marginal.change, explained) : "no answer";
  if (marginal.change && marginal.error)
    worth += " " + standard_error_text(*marginal.error, explained);
  if (marginal.change && marginal.error > std::fabs(*marginal.change))
    worth += " (the rows cannot tell this from 0)";
  return {marginal.knob, show_value(marginal.today, marginal.format),
          with_sign(marginal.step, marginal.format), worth};
}

std::string standard_error_text(double error, const Format& format) {
  const std::string digits = fmt::format("{:.1e}", error);
  std::from_chars(digits.data(), digits.data() + digits.size(), error);
  return "± " + show_value(error, {.percent = format.percent});
}

Explanation explain(Evaluation& evaluation, std::string_view name) {
  Explanation result;
  inquire(evaluation, [&](Inquiry& inquiry) {
    const std::vector<FitResult> fits = inquiry.run_fits();
    inquiry.hold_fits();

    const Subject subject(inquiry, name);
    result.tree = tree_of(inquiry, subject.part(), std::string(name));
    if (!result.tree.value.is<double>()) return;
    const FoundInputs inputs = inputs_of(inquiry, subject.part());
    result.has_untried_inputs = inputs.cut_short;
    for (const FoundInput& input : inputs.found) {
      auto marginal = marginal_of(inquiry, subject, result.tree.value.as<double>(), input.name);
      if (marginal && (input.is_read || marginal->change != 0))
        result.marginals.push_back(std::move(*marginal));
    }
    std::set<std::string> fitted;
    for (const FitResult& fit : fits) {
      for (const FittedParam& param : fit.params) {
        if (!param.pinned && std::ranges::count(result.marginals, param.name, &Marginal::knob) > 0)
          fitted.insert(param.name);
      }
    }
    std::ranges::stable_sort(result.marginals, {}, [&](const Marginal& marginal) {
      return std::tuple(fitted.contains(marginal.knob),
                        !subject.is_in_its_row(parse_knob(inquiry.model(), marginal.knob)),
                        marginal.change ? -std::fabs(*marginal.change) : 1);
    });
    add_errors(inquiry, subject, fits, fitted,
               std::span(result.marginals).first(result.marginals.size() - fitted.size()));
  });
  return result;
}

}  // namespace tare
