// The public face of an evaluation: takes names as text, and runs the work on a large stack.
#include "runtime/session/evaluation.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/check.h"
#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/session/evaluator/faults.h"
#include "runtime/session/evaluator/row_names.h"
#include "runtime/session/evaluator/rows.h"
#include "runtime/session/knobs.h"
#include "runtime/session/tables.h"
#include "support/platform/glob.h"
#include "support/platform/large_stack.h"

namespace tare {
namespace {

constexpr int64_t kRowsInSummary = 20;
constexpr int64_t kRowsInShow = 1000;
constexpr int64_t kItemsInSummary = 100;

// All in one pass, since a file may have thousands.
std::vector<NamedValue> named_values(Evaluator& evaluator,
                                     const std::vector<std::pair<std::string, ExprPtr>>& wanted) {
  plan::Query query{"values"};
  for (const auto& [name, formula] : wanted) {
    query.formulas.push_back(build::without_rows(evaluator.model(), formula));
    query.formula_names.push_back(name);
  }
  const std::vector<Answer> answers = evaluator.ask(query);
  std::vector<NamedValue> values;
  for (const ExprPtr& formula : query.formulas) {
    const Answer& answer = answers[values.size()];
    if (answer.fault) throw Error(explain_fault(evaluator, formula, {}));
    values.push_back({wanted[values.size()].first, evaluator.decoded(answer, formula->type),
                      formula->type.format()});
  }
  return values;
}

std::vector<Shown> summary(Evaluator& evaluator) {
  const Model& model = evaluator.model();
  std::vector<std::pair<std::string, ExprPtr>> wanted;
  for (int index = 0; index < std::ssize(model.params); ++index)
    wanted.emplace_back(model.params[index].name, build::param(model, index));
  for (int index = 0; index < std::ssize(model.lets); ++index) {
    const ExprPtr let = build::let(model, index);
    if (let->type.runs != Runs::None) continue;
    wanted.emplace_back(model.lets[index].name, let->type.is(TypeKind::List)
                                                    ? build::first(let, kItemsInSummary + 1)
                                                    : let);
  }
  std::vector<Shown> shown;
  for (NamedValue& value : named_values(evaluator, wanted)) {
    if (auto* items = std::get_if<List>(&value.value);
        items != nullptr && std::ssize(*items) > kItemsInSummary) {
      items->resize(kItemsInSummary);
      value.name += fmt::format(" (first {})", kItemsInSummary);
    }
    shown.emplace_back(std::move(value));
  }
  for (const std::string& name : model.table_names()) {
    shown.emplace_back(
        shown_table(evaluator, whole_table(model, model.table_named(name), {}), kRowsInSummary));
  }
  return shown;
}

std::vector<Shown> shows(Evaluator& evaluator) {
  std::vector<std::pair<std::string, ExprPtr>> wanted;
  for (const Show& show : evaluator.model().shows) {
    if (show.value) wanted.emplace_back(show.title, show.value);
  }
  std::vector<NamedValue> values = named_values(evaluator, wanted);
  auto next = values.begin();
  std::vector<Shown> shown;
  for (const Show& show : evaluator.model().shows) {
    shown.push_back(show.value ? Shown(std::move(*next++))
                               : Shown(shown_table(evaluator, show, kRowsInShow)));
  }
  return shown;
}

int table_with_inputs(const Model& model, std::string_view name, std::string_view source) {
  const int index = table_named(model, name);
  if (model.tables[index].origin != Origin::Generated) return index;
  throw Error(
      error(fmt::format("the rows of `{}` are made by its `for`, so they cannot come from {}", name,
                        source))
          .at(model.tables[index].span));
}

}  // namespace

Evaluation::Evaluation(std::shared_ptr<const Model> model, EvaluationOptions options) {
  for (const auto& [name, path] : options.data) table_with_inputs(*model, name, "a file");
  evaluator_ = std::make_unique<Evaluator>(std::move(model), std::move(options));
}

Evaluation::~Evaluation() = default;

const Model& Evaluation::model() const { return evaluator_->model(); }

const std::shared_ptr<const Model>& Evaluation::shared_model() const {
  return evaluator_->shared_model();
}

const EvaluationOptions& Evaluation::options() const { return evaluator_->machinery().options; }

std::unique_ptr<Evaluation> Evaluation::copy() const { return copy(options()); }

std::unique_ptr<Evaluation> Evaluation::copy(EvaluationOptions options) const {
  auto made = std::make_unique<Evaluation>(evaluator_->shared_model(), std::move(options));
  made->work([&](Evaluator& evaluator) { evaluator.copy_from(*evaluator_); });
  made->settings_ = settings_;
  made->relative_ = relative_;
  return made;
}

void Evaluation::carry_over(const Evaluation& earlier) {
  const auto put_knobs = [&](bool cells) {
    for (const auto& [knob, value] : earlier.settings_) {
      if ((knob.find('.') != std::string::npos) == cells) put(knob, value);
    }
  };
  // Params first, since they may decide which rows there are.
  put_knobs(false);
  bind_as(earlier);
  put_knobs(true);
}

void Evaluation::borrow_rows(Evaluation& earlier) {
  earlier.work([&](Evaluator& lender) {
    work([&](Evaluator& evaluator) { evaluator.inputs().share_rows(lender.inputs(), false); });
  });
}

void Evaluation::batch(const std::function<void()>& calls) {
  work([&](Evaluator&) { calls(); });
}

void Evaluation::work(const std::function<void(Evaluator&)>& task) {
  const bool is_outermost = !std::exchange(is_working_, true);
  try {
    on_large_stack([&] {
      if (is_outermost) evaluator_->trim();
      evaluator_->refresh();
      task(*evaluator_);
    });
  } catch (...) {
    is_working_ = !is_outermost;
    throw;
  }
  is_working_ = !is_outermost;
}

void Evaluation::set(std::string_view knob, std::string_view value) {
  put(knob, std::string(value));
}
void Evaluation::set(std::string_view knob, double value) { put(knob, value); }

void Evaluation::put(std::string_view knob, std::variant<std::string, double> value) {
  work([&](Evaluator& evaluator) {
    const Knob found = parse_knob(model(), knob);
    const std::string place = set_argument(options().controls, knob);
    const Value read = std::visit(
        [&](const auto& given) { return read_knob_value(model(), found, given, place); }, value);
    evaluator.set(found, read, place);
  });
  settings_[std::string(knob)] = std::move(value);
  relative_.erase(std::string(knob));
}

void Evaluation::unset(std::string_view knob) {
  work([&](Evaluator& evaluator) {
    const Knob found = parse_knob(model(), knob);
    if (found.param >= 0) return evaluator.unset_param(found.param);
    evaluator.row_with_key(found.cell.column.table, found.cell.key);
    evaluator.unset_cell(found.cell.column, found.cell.key);
  });
  settings_.erase(std::string(knob));
  relative_.erase(std::string(knob));
}

void Evaluation::unset_all() {
  work([&](Evaluator& evaluator) { evaluator.unset_all(); });
  settings_.clear();
  relative_.clear();
}

NamedValue Evaluation::get(std::string_view knob) {
  NamedValue result{std::string(knob)};
  work([&](Evaluator& evaluator) {
    const Knob found = parse_knob(model(), knob);
    result.value = evaluator.knob_value(found);
    result.format = type_of(model(), found).format();
  });
  return result;
}

KnobSource Evaluation::source_of(std::string_view knob) {
  const Knob found = parse_knob(model(), knob);
  if (found.param >= 0 && !model().params[found.param].source)
    return {std::string(knob), model().params[found.param].span.place()};
  KnobSource source;
  work([&](Evaluator& evaluator) {
    if (found.param >= 0) {
      source = {std::string(knob), evaluator.inputs().param_data(found.param).place};
      return;
    }
    const int table = found.cell.column.table;
    const Word row = evaluator.row_with_key(table, found.cell.key);
    source.name = fmt::format("{}.{}.{}", model().tables[table].name,
                              key_of_row(evaluator, table, row), model()[found.cell.column].name);
    const Column& column = model()[found.cell.column];
    source.place = column.is_param() ? column.span.place() : place_of_row(evaluator, table, row);
  });
  return source;
}

void Evaluation::bind(std::string_view table, std::shared_ptr<const HostTable> rows) {
  const int index = table_with_inputs(model(), table, "the host");
  on_large_stack([&] { evaluator_->bind_table(index, std::move(rows)); });
}

void Evaluation::load() {
  work([&](Evaluator& evaluator) { evaluator.inputs().load_all_tables(); });
}

void Evaluation::load(int table) {
  work([&](Evaluator& evaluator) { evaluator.inputs().table(table); });
}

std::shared_ptr<const Formula> Evaluation::compile(std::string_view text) {
  Diagnostics diagnostics;
  auto formula = std::make_shared<Formula>();
  on_large_stack(
      [&] { *formula = check_formula(model(), Source::make("formula", text), diagnostics); });
  if (has_errors(diagnostics)) throw Error(std::move(diagnostics));
  formula->expr = build::without_rows(model(), formula->expr);
  return formula;
}

NamedValue Evaluation::evaluate(const std::shared_ptr<const Formula>& formula) {
  NamedValue result{formula->source->text(), {}, formula->expr->type.format()};
  work(
      [&](Evaluator& evaluator) { result.value = evaluator.value_of(formula->expr, result.name); });
  return result;
}

Value Evaluation::value_of(const ExprPtr& formula, const std::string& name) {
  Value value;
  work([&](Evaluator& evaluator) { value = evaluator.value_of(formula, name); });
  return value;
}

std::vector<FitResult> Evaluation::fits() {
  std::vector<FitResult> results;
  work([&](Evaluator& evaluator) { results = evaluator.run_fits(); });
  return results;
}

std::vector<Shown> Evaluation::show() {
  std::vector<Shown> shown;
  work([&](Evaluator& evaluator) {
    evaluator.inputs().load_all_tables();
    shown = model().shows.empty() && model().plots.empty() ? summary(evaluator) : shows(evaluator);
  });
  return shown;
}

std::vector<ResultColumn> Evaluation::columns(std::string_view table,
                                              std::span<const std::string> names) {
  return columns_of(model(), whole_table(model(), table_named(model(), table), names));
}

void Evaluation::read_rows(std::string_view table, std::span<const std::string> names,
                           const std::function<void(std::span<const ResultRow>)>& take) {
  work([&](Evaluator& evaluator) {
    stream_rows(evaluator, whole_table(model(), table_named(model(), table), names), take);
  });
}

std::vector<std::string> Evaluation::input_files() {
  const std::set<std::string>& read = evaluator_->inputs().files_read();
  std::vector<std::string> files(read.begin(), read.end());
  for (const auto& file : model().files) files.push_back(file->source->name());
  const auto add_matches = [&](const std::string& path) {
    std::ranges::move(io::matching_files(path), std::back_inserter(files));
  };
  for (const Table& table : model().tables) {
    if (table.origin == Origin::File) add_matches(table.path);
  }
  for (const Definition& param : model().params) {
    if (param.source) add_matches(param.source->path);
  }
  for (const auto& [table, path] : evaluator_->machinery().options.data) add_matches(path);
  return files;
}

Diagnostics Evaluation::reading_notes() const { return evaluator_->inputs().notes(); }

Diagnostics Evaluation::drift() {
  std::unique_ptr<Evaluation> as_stored;
  Diagnostics warnings;
  for (int table = 0; table < std::ssize(model().tables); ++table) {
    const TableData* data = evaluator_->inputs().data_of(table);
    if (data == nullptr || !may_drift(model().tables[table], *data)) continue;
    if (!drift_.contains(table)) {
      if (!as_stored && evaluator_->has_knobs_set()) {
        as_stored = copy();
        as_stored->unset_all();
      }
      try {
        (as_stored ? *as_stored : *this).work([&](Evaluator& evaluator) {
          drift_[table] = find_drift(evaluator, table);
        });
      } catch (const Cancelled&) {
        throw;
      } catch (const Error&) {
        // The stored data alone gives no results to compare, as where a param must be set.
        drift_[table] = {};
      }
    }
    warnings.insert(warnings.end(), drift_[table].begin(), drift_[table].end());
  }
  return warnings;
}

Diagnostics Evaluation::data_notes() {
  Diagnostics notes = reading_notes();
  std::ranges::move(drift(), std::back_inserter(notes));
  return notes;
}

std::vector<StageTiming> Evaluation::timings() const {
  const std::deque<StageTiming>& timings = evaluator_->machinery().timings;
  return {timings.begin(), timings.end()};
}

}  // namespace tare
