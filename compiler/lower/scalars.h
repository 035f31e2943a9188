// A formula's value, scalarised: one term for each of its words.
#pragma once

#include <span>
#include <vector>

#include "compiler/model/type.h"
#include "compiler/terms/graph.h"

namespace tare::plan {

struct Unbounded;

struct Ends {
  Term low = nullptr;
  Term high = nullptr;
};

// How another sample could change a value that comes from sampling.
struct Margin {
  // The value's parts with every number in it at its lowest and its highest. Empty if none moves.
  std::vector<Term> low;
  std::vector<Term> high;
  // If set, whether it could change in a way that those do not show: to the other truth, another
  // row, other items.
  Term unsure = nullptr;

  bool is_set() const { return !low.empty() || unsure != nullptr; }
  template <class Change>
  Margin mapped(const Change& change) const {
    Margin changed = *this;
    for (Term& term : changed.low) term = change(term);
    for (Term& term : changed.high) term = change(term);
    if (unsure != nullptr) changed.unsure = change(unsure);
    return changed;
  }
};

// A fault is a value like any other, so a term can be computed early or in a lane that does not
// need it. A number that is NaN and not missing is a fault too, and arithmetic passes that on for
// free. Whatever `missing` and `fault` say, rows, texts and lists in `parts` are safe to read.
struct Scalars {
  std::vector<Term> parts;
  Term missing = nullptr;
  Term fault = nullptr;
  bool is_number = false;
  Margin margin;

  // Where a number may be a fault only for being too large, what later arithmetic may go on with.
  std::shared_ptr<const Unbounded> unbounded;

  Term only() const { return parts.front(); }
  const std::vector<Term>& lows() const { return margin.low.empty() ? parts : margin.low; }
  const std::vector<Term>& highs() const { return margin.high.empty() ? parts : margin.high; }
};

// Those of all the values, end to end.
std::vector<Term> parts_of(const std::vector<Scalars>& values);

class ScalarOps {
 public:
  explicit ScalarOps(Graph& graph) : graph_(graph) {}

  Scalars of(const Type& type, std::vector<Term> parts);
  Scalars none(const Type& type);

  // Every way of being a fault, NaN included.
  Term fault(const Scalars& value);
  // Whether another sample could change it at all.
  Term doubt(const Scalars& value);
  // Of a number.
  Ends ends(const Scalars& value);
  Ends joined(Ends a, Ends b);
  // The margin of a number. An end that is undefined is endless.
  Margin between(Ends bounds);
  // Either may be null, for false.
  Term any_of(Term a, Term b);
  // Neither missing nor a fault.
  Term usable(const Scalars& value);
  Term holds(const Scalars& condition) { return graph_.both(condition.only(), usable(condition)); }
  // The result of an operation that is missing, or a fault, when any operand is. `keeps_nan` says
  // that a NaN in an operand is sure to reach the result. A result with no margin of its own is
  // unsure if any operand is in doubt.
  Scalars spread(Scalars result, std::span<const Scalars> operands, bool keeps_nan);
  // For a search that finds nothing where `nothing` holds.
  Scalars found(Scalars result, Term nothing, bool lenient);
  // For a value that was picked by `choice`, and has a margin of its own.
  Scalars picked_by(Scalars value, const Scalars& choice);
  Scalars select(Term condition, const Scalars& then, const Scalars& otherwise);

  // As `word_kinds` lays them out. Faults are left behind.
  std::vector<Term> words(const Scalars& value, const Type& type);
  Scalars from_words(const Type& type, std::vector<Term> words);
  // As `cycle_kinds` lays them out.
  std::vector<Term> cells(const Scalars& value, const Type& type);
  Scalars from_cells(const Type& type, std::vector<Term> cells);

  // A bool as the 0 or 1 that a whole word holds.
  Term widened(Term term);
  // Item `index` of the list at `address`.
  Scalars load_item(const Type& type, Term address, Term index);
  // The same for a list whose items are one value of each type.
  std::vector<Scalars> load_fields(const std::vector<Type>& types, Term address, Term index);
  // Ints that are the same exactly when two values are the same as keys.
  std::vector<Term> key_words(const Scalars& value);

 private:
  Graph& graph_;
};

}  // namespace tare::plan
