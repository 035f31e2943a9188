// Turns checked formulas into terms. The methods are in `flatten_*.cpp`, by subject.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <unordered_map>

#include "compiler/model/model.h"
#include "compiler/terms/arithmetic.h"
#include "compiler/lower/scalars.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

struct PlanOptions {
  bool rewrites = true;
  // What holds for a float that the runtime supplies, for as long as the plan is used.
  std::function<Bounds(const Input&)> bounds = [](const Input&) { return Bounds::defined(); };
};

// A row that is the same throughout a question. `count` is 1 where its cells are wanted, else 0.
struct LoneRow {
  Term row = nullptr;
  Term count = nullptr;

  auto operator<=>(const LoneRow&) const = default;
};

// What every formula of one model shares.
struct Translation {
  const Model& model;
  PlanOptions options;
  Graph graph;
  std::map<int64_t, Scalars> lets;
  // The arrays of a stored column, as `cycle_kinds` lays them out; a constant stands for itself.
  std::map<ColumnId, std::vector<Term>> stored;
  std::map<ColumnId, Margin> stored_margins;
  std::map<ColumnId, bool> is_cheap;
  int lone_cells_left = 0;  // for the question being planned
  std::map<ColumnId, std::map<LoneRow, Scalars>> lone_cells;
  // A column's formula for the row at variable 0, if it is the same under any guard.
  std::map<ColumnId, Scalars> for_every_row;
  // For a grid with a `where`, the list of the rows that pass it.
  std::map<int, Collected> kept_rows;
};

class Lowering {
 public:
  // `depth` loops are open already. Within a `cycle`, its columns are read as they stand so far.
  explicit Lowering(Translation& translation, int depth = 0, int cycle = -1);

  // Binds a variable for all that follows.
  void bind(const Expr& variable, Scalars value);
  // Says that variable 0 is below `count`.
  void bound_outermost(Term count) { segments_ = count; }
  // Says also that `count` is at most 1.
  void ask_once(Term count) { segments_ = lone_.count = count; }
  Scalars lower(const Expr& expr);

 private:
  struct Remembered {
    Scalars value;
    // The guards that it was built under, if it made use of them.
    std::vector<Term> guards;
    bool guarded = false;
  };
  struct Scope {
    Scope* parent = nullptr;
    const Expr* variable = nullptr;
    Scalars value;
    std::unordered_multimap<const Expr*, Remembered> remembered;
  };
  // Puts the scope, depth and guards back as they were when it ends.
  class Checkpoint {
   public:
    explicit Checkpoint(Lowering& owner);
    ~Checkpoint();
    Checkpoint(const Checkpoint&) = delete;

   private:
    Lowering& owner_;
    Scope* scope_;
    int depth_;
    Term segments_;
    LoneRow lone_;
    std::vector<Term> guards_;
  };
  // How a list is gone through.
  struct Pass {
    bool possible;  // also through the items that other luck would let pass
    Term deep;      // if set, `outcomes` searches deeply where this holds, and elsewhere not at all
  };
  // Whether the unfinished runs of `outcomes` may matter to a result.
  struct Sway {
    Term swayed = nullptr;
    Term worth_a_look = nullptr;  // the result is so faint that they might, and a look is cheap
  };
  // A comprehension's loops, and the item that they arrive at.
  struct Items {
    Nest nest;
    Scalars item;
    Term missing = nullptr;       // the list as a whole is
    Term weight = nullptr;        // the item's probability, among `outcomes`
    Term early_weight = nullptr;  // see `routines::outcomes`
    Term tail = nullptr;          // the `OutcomesTail`, as a float
    Pass pass{};
    // If set, whether other luck could turn a filter of this item, or change the list in other
    // ways.
    Term doubted = nullptr;
    Term unsure = nullptr;

    bool may_differ() const { return doubted != nullptr || unsure != nullptr; }
  };

  // flatten.cpp
  Scalars translate(const Expr& expr);
  Scalars lower_under(Term guard, const Expr& expr);
  std::vector<Scalars> lower_operands(const Expr& expr);
  Scalars constant(const Value& value, const Type& type);
  Scalars param(const Expr& expr);
  Scalars let(int64_t index);
  Scalars choice(const Expr& expr);
  Scalars logic(const Expr& expr);
  Scalars fallback(const Expr& expr);
  Scalars require(const Expr& expr);
  Scalars make_record(const Expr& expr);
  Scalars field(const Expr& expr);
  Scalars convert(Scalars value, const Type& from, const Type& to);
  Term holds(const Scalars& condition) {
    return graph_.both(condition.only(), scalars_.usable(condition));
  }

  // flatten_operations.cpp
  std::vector<Unbounded> unbounded(const Expr& expr, std::vector<Scalars>& operands);
  Scalars comparison(const Expr& expr);
  Term allowance(const Expr& within, const std::vector<Scalars>& operands);
  Scalars arithmetic(const Expr& expr);
  Term number_operation(Op op, const std::vector<Term>& x);
  Term rounded(Op op, const std::vector<Term>& x);
  Scalars dice_operation(const Expr& expr);
  Scalars text_operation(const Expr& expr);
  Term shown(const Scalars& value, const Type& type, Op op);

  // flatten_lists.cpp
  Items items_of(const Expr& list, bool in_blocks, Pass pass = {});
  void extend(Items& items, const Expr& list);
  void add_loop(Items& items, const Scalars& length, Step loop);
  void add_filter(Items& items, const Expr& condition);
  void add_filter(Items& items, Step filter);
  std::optional<Equality> equality_of(const Expr& condition);
  const Expr& underlying(const Expr& list) const;
  Scalars length_of(const Expr& list);
  Scalars item_at(const Expr& list, Term index);
  Scalars range_length(const Expr& range);
  Scalars make_list(const Expr& expr);
  Scalars collected(const Items& items, const Type& item_type, Word limit);
  Scalars stored(const Items& items, const Type& item_type, Word limit);
  Scalars item(const Expr& expr);

  // flatten_aggregates.cpp
  Scalars aggregate(const Expr& expr);
  Scalars summary(const Expr& expr, const Items& items);
  Term mean_of(const Items& items, Term value);
  Scalars percentile(const Expr& expr, const Items& items);
  Scalars weighed(Items items, Term value);
  Term percentile_at(const Items& items, Term value, Term fraction);
  Scalars quantifier(const Expr& expr);
  Scalars list_operation(const Expr& expr);
  Scalars lookup(const Expr& expr);
  Items present_items(const Expr& list, bool in_blocks, Pass pass = {});
  Term count_of(const Items& items);
  Scalars sorted(const Items& items, const Type& item_type);
  Scalars distinct(Items items, const Type& item_type);
  Scalars shared_by_group(Scalars value, const Type& type, const Nest& nest);

  // flatten_rows.cpp
  Scalars row_count(int table);
  Term row_at(int table, Term position);
  Term position_of(int table, Term row);
  const Collected* kept_rows(int table);
  void extend_grid(Items& items, int table);
  Scalars grid_size(int table);
  std::vector<Term> grid_coordinates(int table, Term row);
  Term grid_row(int table, const std::vector<Term>& coordinates);
  Scalars find(const Expr& expr);
  Scalars find_in_grid(int table, const std::vector<Scalars>& keys, Term& found);
  Term find_in_list(const Expr& list, const Scalars& key, Term& found);
  Term dictionary_of(Term count, const std::vector<Scalars>& keys);
  Term find_group(Term dictionary, const std::vector<Scalars>& keys, Term& found);
  std::vector<Scalars> key_cells(int table, size_t how_many);
  Scalars neighbour(const Expr& expr);
  Term neighbour_in_group(int table, Term row, Word offset, Term& found);

  // flatten_columns.cpp
  Scalars column(const Expr& expr);
  Scalars cell(ColumnId id, Term row, Term is_row);
  void enter_row(int table, Term row);
  Scalars computed_cell(ColumnId id, Term row);
  Scalars cycle_cell(ColumnId id, Term row);
  Scalars load_cells(const Type& type, const std::vector<Term>& arrays, Term position);
  std::vector<Term> source_arrays(ColumnId id);
  const std::vector<Term>& stored_arrays(ColumnId id);
  std::vector<Term> tabulated(const Scalars& value, const Type& type, Term count);
  std::vector<Term> with_units(ColumnId id);
  void store_cycle(int cycle);
  bool is_cheap(ColumnId id);
  Scalars every_row(ColumnId id, int cycle = -1);
  std::string name_of(ColumnId id) const;

  // flatten_lone_cells.cpp
  std::optional<LoneRow> lone_row(int table, Term row, Term is_row);
  std::optional<Scalars> lone_cell(ColumnId id, Term row, Term is_row);

  // flatten_draws.cpp
  Scalars draw(const Expr& expr);
  // Tells apart the items of the loops from `first_level` in, whatever other items there are.
  Term item_number(int first_level);
  Term rolled(Term count, Term sides, Term trial, Term counter);
  Term fork(kernel::Routine routine, Kind kind, Term place, const std::vector<Term>& inputs);

  // flatten_sims.cpp
  Scalars trial_count(const Expr& trials);
  void bind_state(const Expr& sim, std::vector<Term> state, Term steps);
  Term sim_loop(const Expr& sim, const Scalars& start);
  Term traced(Term list, Term length, const std::vector<Term>& state, Term steps);
  Scalars simulate(const Expr& sim);
  Term explorer(const Expr& sim);
  Scalars outcomes(const Expr& sim, Term deep = nullptr);
  void extend_runs(Items& items, const Expr& list);
  Scalars equilibrium(const Expr& expr);

  // flatten_tails.cpp
  Sway sway_of_tail(const Expr& expr, const Items& items, Term result);
  Scalars with_tail(const Expr& expr, const Items& items, const Scalars& first);

  // flatten_sampling.cpp
  Term trials_among(const Items& items);
  Ends sampled_share(Term share, Term trials);
  std::optional<Ends> sampled_mean(const Items& items, Term value);
  std::optional<Ends> sampled_sum(const Items& items, Term value);
  std::optional<Ends> sampled_bounds(const Expr& expr, const Items& items, Term result);
  Term margin_of_mean(const Items& items, Term value);

  // flatten_margins.cpp
  Margin margin_of_operation(Op op, const std::vector<Scalars>& operands, Term result);
  Margin closeness(const Expr& comparison, const std::vector<Scalars>& operands);
  Scalars flatten_if_possible(Term guard, Term doubt, const Expr& expr);
  Margin margin_of_choice(const Expr& expr, const Scalars& condition, const Scalars& chosen);
  Margin tabulated_margin(const Scalars& value, const Type& type, Term count);
  Margin load_margin(const Scalars& value, const Margin& arrays, Term position);

  // flatten_list_margins.cpp
  Term finds(const Nest& nest, Term test);
  Term doubt_of_members(const Items& items);
  Margin margin_of_list(const Items& items, const Type& item_type, Word limit);
  Term doubt_of_first(const Expr& first);
  Margin margin_of_count(const Items& possible);
  Ends bounds_of_summary(const Expr& expr, const Items& possible, Term result);
  Margin margin_of_summary(const Expr& expr, const Items& items, Term result);
  Margin margin_of_rank(const Expr& expr, const Scalars& value);
  Margin margin_of_curve(const std::vector<Scalars>& operands);

  Translation& translation_;
  const Model& model_;
  Graph& graph_;
  ScalarOps scalars_;
  Arithmetic math_;
  int cycle_;

  std::deque<Scope> scopes_;
  Scope* scope_;
  // For a column's formula written out in place: a scope for each row that it was read in.
  std::map<std::pair<int, Term>, Scope*> row_scopes_;
  int depth_;
  // What is known to hold where the formula being lowered is needed.
  std::vector<Term> guards_;
  bool used_guards_ = false;
  // The table and row of the column that this is lowering for every row, if it is.
  std::pair<int, Term> own_row_{-1, nullptr};
  // The row that this is lowering a cell for, if only one, and what stands for it in the loop.
  LoneRow lone_;
  Term lone_in_loop_ = nullptr;
  Term segments_ = nullptr;  // see `Nest::segments`
  bool exploring_ = false;   // draws fork, and are not sampled
  bool widening_ = false;    // only a margin is wanted, so a guard in doubt counts as holding
  // Formulas made along the way, which scopes know by address.
  std::vector<ExprPtr> made_;
};

// Whether the terms come to so few operations that to repeat them is better than to store them.
bool are_few_operations(const std::vector<Term>& terms);

}  // namespace tare::plan
