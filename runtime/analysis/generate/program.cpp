// Chooses what to generate, and follows it to all that it needs.
#include "runtime/analysis/generate/program.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/names.h"
#include "compiler/model/plot.h"
#include "runtime/analysis/generate/shapes.h"
#include "runtime/session/evaluation.h"
#include "support/text/wording.h"

namespace tare::generate {
namespace {

// Every formula that may call a function.
std::vector<ExprPtr> formulas_of(const Model& model) {
  std::vector<ExprPtr> all;
  const auto add_clauses = [&](const std::vector<Clause>& clauses) {
    for (const Clause& clause : clauses) all.insert(all.end(), {clause.source, clause.filter});
  };
  const auto add_show = [&](const Show& show) {
    all.insert(all.end(), {show.value, show.filter});
    for (const auto& [name, formula] : show.columns) all.push_back(formula);
    for (const Show::Order& order : show.order) all.push_back(order.value);
  };
  for (const Table& table : model.tables) {
    add_clauses(table.clauses);
    if (table.origin == Origin::Unfiltered) continue;
    for (const Column& column : table.columns) {
      all.push_back(column.formula);
      all.insert(all.end(), column.unit_cells.begin(), column.unit_cells.end());
    }
    all.push_back(table.filter);
  }
  for (const Definition& let : model.lets) all.push_back(let.formula);
  for (const Check& check : model.checks) {
    add_clauses(check.clauses);
    all.insert(all.end(), {check.condition, check.message});
    for (const Waiver& waiver : check.waivers) all.push_back(waiver.applies);
  }
  for (const Fit& fit : model.fits) {
    add_clauses(fit.clauses);
    for (const Equation& equation : fit.equations)
      all.insert(all.end(), {equation.left, equation.right});
  }
  for (const Show& show : model.shows) add_show(show);
  for (const auto& plot : model.plots) all.insert(all.end(), {plot->records, plot->distribution});
  for (const Scenario& scenario : model.scenarios) all.push_back(scenario.effects);
  std::erase(all, nullptr);
  return all;
}

Diagnostic only_in_sims(const std::string& name, Span span) {
  return error(fmt::format("`{}` belongs to a `sim`, which generated code does not run", name))
      .at(span)
      .suggest("name a value that is worked out from its runs, such as a mean or a share");
}

Diagnostic needs_types(const check::Function& function) {
  std::vector<std::string> names;
  Span first;
  for (size_t at = 0; at < function.parameters.size(); ++at) {
    if (function.parameters[at]) continue;
    if (names.empty()) first = function.inputs()[at].name.span;
    names.push_back(function.inputs()[at].name.text);
  }
  return error(fmt::format("nothing calls `{}`, so nothing shows what {} {}", function.name.text,
                           list_names(names), names.size() == 1 ? "holds" : "hold"))
      .at(first)
      .suggest(fmt::format("give {0} a type, as in `{1}: number` or `{1}: row of TABLE`",
                           names.size() == 1 ? "it" : "each", names.front()));
}

}  // namespace

Program::Program(Evaluation& evaluation, std::span<const std::string> only)
    : model_(evaluation.model()), data_(evaluation) {
  for (const ExprPtr& formula : formulas_of(model_)) find_calls(*formula);
  // One that declares all of its inputs shows the types of those that it calls.
  for (int index = 0; index < std::ssize(model_.names->functions); ++index) {
    const check::Function& declared = model_.names->functions[index];
    std::vector<Type> types;
    for (const std::optional<Type>& type : declared.parameters) {
      if (type) types.push_back(*type);
    }
    if (declared.sim != nullptr || types.size() < declared.parameters.size() ||
        model_.names->module_sources.contains(declared.name.span.source))
      continue;
    calls_[index] = {types};
    Diagnostics said_later;
    if (const Routine* routine = function(index, types, false, said_later))
      find_calls(*routine->checked);
  }
  if (only.empty()) want_all();
  for (const std::string& name : only) want_named(name);
  if (!problems_.empty()) throw Error(problems_);
  settle();
}

void Program::want_all() {
  for (int param = 0; param < std::ssize(model_.params); ++param) params_.insert(param);
  for (int table = 0; table < std::ssize(model_.tables); ++table) {
    if (model_.tables[table].origin != Origin::Unfiltered) want_table(table);
  }
  for (int let = 0; let < std::ssize(model_.lets); ++let) {
    if (data_.holding_of_let(let) == Holding::Absent) {
      left_out_.push_back(model_.lets[let].name);
    } else {
      wanted_.push_back(&definition(Routine::Kind::Let, let, 0, false));
    }
  }
  for (int index = 0; index < std::ssize(model_.names->functions); ++index) {
    if (!model_.names->module_sources.contains(model_.names->functions[index].name.span.source))
      want_function(index, false);
  }
}

void Program::want_named(const std::string& name) {
  const Namespace& names = *model_.names;
  const auto function_name = names.function_names.find(name);
  if (function_name != names.function_names.end()) want_function(function_name->second.index, true);
  const size_t dot = name.find('.');
  const auto value = names.value_names.find(name.substr(0, dot));
  const bool is_table =
      value != names.value_names.end() && value->second.kind == check::NameKind::Table;
  const int index = value != names.value_names.end() ? value->second.index : -1;
  if (dot == std::string::npos && index >= 0) {
    if (is_table) return want_table(index);
    if (value->second.kind == check::NameKind::Param) {
      params_.insert(index);
    } else if (data_.holding_of_let(index) == Holding::Absent) {
      problems_.push_back(only_in_sims(name, model_.lets[index].span));
    } else {
      wanted_.push_back(&definition(Routine::Kind::Let, index, 0, false));
    }
  } else if (const int column =
                 is_table ? model_.tables[index].column_named(name.substr(dot + 1)) : -1;
             column >= 0) {
    if (data_.holding({index, column}) == Holding::Absent)
      problems_.push_back(only_in_sims(name, model_[{index, column}].span));
    want_column({index, column});
  } else if (function_name == names.function_names.end()) {
    std::vector<std::string> known;
    if (is_table) {
      for (const Column& one : model_.tables[index].columns)
        known.push_back(name.substr(0, dot + 1) + one.name);
    } else {
      for (const auto& [one, declared] : names.value_names) known.push_back(one);
      for (const auto& [one, declared] : names.function_names) known.push_back(one);
      std::ranges::sort(known);
    }
    problems_.push_back(
        error(fmt::format("there is nothing called `{}` to generate", printable(name)))
            .suggest(name_help(name, known, is_table ? "its columns" : "the names")));
  }
}

void Program::want_table(int table) {
  use_table(table);
  for (int column = 0; column < std::ssize(model_.tables[table].columns); ++column)
    want_column({table, column});
}

void Program::want_column(ColumnId column) {
  use_table(column.table);
  if (data_.holding(column) == Holding::Absent) {
    left_out_.push_back(model_.tables[column.table].name + '.' + model_[column].name);
  } else if (data_.holding(column) == Holding::Computed) {
    wanted_.push_back(&definition(Routine::Kind::Column, column.table, column.column, false));
  } else {
    use_field(column);
  }
}

void Program::want_function(int index, bool is_named) {
  const check::Function& declared = model_.names->functions[index];
  if (declared.sim == nullptr && !calls_.contains(index))
    return problems_.push_back(needs_types(declared));
  bool is_made = false;
  Diagnostics problems;
  for (const std::vector<Type>& types : std::vector(calls_[index])) {
    if (std::ranges::any_of(types, belongs_to_sim)) continue;
    const Routine* routine = function(index, types, false, problems);
    if (routine != nullptr) wanted_.push_back(routine);
    is_made = is_made || routine != nullptr;
  }
  if (is_made) return;
  if (!problems.empty()) {
    problems_.push_back(problems.front());
  } else if (is_named) {
    problems_.push_back(only_in_sims(declared.name.text, declared.name.span));
  } else {
    left_out_.push_back(declared.name.text);
  }
}

void Program::use_table(int table) {
  if (!tables_.insert(table).second) return;
  for (const int key : model_.tables[table].keys) use_field({table, key});
  if (goes_by_position(model_.tables[table])) positions_.insert(table);
  if (data_.is_listed_by_code(table))
    wanted_.push_back(&definition(Routine::Kind::Rows, table, 0, true));
}

void Program::use_type(const Type& type) {
  if (leaf_of(type).is(TypeKind::Row)) use_table(leaf_of(type).table);
}

void Program::use_field(ColumnId column) {
  if (columns_.insert(column).second) use_type(model_[column].type);
}

void Program::use(const Routine& routine) {
  if (std::ranges::find(used_, &routine) != used_.end()) return;
  used_.push_back(&routine);
  use_type(routine.result);
  for (const ExprPtr& input : routine.inputs) use_type(input->type);
  if (routine.body) gather(*routine.body);
}

void Program::gather(const Expr& formula) {
  if (!gathered_.insert(&formula).second) return;
  use_type(formula.type);
  const Routine* routine = callee(formula);
  if (routine != nullptr) use(*routine);
  if (formula.op == Op::Param) params_.insert(static_cast<int>(formula.index));
  if (formula.op == Op::Position) positions_.insert(formula[0].type.table);
  if ((formula.op == Op::Column || formula.op == Op::SourceCell) && routine == nullptr)
    use_field({formula.table, static_cast<int>(formula.index)});
  for (const ExprPtr& part : parts(formula)) gather(*part);
}

// What is known of a function's inputs depends on its calls, and that on what other calls give.
void Program::settle() {
  for (size_t known = 0; known != wanted_.size();) {
    known = wanted_.size();
    do {
      has_learnt_ = false;
      facts_.clear();
      callees_.clear();
      for (size_t at = 0; at < known; ++at) of_result(*wanted_[at]);
    } while (has_learnt_);
    used_.clear();
    gathered_.clear();
    for (size_t at = 0; at < known; ++at) use(*wanted_[at]);
  }
  std::ranges::stable_sort(used_, {}, [](const Routine* routine) {
    return std::tuple(routine->kind, routine->index, routine->column, routine->is_inner,
                      std::ranges::count_if(routine->inputs, [](const ExprPtr& input) {
                        return input->type.optional;
                      }));
  });
  // Rows that are a fault would be one as soon as the game starts.
  for (const int table : tables_) data_.row_count(table);
}

}  // namespace tare::generate
