// `after(runs, n)` is the same runs with an earlier stop. Where many rows ask for many `n`, every
// step of each trial is kept, and the trial is played again only for what that history lacks.
#include <fmt/format.h>

#include <unordered_set>

#include "compiler/check/agreement.h"
#include "compiler/check/builtins.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/model/build.h"
#include "compiler/model/rewrite.h"
#include "support/diagnostics/limits.h"

namespace tare::check {
namespace {

// A gigabyte. Past it, time is spent instead.
constexpr double kMostHistoryWords = 1 << 27;

// Behind any names, calls and columns.
ExprPtr written_runs(Context& context, const Operand& runs) {
  ExprPtr found = looked_through(context, runs);
  if (found->op != Op::Column) return found;
  Rewriter for_row;
  for_row.replace(context.model.tables[found->table].self, found->operands[0]);
  ExprPtr list = written_runs(
      context,
      {for_row(context.model[{found->table, static_cast<int>(found->index)}].formula), runs.span});
  if (!(*found)[0].type.optional) return list;
  return context.fail(error("`after` needs runs that cannot be missing")
                          .at(runs.span, "its row may be missing")
                          .suggest("give the row a fallback with `??`"));
}

// The most that `steps` is anywhere; null if that is not known.
ExprPtr horizon_of(const Context& context, const ExprPtr& steps) {
  std::vector<Clause> clauses;
  for (const Expr* free : steps->free_variables) {
    const size_t known = clauses.size();
    for (int table = 0; table < std::ssize(context.model.tables); ++table) {
      if (context.model.tables[table].self.get() == free)
        clauses.push_back(build::over_rows(context.model, table));
    }
    for (const auto& [variable, source] : context.sources) {
      if (variable.get() == free && source->is_closed() && source->type.runs == Runs::None)
        clauses.push_back({variable, source, build::boolean(true)});
    }
    if (clauses.size() == known) return nullptr;
  }
  if (clauses.empty()) return nullptr;
  const ExprPtr zero = build::number(0);
  const ExprPtr most = build::arithmetic(
      Op::Greatest, {build::each(clauses, build::choose(build::faulted(steps), zero, steps))});
  return build::choose(build::faulted(most), zero, build::fallback(most, zero));
}

// The parts through which a sim depends on anything but its trial, if they are all one row.
std::vector<ExprPtr> own_row_of(const ExprPtr& sim) {
  std::vector<const Expr*> free = sim->free_variables;
  std::erase(free, sim->operands[kTrial].get());
  if (free.size() != 1) return {};
  std::vector<ExprPtr> readers;
  ExprPtr variable;
  std::unordered_set<const Expr*> seen;
  walk(*sim, seen, [&](const Expr& part) {
    for (const ExprPtr& operand : part.operands) {
      if (operand.get() == free[0]) variable = operand;
      const bool reads_it = std::ranges::count(operand->operands, free[0], &ExprPtr::get) > 0;
      if (reads_it && operand->reads(*free[0])) readers.push_back(operand);
    }
  });
  const auto is_same_row = [&](const ExprPtr& reader) {
    return reader->op == Op::Column && reader->type.is(TypeKind::Row) &&
           reader->index == readers[0]->index;
  };
  if (!readers.empty() && std::ranges::all_of(readers, is_same_row)) return readers;
  return variable->type.is(TypeKind::Row) ? std::vector{variable} : std::vector<ExprPtr>{};
}

// The run's result after `steps`, or missing if it is not on record. Null if none could be.
ExprPtr recalled(const Context& context, const ExprPtr& sim, const ExprPtr& trials,
                 const ExprPtr& steps) {
  const auto number = [](Op op, ExprPtr a, ExprPtr b) {
    return build::arithmetic(op, {std::move(a), std::move(b)});
  };
  ExprPtr horizon = horizon_of(context, steps);
  const std::vector<ExprPtr> row = own_row_of(sim);
  // A row that has one `n` gains nothing.
  if (!horizon || !trials->is_closed() ||
      (!row.empty() && steps->free_variables == std::vector{row[0].get()}))
    return nullptr;
  horizon = number(Op::Min, horizon, build::number(static_cast<double>(sim->index)));

  const ExprPtr one = build::number(1);
  const ExprPtr& trial = sim->operands[kTrial];
  const ExprPtr played = build::variable("", Type::number());
  const ExprPtr count = build::arithmetic(Op::Round, {trials});
  ExprPtr total = count;
  ExprPtr place = trial;
  Rewriter for_played([&](const Expr& part) { return !part.is_closed(); });
  if (row.empty()) {
    for_played.replace(trial, played);
  } else {
    const ExprPtr rows = build::rows(context.model, row[0]->type.table);
    const ExprPtr before = build::arithmetic(
        Op::Floor, {number(Op::Divide, number(Op::Subtract, played, one), count)});
    const ExprPtr its_row = exactly(build::item(rows, number(Op::Add, before, one)), row[0]->type);
    for (const ExprPtr& reader : row) for_played.replace(reader, its_row);
    for_played.replace(trial, number(Op::Subtract, played, number(Op::Multiply, before, count)));
    total = number(Op::Multiply, count, build::arithmetic(Op::Length, {rows}));
    place = number(Op::Add, trial,
                   number(Op::Multiply, count,
                          number(Op::Subtract, build::arithmetic(Op::Position, {row[0]}), one)));
  }
  Expr history = *stopped_after(*for_played(sim), horizon);
  history.op = Op::History;
  history.type = Type::list(sim->type.or_missing());
  history.operands.push_back(horizon);

  const ExprPtr words =
      number(Op::Multiply, number(Op::Multiply, total, number(Op::Add, horizon, one)),
             build::number(word_count(sim->type) + 1));
  const ExprPtr kept =
      build::choose(build::test(Op::LessEqual, {words, build::number(kMostHistoryWords)}), total,
                    build::number(0));
  const Clause each{played, make(Op::Range, Type::list(Type::number()), {}, {one, kept}),
                    build::boolean(true)};
  const ExprPtr histories = build::each({&each, 1}, make(std::move(history)));
  if (!histories->is_closed()) return nullptr;
  const ExprPtr run = build::lenient(build::item(histories, place));
  return build::item(
      run, number(Op::Min, number(Op::Add, steps, one), build::arithmetic(Op::Length, {run})));
}

}  // namespace

ExprPtr runs_after(Call& call) {
  Context& context = call.context;
  const ExprPtr runs = written_runs(context, call.inputs[0]);
  if (runs->type.is_error() || !call.takes_plain(1)) return failure();
  const bool is_sampled =
      runs->op == Op::Each && (*runs)[1].op == Op::Trials && (*runs)[3].op == Op::Simulate;
  if (!is_sampled && runs->op != Op::Outcomes) {
    return context.fail(
        error("`after` needs the runs of a `sim`, just as `trials` or `outcomes` gives them")
            .at(call.inputs[0].span, label_of(call.inputs[0].type()))
            .suggest("pick what you need of them afterwards, as in `after(runs, 30).bank`"));
  }
  const Interval possible{0, limits::kGreatestStepLimit};
  ExprPtr steps = fit_to(context, call.inputs[1],
                         {Type::number({}, Flavor::Int), "the steps of `after`", possible});
  if (steps->type.is_error()) return steps;
  if (!is_sampled) return stopped_after(*runs, steps);
  const ExprPtr& sim = runs->operands[3];
  const ExprPtr stopped = stopped_after(*sim, steps);
  const ExprPtr known = recalled(context, sim, (*runs)[1].operands[0], steps);
  return located(with_operand(*runs, 3, known ? build::fallback(known, stopped) : stopped),
                 call.span);
}

}  // namespace tare::check
