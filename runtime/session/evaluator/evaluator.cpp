// Plans each question once, and keeps plans and tables in step with the knobs.
#include "runtime/session/evaluator/evaluator.h"

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/terms/layout.h"
#include "runtime/session/evaluator/faults.h"
#include "runtime/session/evaluator/row_names.h"

namespace tare {
namespace {

// For a key that is one text. A search in a kernel would first give every key a code.
std::optional<Word> row_as_read(Inputs& inputs, const Table& table, int index,
                                std::string_view key) {
  if (table.origin != Origin::File || table.keys.size() != 1) return {};
  const Column& column = table.columns[table.keys.front()];
  if (!column.is_input() || !column.type.is(TypeKind::Text)) return {};
  inputs.table(index);
  const TableData& data = *inputs.data_of(index);
  const size_t place = table.cells_before(table.keys.front());
  for (size_t row = 0; row < data.rows; ++row) {
    if (data.columns[place].texts[row] == key) return static_cast<Word>(row);
  }
  return {};
}

}  // namespace

Bindings bindings_of(const std::vector<ExprPtr>& variables, const Word* words) {
  Bindings bindings;
  for (const ExprPtr& variable : variables) {
    const Word* const first = std::exchange(words, words + plan::word_kinds(variable->type).size());
    bindings.push_back({variable, {first, words}});
  }
  return bindings;
}

Evaluator::Evaluator(std::shared_ptr<const Model> model, EvaluationOptions options)
    : model_(std::move(model)),
      machinery_(std::move(options)),
      inputs_(*this, machinery_),
      fits_(*model_) {
  replan();
}

void Evaluator::copy_from(const Evaluator& other) {
  inputs_.share_rows(other.inputs_, false);
  for (const auto& [index, value] : other.set_params_) set_param(index, value);
  for (const auto& [knob, value] : other.set_rows_) change_row_param(knob, value);
  for (const Fit& fit : model_->fits) {
    for (const int param : fit.params) inputs_.copy_param(other.inputs_, param);
  }
  fits_.copy_from(other.fits_);
  inputs_.share_rows(other.inputs_, !other.must_reload_);
  for (const auto& [cell, set] : other.set_cells_)
    set_cell(cell.first, cell.second, set.value, set.place);
}

void Evaluator::trim() {
  constexpr size_t kMostPlans = 2048;
  if (planned_.size() <= kMostPlans) return;
  without_rows_.clear();
  replan();
  machinery_.timings.clear();
}

void Evaluator::forget_tables() {
  inputs_.forget_tables();
  saved_results_.forget();
  rows_by_key_.clear();
  key_searches_.clear();
  replan();
}

void Evaluator::replan() {
  planned_.clear();
  scheduler_ = std::make_unique<Scheduler>(*model_, machinery_, inputs_);
  planner_ = std::make_unique<plan::Planner>(
      *model_, plan::PlanOptions{machinery_.options.rewrites, [this](const plan::Input& input) {
                                   return inputs_.bounds(input);
                                 }});
}

void Evaluator::refresh() {
  if (std::exchange(must_reload_, false)) {
    forget_tables();
    try {
      if (!is_fitting_) write_cells_afresh();
    } catch (...) {
      must_reload_ = true;
      throw;
    }
  }
  if (inputs_.bounds_are_broken()) replan();
}

// Those that move references come first, since the others may hold keys that only they bring.
void Evaluator::write_cells_afresh() {
  bool moved = false;
  for (auto& [cell, value] : set_cells_) {
    value.stored.clear();
    if (!(*model_)[cell.first].moves_references) continue;
    write_cell(cell.first, cell.second, value);
    moved = true;
  }
  if (moved) {
    inputs_.forget_references();
    replan();
  }
  for (auto& [cell, value] : set_cells_) write_cell(cell.first, cell.second, value);
}

const Evaluator::Planned& Evaluator::planned(const plan::Query& query) {
  std::vector<const Expr*> key;
  key.reserve(query.formulas.size() + 2 + query.variables.size());
  for (const ExprPtr& formula : query.formulas) key.push_back(formula.get());
  key.push_back(nullptr);
  for (const ExprPtr& variable : query.variables) key.push_back(variable.get());
  if (query.is_asked_once) key.push_back(nullptr);
  if (const auto known = planned_.find(key); known != planned_.end()) return known->second;
  Planned made{query, planner_->plan(query)};
  for (const int param : model_->fits.empty() ? std::set<int>() : plan::params_read(made.sources)) {
    if (model_->param(param).fit >= 0) made.fits.insert(model_->param(param).fit);
  }
  for (const ExprPtr& formula : query.formulas)
    made.sizes.push_back(plan::word_kinds(formula->type).size());
  return planned_.emplace(std::move(key), std::move(made)).first->second;
}

const Evaluator::Planned& Evaluator::ready(const plan::Query& query) {
  const Planned& plan = planned(query);
  if (is_fitting_ || std::ranges::all_of(plan.fits, [&](int fit) { return fits_.is_current(fit); }))
    return plan;
  run_fits(std::set(plan.fits));
  return planned(query);
}

// A cell that was set is a what-if, so fits see it as it is stored.
void Evaluator::run_fits(const std::set<int>& fits) {
  const auto set_cells_again = [&] {
    is_fitting_ = false;
    must_reload_ = must_reload_ || std::ranges::any_of(set_cells_, [&](const auto& set) {
                     return (*model_)[set.first.first].moves_references;
                   });
    if (!must_reload_) {
      for (auto& [cell, value] : set_cells_) write_cell(cell.first, cell.second, value);
    }
    refresh();
  };
  is_fitting_ = true;
  try {
    for (const auto& [cell, value] : set_cells_) restore_cell(cell.first, cell.second, value);
    refresh();
    for (const int fit : fits) fits_.result(*this, fit);
  } catch (...) {
    set_cells_again();
    throw;
  }
  set_cells_again();
}

std::vector<FitResult> Evaluator::run_fits() {
  std::set<int> stale;
  for (int fit = 0; fit < std::ssize(model_->fits); ++fit) {
    if (!fits_.is_current(fit)) stale.insert(fit);
  }
  if (!stale.empty()) run_fits(stale);
  std::vector<FitResult> results;
  results.reserve(model_->fits.size());
  for (int fit = 0; fit < std::ssize(model_->fits); ++fit)
    results.push_back(fits_.result(*this, fit));
  return results;
}

void Evaluator::hold_fits() {
  run_fits();
  fits_.hold();
}

std::vector<Answer> Evaluator::ask(const plan::Query& query) {
  const Planned& plan = ready(query);
  std::vector<Answer> answers(plan.sizes.size());
  auto source = plan.sources.begin();
  for (size_t at = 0; at < answers.size(); ++at) {
    answers[at].words.resize(plan.sizes[at]);
    for (Word& word : answers[at].words) word = scheduler_->value(*source++);
    answers[at].fault = scheduler_->value(*source++) != 0;
  }
  return answers;
}

std::vector<const Word*> Evaluator::ask_arrays(const plan::Query& query, std::vector<Word> values,
                                               size_t count) {
  const Planned& plan = ready(query);
  inputs_.bind(std::move(values), count);
  std::vector<const Word*> arrays;
  arrays.reserve(plan.sources.size());
  for (const plan::Source& source : plan.sources)
    arrays.push_back(address_in(scheduler_->value(source)));
  return arrays;
}

std::vector<Answer> Evaluator::ask_each(const plan::Query& query, std::vector<Word> values,
                                        size_t count) {
  if (count == 0 || query.formulas.empty()) return {};
  const std::vector<const Word*> arrays = ask_arrays(query, std::move(values), count);
  const Planned& plan = planned(query);

  std::vector<Answer> answers;
  answers.reserve(count * plan.sizes.size());
  for (size_t asking = 0; asking < count; ++asking) {
    auto array = arrays.begin();
    for (const size_t size : plan.sizes) {
      Answer& answer = answers.emplace_back(Answer{std::vector<Word>(size)});
      for (Word& word : answer.words) word = (*array++)[asking];
      answer.fault = (*array++)[asking] != 0;
    }
  }
  return answers;
}

Answer Evaluator::ask(const ExprPtr& formula, const std::string& name, const Bindings& bindings) {
  plan::Query query{.name = name, .formulas = {formula}, .is_asked_once = true};
  std::vector<Word> values;
  for (const Expr* free : formula->free_variables) {
    const auto binding = std::find_if(bindings.rbegin(), bindings.rend(), [&](const Binding& one) {
      return one.variable.get() == free;
    });
    query.variables.push_back(binding->variable);
    values.insert(values.end(), binding->words.begin(), binding->words.end());
  }
  return std::move(
      (formula->is_closed() ? ask(query) : ask_each(query, std::move(values), 1)).front());
}

std::pair<kernel::Kernel, std::vector<Word>> Evaluator::function_kernel(const plan::Query& query) {
  ready(query);
  plan::StageKernel planned = planner_->plan_function(query);
  std::vector<Word> words;
  words.reserve(planned.arguments.size());
  for (const plan::Source& source : planned.arguments) words.push_back(scheduler_->value(source));
  return {std::move(planned.kernel), std::move(words)};
}

std::vector<Word> Evaluator::words_of(const ExprPtr& formula, const std::string& name,
                                      const Bindings& bindings) {
  Answer answer = ask(formula, name, bindings);
  if (answer.fault) throw Error(explain_fault(*this, formula, bindings));
  return std::move(answer.words);
}

Value Evaluator::value_of(const ExprPtr& formula, const std::string& name,
                          const Bindings& bindings) {
  auto& [original, shown] = without_rows_[formula.get()];
  if (!original)
    std::tie(original, shown) = std::pair(formula, build::without_rows(*model_, formula));
  return decode(words_of(shown, name, bindings).data(), shown->type, machinery_.texts);
}

std::vector<std::string> Evaluator::keys_of(int table, std::optional<int64_t> most) {
  ExprPtr& list = key_lists_[{table, most}];
  if (!list) {
    const Clause rows = build::over_rows(*model_, table);
    list = build::each({&rows, 1}, build::key_text(*model_, rows.variable));
    if (most) list = build::first(list, *most);
  }
  const Value texts = value_of(list, "keys of " + model_->tables[table].name);
  std::vector<std::string> keys;
  for (const Value& text : texts.as<List>())
    keys.push_back(text.is<std::string>() ? text.as<std::string>() : "");
  return keys;
}

Word Evaluator::row_with_key(int table, const std::string& key) {
  // Each search reads the whole table, so after a few it is quicker to note every row.
  constexpr int kSearchesWorthAnIndex = 64;
  if (model_->tables[table].origin != Origin::Generated && !rows_by_key_.contains({table, key}) &&
      ++key_searches_[table] == kSearchesWorthAnIndex) {
    std::vector<std::string> ambiguous;
    Word row = 0;
    for (const std::string& each : keys_of(table)) {
      if (rows_by_key_.try_emplace({table, each}, row).first->second != row)
        ambiguous.push_back(each);
      ++row;
    }
    for (const std::string& each : ambiguous) rows_by_key_.erase({table, each});
  }
  if (const auto known = rows_by_key_.find({table, key}); known != rows_by_key_.end())
    return known->second;
  if (const std::optional<Word> row = row_as_read(inputs_, model_->tables[table], table, key))
    return rows_by_key_[{table, key}] = *row;
  auto& [wanted, search] = searches_[table];
  if (!search) {
    wanted = build::variable("key", Type::text());
    Clause rows = build::over_rows(*model_, table);
    rows.filter = build::test(Op::Equal, {build::key_text(*model_, rows.variable), wanted});
    const bool is_joined = build::key_parts(*model_, rows.variable).size() > 1;
    search = build::first(build::each({&rows, 1}, rows.variable), is_joined ? 2 : 1);
  }
  const std::vector<Word> list = words_of(search, "keys of " + model_->tables[table].name,
                                          {{wanted, {machinery_.texts.intern(key)}}});
  if (list[1] == 0) throw Error(unknown_key(*this, table, key));
  if (list[1] > 1) throw Error(ambiguous_key(model_->tables[table].name, key));
  const Word row = *address_in(list[0]);
  // Any knob may renumber generated rows.
  if (model_->tables[table].origin != Origin::Generated) rows_by_key_[{table, key}] = row;
  return row;
}

void Evaluator::set(const Knob& knob, const Value& value, const std::string& place) {
  if (knob.param >= 0) {
    set_param(knob.param, value, place);
  } else {
    set_cell(knob.cell.column, knob.cell.key, value, place);
  }
}

void Evaluator::set_param(int index, const Value& value, const std::string& place) {
  const Definition& param = model_->params[index];
  // A value that is given does not need the file to have one.
  if (param.source && inputs_.can_read_param(index) && inputs_.param_data(index).value != value) {
    for (const io::SourceCell& cell : inputs_.param_data(index).cells)
      saved_results_.require_none_stale(cell, param.name);
  }
  change_param(index, value, place);
}

void Evaluator::unset_param(int index) {
  if (set_params_.contains(index)) change_param(index, std::nullopt, {});
}

void Evaluator::change_param(int index, const std::optional<Value>& value,
                             const std::string& place) {
  const auto write = [&](const std::optional<Value>& written) {
    if (written) {
      const uint64_t before = inputs_.now();
      inputs_.set_param(index, inputs_.encode(*written, model_->params[index].type, place));
      set_params_[index] = *written;
      fits_.note_set({index, ""}, inputs_.now() != before);
      return inputs_.now() != before;
    }
    set_params_.erase(index);
    inputs_.unset_param(index);
    fits_.note_unset({index, ""});
    return true;
  };
  const auto known = set_params_.find(index);
  const std::optional earlier =
      known == set_params_.end() ? std::nullopt : std::optional(known->second);
  if (!write(value)) return;
  try {
    follow_param(index);
  } catch (const Error&) {
    // A cell that is set has lost its row.
    write(earlier);
    follow_param(index);
    throw;
  }
}

std::vector<std::pair<Knob, Value>> Evaluator::settings() const {
  std::vector<std::pair<Knob, Value>> all;
  for (const auto& [param, value] : set_params_) all.emplace_back(Knob{param}, value);
  for (const auto& [knob, value] : set_rows_)
    all.emplace_back(Knob{.cell = {model_->row_param(knob.first).column, knob.second}}, value);
  for (const auto& [cell, set] : set_cells_)
    all.emplace_back(Knob{.cell = {cell.first, cell.second}}, set.value);
  return all;
}

void Evaluator::unset_all() {
  for (const auto& [cell, value] : set_cells_) restore_cell(cell.first, cell.second, value);
  set_cells_.clear();
  refresh();
  while (!set_rows_.empty()) change_row_param(Pin(set_rows_.begin()->first), std::nullopt);
  while (!set_params_.empty()) unset_param(set_params_.begin()->first);
}

void Evaluator::bind_table(int table, std::shared_ptr<const HostTable> rows) {
  const auto bind = [&](std::shared_ptr<const HostTable> chosen) {
    must_reload_ = true;
    forget_tables();
    machinery_.timings.clear();
    inputs_.bind_table(table, std::move(chosen));
    fits_.forget_all();
  };
  std::shared_ptr<const HostTable> earlier = inputs_.bound_table(table);
  bind(std::move(rows));
  try {
    refresh();
  } catch (const Error&) {
    // A cell that is set has lost its row.
    bind(std::move(earlier));
    throw;
  }
}

void Evaluator::change_row_param(const Pin& knob, const std::optional<Value>& value) {
  RowValues& values = inputs_.row_values(knob.first);
  if (value) {
    values.put(knob.second,
               number_in(inputs_.encode(*value, model_->param(knob.first).type, {})[0]));
    set_rows_[knob] = *value;
    fits_.note_set(knob, inputs_.publish_row_values(knob.first));
  } else {
    values.drop_if([&](const std::string& key) { return key == knob.second; });
    set_rows_.erase(knob);
    inputs_.publish_row_values(knob.first);
    fits_.note_unset(knob);
  }
}

void Evaluator::follow_param(int index) {
  for (const Table& table : model_->tables) {
    if (std::ranges::find(table.loading_params, index) != table.loading_params.end())
      must_reload_ = true;
  }
  refresh();
}

void Evaluator::set_cell(ColumnId column, const std::string& key, const Value& value,
                         const std::string& place) {
  if (const int param = (*model_)[column].param; param >= 0) {
    if (!inputs_.row_values(param).has(key)) row_with_key(column.table, key);
    return change_row_param({param, key}, value);
  }
  // A bad key must leave it as it is.
  require_none_stale(column, key, inputs_.encode(value, (*model_)[column].cell_type(), place));
  SetCell cell{value, place};
  if ((*model_)[column].moves_references) return set_cell_by_reload({column, key}, std::move(cell));
  unset_cell(column, key);
  write_cell(column, key, cell);
  set_cells_[{column, key}] = std::move(cell);
  refresh();
}

void Evaluator::set_cell_by_reload(const std::pair<ColumnId, std::string>& name, SetCell cell) {
  auto earlier = set_cells_;
  set_cells_[name] = std::move(cell);
  must_reload_ = true;
  try {
    refresh();
  } catch (const Error&) {
    // It has no such row, or another cell that is set has lost the row that it names.
    set_cells_ = std::move(earlier);
    refresh();
    throw;
  }
}

void Evaluator::unset_cell(ColumnId column, const std::string& key) {
  if (const Pin knob{(*model_)[column].param, key}; set_rows_.contains(knob))
    return change_row_param(knob, std::nullopt);
  const auto found = set_cells_.find({column, key});
  if (found == set_cells_.end()) return;
  restore_cell(column, key, found->second);
  set_cells_.erase(found);
  refresh();
}

void Evaluator::restore_cell(ColumnId column, const std::string& key, const SetCell& cell) {
  must_reload_ = must_reload_ || (*model_)[column].moves_references;
  if (!must_reload_) inputs_.restore_cell(column, row_with_key(column.table, key), cell.stored);
}

Value Evaluator::knob_value(const Knob& knob) {
  const ColumnId id = knob.cell.column;
  ExprPtr& formula = knob_formulas_[knob.param >= 0 ? ColumnId{-1, knob.param} : id];
  if (knob.param >= 0) {
    if (!formula) formula = build::param(*model_, knob.param);
    return value_of(formula, model_->params[knob.param].name);
  }
  const ExprPtr& self = model_->tables[id.table].self;
  if (!formula) formula = build::column(*model_, self, id.column);
  return value_of(formula, (*model_)[id].name, {{self, {row_with_key(id.table, knob.cell.key)}}});
}

void Evaluator::write_cell(ColumnId column, const std::string& key, SetCell& cell) {
  const Word row = row_with_key(column.table, key);
  if (cell.stored.empty()) cell.stored = inputs_.table(column.table).cell(column.column, row);
  inputs_.set_cell(column, row,
                   inputs_.encode(cell.value, (*model_)[column].cell_type(), cell.place));
}

}  // namespace tare
