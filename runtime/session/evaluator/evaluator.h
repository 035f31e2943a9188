// Answers formulas about one model and its data. Everything in this layer asks its questions here,
// from a large stack.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/session/evaluator/fits.h"
#include "runtime/session/evaluator/inputs.h"
#include "runtime/session/evaluator/saved_results.h"
#include "runtime/session/inquiry/answer.h"
#include "runtime/session/knobs.h"

namespace tare {

class Evaluator {
 public:
  Evaluator(std::shared_ptr<const Model> model, EvaluationOptions options);

  // Takes the knobs, rows and fits of another for the same model, which it only reads.
  void copy_from(const Evaluator& other);

  const Model& model() const { return *model_; }
  const std::shared_ptr<const Model>& shared_model() const { return model_; }
  Inputs& inputs() { return inputs_; }
  Machinery& machinery() { return machinery_; }

  // An answer for each formula, which are closed. Asking again with the same formulas plans
  // nothing.
  std::vector<Answer> ask(const plan::Query& query);
  // The same for `count` values of the query's variables: answers for the first, then the second...
  std::vector<Answer> ask_each(const plan::Query& query, std::vector<Word> values, size_t count);
  // The same as an array for each word of each answer, then one for its being a fault. They last
  // until the next question. `count` is not 0.
  std::vector<const Word*> ask_arrays(const plan::Query& query, std::vector<Word> values,
                                      size_t count);
  Answer ask(const ExprPtr& formula, const std::string& name, const Bindings& bindings = {});

  // One formula of plain numbers as a kernel without lanes, whose segment is the address of those
  // numbers, and the words of its arguments. They last until a knob is set.
  std::pair<kernel::Kernel, std::vector<Word>> function_kernel(const plan::Query& query);

  // These two throw `Error` for a fault, having traced it to its cause.
  std::vector<Word> words_of(const ExprPtr& formula, const std::string& name,
                             const Bindings& bindings = {});
  // Rows come out as their keys.
  Value value_of(const ExprPtr& formula, const std::string& name, const Bindings& bindings = {});
  Value decoded(const Answer& answer, const Type& type) const {
    return decode(answer.words.data(), type, machinery_.texts);
  }

  // The row whose key reads as `key`. Throws `Error` if there is none.
  Word row_with_key(int table, const std::string& key);
  // Of every row, in order, or of the first so many.
  std::vector<std::string> keys_of(int table, std::optional<int64_t> most = {});

  // Knobs, with values in their declared measure. `place` says where a bad key was typed.
  void set(const Knob& knob, const Value& value, const std::string& place = {});
  void set_param(int index, const Value& value, const std::string& place = {});
  void set_cell(ColumnId column, const std::string& key, const Value& value,
                const std::string& place = {});

  void unset_param(int index);
  void unset_all();

  bool is_set(const CellName& cell) const { return set_cells_.contains({cell.column, cell.key}); }
  // Puts the cell back as it is stored.
  void unset_cell(ColumnId column, const std::string& key);
  // In its declared measure.
  Value knob_value(const Knob& knob);

  // Nothing unless the knob's cell in a workbook holds a formula.
  std::optional<Diagnostic> formula_in(const Knob& knob);
  bool holds_formula(const CellName& cell);
  std::vector<std::pair<Knob, Value>> settings() const;
  bool has_knobs_set() const {
    return !set_params_.empty() || !set_rows_.empty() || !set_cells_.empty();
  }
  // Changes nothing if it throws.
  void bind_table(int table, std::shared_ptr<const HostTable> rows);

  // Brings every fit up to date.
  std::vector<FitResult> run_fits();
  // Runs the fits, and from then on keeps their params still, whatever else is set.
  void hold_fits();

  // After a table failed half way through loading, nothing that was made of it may be used.
  void reload_later() { must_reload_ = true; }
  // Call before each piece of work, never during one.
  void refresh();
  // Forgets the plans if there are very many. No answer may be in use.
  void trim();

 private:
  struct Planned {
    plan::Query query;
    std::vector<plan::Source> sources;
    std::vector<size_t> sizes;  // of each answer's words
    std::set<int> fits;         // those whose params it reads
  };
  struct SetCell {
    Value value;
    std::string place;
    std::vector<Word> stored;
  };

  const Planned& planned(const plan::Query& query);
  void write_cell(ColumnId column, const std::string& key, SetCell& cell);
  void write_cells_afresh();
  io::SourceCell source_cell(ColumnId column, const std::string& key);
  void require_none_stale(ColumnId column, const std::string& key, const std::vector<Word>& words);
  void set_cell_by_reload(const std::pair<ColumnId, std::string>& name, SetCell cell);
  void restore_cell(ColumnId column, const std::string& key, const SetCell& cell);
  // The plan, once the fits that it reads are up to date.
  const Planned& ready(const plan::Query& query);
  void run_fits(const std::set<int>& fits);
  void replan();
  void forget_tables();
  // Without a value it unsets. A change that fails leaves the param as it was.
  void change_param(int index, const std::optional<Value>& value, const std::string& place);
  void follow_param(int index);
  // Without a value it unsets. Like any param, and unlike a cell, it is what the fits see.
  void change_row_param(const Pin& knob, const std::optional<Value>& value);

  std::shared_ptr<const Model> model_;
  Machinery machinery_;
  Inputs inputs_;
  Fits fits_;
  SavedResults saved_results_{*this};
  bool is_fitting_ = false;
  std::unique_ptr<plan::Planner> planner_;
  std::unique_ptr<Scheduler> scheduler_;
  std::map<std::vector<const Expr*>, Planned> planned_;
  std::map<const Expr*, std::pair<ExprPtr, ExprPtr>> without_rows_;
  // For each table, a variable for a key and the formula that finds its row.
  std::map<int, std::pair<ExprPtr, ExprPtr>> searches_;
  std::map<std::pair<int, std::string>, Word> rows_by_key_;
  std::map<std::pair<int, std::optional<int64_t>>, ExprPtr> key_lists_;
  std::map<int, int> key_searches_;  // how many there have been in each table
  std::map<int, Value> set_params_;
  std::map<Pin, Value> set_rows_;  // of row params
  std::map<std::pair<ColumnId, std::string>, SetCell> set_cells_;
  std::map<ColumnId, ExprPtr> knob_formulas_;  // a param is a column of table -1
  bool must_reload_ = false;
};

}  // namespace tare
