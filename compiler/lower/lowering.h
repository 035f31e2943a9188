// Lowers checked formulas to terms. Each family of operations has a file of functions over this.
#pragma once

#include <set>

#include "compiler/lower/scopes.h"
#include "compiler/lower/translation.h"
#include "compiler/terms/arithmetic.h"

namespace tare::plan {

// Where in a kernel the formula being lowered will stand.
struct Site {
  int depth = 0;  // of open loops
  // What is known to hold wherever it is needed.
  std::vector<Term> guards;
  Term segments = nullptr;  // see `Nest::segments`
  // The row that it is a cell of, if there is only one.
  LoneRow lone;

  // Inside a sim: the outermost level at which a list in memory would be made anew at every step.
  int sim_level = -1;
  // Its memory is the run's own, and is changed in place. The first `outer_guards` held when it was
  // made.
  bool owns_memory = false;
  size_t outer_guards = 0;
  bool knows_fields = false;  // every change to a field is lowered along with this
  // Read from the memory as it stands, and needed after it has changed.
  std::vector<Term> before_write;
};

struct Lowering {
  // `depth` loops are open already. Within a cycle, its columns are read as they stand so far.
  explicit Lowering(Translation& shared, int depth = 0, int within_cycle = -1);

  Scalars lower(const Expr& expr);
  Scalars lower_under(Term guard, const Expr& expr);
  std::vector<Scalars> lower_operands(const Expr& expr);

  // Binds a variable for all that follows.
  void bind(const Expr& variable, Scalars value) { scopes.bind(variable, std::move(value)); }
  void enter_row(int table, Term row);
  // Says that variable 0 is below `count`.
  void bound_outermost(Term count) { site.segments = count; }
  // Says also that `count` is at most 1.
  void ask_once(Term count) { site.segments = site.lone.count = count; }
  // For a formula made along the way, since scopes know formulas by address.
  const ExprPtr& keep(ExprPtr formula) { return made_.emplace_back(std::move(formula)); }

  Translation& translation;
  const Model& model;
  Graph& graph;
  ScalarOps scalars;
  Arithmetic math;
  Scopes scopes;
  Site site;

  int cycle;
  bool used_guards = false;
  // The table and row of the column that this is lowering for every row, if it is.
  std::pair<int, Term> own_row{-1, nullptr};
  Term lone_in_loop = nullptr;  // stands for `site.lone.row`
  // The words of loops and groups that were found not to stay whole, by their formula or group.
  std::set<std::pair<const void*, size_t>> fractional;
  bool exploring = false;  // draws fork, and are not sampled
  bool widening = false;   // only a margin is wanted, so a guard in doubt counts as holding

 private:
  std::deque<ExprPtr> made_;
};

// Puts the scope and the site back as they were when it ends.
class Checkpoint {
 public:
  explicit Checkpoint(Lowering& context)
      : context_(context), scope_(context.scopes.mark()), site_(context.site) {}
  Checkpoint(const Checkpoint&) = delete;
  ~Checkpoint() {
    context_.scopes.return_to(scope_);
    context_.site = std::move(site_);
  }

 private:
  Lowering& context_;
  Scopes::Mark scope_;
  Site site_;
};

// Ends a switch over a family, for an operation that cannot reach it.
[[noreturn]] void unexpected(Op op);

}  // namespace tare::plan
