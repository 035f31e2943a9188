// A formula's value as terms.
#pragma once

#include <span>
#include <vector>

#include "compiler/model/type.h"
#include "compiler/plan/graph.h"

namespace tare::plan {

struct Unbounded;

// A fault is a value like any other, so a term can be computed early or in a lane that does not
// need it. A number that is NaN and not missing is a fault too, and arithmetic passes that on for
// free. Whatever `missing` and `fault` say, rows, texts and lists in `parts` are safe to read.
struct Flat {
  std::vector<Term> parts;
  Term missing = nullptr;
  Term fault = nullptr;
  bool is_number = false;
  // Null unless it comes from sampling. For a number, how far off it may be; for a bool, whether
  // it may be wrong.
  Term margin = nullptr;

  // Where a number may be a fault only for being too large, what later arithmetic may go on with.
  std::shared_ptr<const Unbounded> unbounded;

  Term only() const { return parts.front(); }
};

class Flats {
 public:
  explicit Flats(Graph& graph) : graph_(graph) {}

  Flat of(const Type& type, std::vector<Term> parts);
  Flat none(const Type& type);

  // Every way of being a fault, NaN included.
  Term fault(const Flat& value);
  // Zero or false where it is null.
  Term margin(const Flat& value);
  // Neither missing nor a fault.
  Term usable(const Flat& value);
  // The result of an operation that is missing, or a fault, when any operand is. `keeps_nan` says
  // that a NaN in an operand is sure to reach the result.
  Flat spread(Flat result, std::span<const Flat> operands, bool keeps_nan);
  // For a search that finds nothing where `nothing` holds.
  Flat found(Flat result, Term nothing, bool lenient);
  Flat select(Term condition, const Flat& then, const Flat& otherwise);

  // As `word_kinds` lays them out. Faults are left behind.
  std::vector<Term> words(const Flat& value, const Type& type);
  Flat from_words(const Type& type, std::vector<Term> words);
  // As `cycle_kinds` lays them out.
  std::vector<Term> cells(const Flat& value, const Type& type);
  Flat from_cells(const Type& type, std::vector<Term> cells);

  // A bool as the 0 or 1 that a whole word holds.
  Term widened(Term term);
  // Item `index` of the list at `address`.
  Flat load_item(const Type& type, Term address, Term index);
  // The same for a list whose items are one value of each type.
  std::vector<Flat> load_fields(const std::vector<Type>& types, Term address, Term index);
  // Ints that are the same exactly when two values are the same as keys.
  std::vector<Term> key_words(const Flat& value);

 private:
  Graph& graph_;
};

}  // namespace tare::plan
