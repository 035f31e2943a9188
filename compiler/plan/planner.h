// Plans the stages that answer questions about one model. Stages are made when first needed, and
// questions share them.
#pragma once

#include <deque>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "compiler/lower/lowering.h"
#include "compiler/plan/emit.h"
#include "compiler/plan/stage.h"

namespace tare::plan {

// The answer to each formula is its words as `word_kinds` lays them out, then whether it is a
// fault.
struct Query {
  std::string name;
  std::vector<ExprPtr> formulas;
  // With these it is asked many times at once. `Input::What::BoundWords` holds their words, one
  // asking after another.
  std::vector<ExprPtr> variables;
  bool is_asked_once = false;     // though it has variables
  bool reads_every_cell = false;  // so nothing is saved by working out one alone
  // If not empty, what to call the stages of each formula.
  std::vector<std::string> formula_names;
};

class Planner {
 public:
  Planner(const Model& model, PlanOptions options) : translation_{model, std::move(options)} {}

  // A source for each word of the answer: the word itself, or with variables the address of an
  // array of that word.
  std::vector<Source> plan(const Query& query);
  // For one number, with plain numbers as its variables: a kernel without lanes, whose segment is
  // the address of their values. It stores NaN for a fault.
  StageKernel plan_function(const Query& query);

 private:
  Source source_of(Term term);
  const Stage& stage_of(Term term);
  void find_reductions(Term term);
  void plan_reductions(Term term);
  void plan_cycle(Stage& stage, Term term);
  void plan_explore(Stage& stage, Term term);
  Stage& add_stage(Term named_after);
  StageKernel emitted(const KernelRequest& request, Term count);

  Translation translation_;
  std::deque<Stage> stages_;
  std::unordered_map<Term, Source> planned_;
  std::unordered_set<Term> searched_;
  std::vector<Term> reductions_;  // found, and not planned yet
};

// The params that the sources are worked out from.
std::set<int> params_read(const std::vector<Source>& sources);

// The stage in words, for `--dump plan`.
std::string to_text(const Stage& stage, const Model& model);

}  // namespace tare::plan
