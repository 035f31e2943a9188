// The textbook 95% intervals, which a designer can check elsewhere: Wilson's and Student's.
#include "compiler/lower/margins/real_rows.h"

#include <array>

#include "compiler/lower/aggregates.h"
#include "compiler/lower/lowering.h"

namespace tare::plan {
namespace {

// Student's t at 97.5%: as a series in one over the degrees of freedom, whose first term is the
// normal's, and for the few degrees at which that is too rough.
constexpr std::array kStudentSeries = {1.959963984540054, 2.372271230298562, 2.822498615739611,
                                       2.555849679507722, 1.589534053393822, 0.7328982119};
constexpr std::array kStudentFew = {12.7062047361747, 4.302652729749464, 3.182446305283709,
                                    2.776445105197794, 2.570581835636316};

Term student_factor(Lowering& context, Term freedom) {
  Graph& graph = context.graph;
  Term factor = graph.number(0);
  for (auto term = kStudentSeries.rbegin(); term != kStudentSeries.rend(); ++term)
    factor = context.math.add(graph.number(*term), context.math.divide(factor, freedom));
  for (size_t few = 0; few < kStudentFew.size(); ++few) {
    factor = graph.select(
        graph.apply(kernel::Op::Equal, freedom, graph.number(static_cast<double>(few + 1))),
        graph.number(kStudentFew[few]), factor);
  }
  return factor;
}

}  // namespace

Term margin_of_real_share(Lowering& context, const Items& items, Term value) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const Term one = graph.number(1);
  const Term share = mean_of(context, items, value);
  const Term pull =
      math.divide(graph.number(kStudentSeries[0] * kStudentSeries[0]), count_of(context, items));
  const Term spread = math.add(math.multiply(share, math.subtract(one, share)),
                               math.multiply(pull, graph.number(0.25)));
  const Term lean = math.multiply(pull, math.abs(math.subtract(share, graph.number(0.5))));
  return math.divide(math.add(lean, graph.apply(kernel::Op::Sqrt, math.multiply(pull, spread))),
                     math.add(one, pull));
}

Term margin_of_real_mean(Lowering& context, const Items& items, Term value) {
  Graph& graph = context.graph;
  Arithmetic& math = context.math;
  const Term deviation = math.subtract(value, mean_of(context, items, value));
  const Term variance = mean_of(context, items, math.multiply(deviation, deviation));
  const Term freedom = math.subtract(count_of(context, items), graph.number(1));
  const Term margin = math.multiply(student_factor(context, freedom),
                                    graph.apply(kernel::Op::Sqrt, math.divide(variance, freedom)));
  // One item says nothing of the spread.
  const Term known = graph.select(graph.apply(kernel::Op::Equal, freedom, graph.number(0)),
                                  graph.number(kInfinity), margin);
  return math.undefined_if(graph.negation(math.is_finite(variance)), known);
}

}  // namespace tare::plan
