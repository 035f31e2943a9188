// How an analysis puts its own questions to an evaluation. Tools cannot include this.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/session/evaluation.h"
#include "runtime/session/inquiry/answer.h"
#include "runtime/session/knobs.h"
#include "support/platform/workers.h"

namespace tare {

class Fits;

// Runs `questions` on a large stack, with the evaluation brought up to date. No plan is dropped
// until the outermost inquiry ends, so they may nest, and may call the evaluation itself.
void inquire(Evaluation& evaluation, const std::function<void(Inquiry&)>& questions);

// Lasts as long as the call to `inquire`. Whatever does work throws `Cancelled` if the evaluation's
// `progress` says to stop, and `Error` for bad data.
class Inquiry {
 public:
  Inquiry(const Inquiry&) = delete;
  Inquiry& operator=(const Inquiry&) = delete;

  const Model& model() const { return evaluation_.model(); }

  // Formulas. Asking again with the same ones plans nothing.

  // These two throw `Error` for a fault, having traced it to its cause. `name` is the stage's.
  Value value_of(const ExprPtr& formula, const std::string& name, const Bindings& bindings = {});
  std::vector<Word> words_of(const ExprPtr& formula, const std::string& name,
                             const Bindings& bindings = {});
  // These give a fault as an answer.
  Answer ask(const ExprPtr& formula, const std::string& name, const Bindings& bindings = {});
  std::vector<Answer> ask(const plan::Query& query);
  // For `count` values of the query's variables: answers for the first, then the second...
  std::vector<Answer> ask_each(const plan::Query& query, std::vector<Word> values, size_t count);
  // The same as an array for each word of each answer, then one for its being a fault. They last
  // until the next question. `count` is not 0.
  std::vector<const Word*> ask_arrays(const plan::Query& query, std::vector<Word> values,
                                      size_t count);
  Value decoded(const Answer& answer, const Type& type) const;
  Value decoded(const Word* words, const Type& type) const;
  // `formula` must be a fault under `bindings`.
  Diagnostic explain_fault(const ExprPtr& formula, const Bindings& bindings);
  // As `run` would show it.
  std::string shown_value(const ExprPtr& formula, const Bindings& bindings);

  // About how many operations all answers so far have taken; the same on every machine.
  double operations() const;

  // Rows.

  // Reads every table and param and runs every fit, so that what is wrong in any is thrown now.
  void load_inputs();
  // Throws `Error` if there is none.
  Word row_with_key(int table, const std::string& key);
  std::string key_of_row(int table, Word row);
  // "units.csv:14"; empty for a generated row.
  std::string place_of_row(int table, Word row);
  // How many rows come from its data. Those of its `unit`s follow them.
  size_t source_rows(int table);
  // Without a `top:` it gives at most `most_rows`.
  ResultTable shown_table(const Show& show, int64_t most_rows);
  // Sorts records, each a row and then what the `sort:` goes by, and keeps the first `how_many`.
  void keep_first_in_order(const Show& show, int64_t how_many, std::vector<const Word*>& items);

  // Knobs, with values in their declared measure.

  Value knob_value(const Knob& knob);
  // Whether any of its cells is set.
  bool has_set_cells(ColumnId column) const;
  // Whether a workbook's formula is in the cell.
  bool holds_formula(const CellName& cell);
  // Throws `Error` if one is in the knob's, since a search would have it overwritten.
  void require_no_formula(const Knob& knob);
  // Outlasts the inquiry. `place` says where a bad key was typed.
  void set(const Knob& knob, const Value& value, const std::string& place = {});
  // What `measure` gives while the knob is `tried`, or missing if that is an error. The knob is
  // then put back.
  Value what_if(const Knob& knob, const Value& tried, const std::function<Value()>& measure);

  // Fits.

  std::vector<FitResult> run_fits();
  // Runs them, and from then on keeps their params still, whatever else is set.
  void hold_fits();

  // The evaluation's one `Questions`, made from the model on first need: formulas that are kept
  // keep their plans.
  template <class Questions>
  Questions& kept() {
    std::shared_ptr<void>& held = evaluation_.kept_[std::type_index(typeid(Questions))];
    if (!held) held = std::make_shared<Questions>(model());
    return *static_cast<Questions*>(held.get());
  }

 private:
  friend void inquire(Evaluation& evaluation, const std::function<void(Inquiry&)>& questions);
  friend class Refitter;

  Inquiry(Evaluation& evaluation, Evaluator& evaluator)
      : evaluation_(evaluation), evaluator_(evaluator) {}

  Evaluation& evaluation_;
  Evaluator& evaluator_;
};

// Runs fits that see the cells that are set, which the evaluation's own do not.
class Refitter {
 public:
  explicit Refitter(Inquiry& inquiry);
  ~Refitter();

  // No fit moves it any more.
  void pin(const Knob& knob);
  // Leaves the params at the answer. Throws `Error` if a fit fails.
  void refit();

 private:
  Evaluator& evaluator_;
  std::unique_ptr<Fits> fits_;
};

// For a job of many inquiries. While it lasts, the evaluation's stages report to `progress`.
class LongJob {
 public:
  using Progress = decltype(EvaluationOptions::progress);

  LongJob(Evaluation& evaluation, Progress progress);
  ~LongJob();
  LongJob(const LongJob&) = delete;
  LongJob& operator=(const LongJob&) = delete;

  // Tells whoever the stages would have told. False means stop.
  bool report(std::string_view stage, double fraction) const;
  // The evaluation's threads, for work on copies of it between inquiries.
  Workers& workers() const;

 private:
  Evaluator& evaluator_;
  Progress outer_;
};

}  // namespace tare
