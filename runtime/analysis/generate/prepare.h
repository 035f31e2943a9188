// Rewrites a checked formula in the terms that a game's code has.
//
// What is stored is read in its declared measure, and scaled. Rows are found and compared by their
// keys. A call's inputs follow its inlined body among its operands. A `Lookup` takes one
// comprehension, of a number and the item that it stands for, and its `index` is a `Search`.
// A `Show` has its decimals as its `index`, and whether it is a percent as its `value`. A `Within`
// has the `index` 1 if it allows a share. A `Require` has its message as its `value`.
#pragma once

#include <cstdint>
#include <map>
#include <tuple>
#include <unordered_map>

#include "runtime/analysis/generate/data.h"

namespace tare::generate {

enum Search : uint8_t { kBand, kLeast, kGreatest };
// The `index` of a `Require` whose second operand is a number that must be whole.
inline constexpr int64_t kMustBeWhole = 1;

// Between the measure that `type` declares and base measures.
ExprPtr to_base(const ExprPtr& amount, const Type& type);
ExprPtr from_base(const ExprPtr& amount, const Type& type);
// The same value, with its items held as those of `type` are.
ExprPtr held_as(const ExprPtr& value, const Type& type);

class Preparer {
 public:
  Preparer(const Model& model, Data& data) : model_(model), data_(data) {}

  // `with` is prepared already.
  void replace(const ExprPtr& variable, ExprPtr with) { prepared_[variable] = std::move(with); }
  ExprPtr operator()(const ExprPtr& formula);

 private:
  ExprPtr rewritten(const ExprPtr& formula);
  // These take a copy whose operands are prepared.
  ExprPtr simplified(Expr formula);
  ExprPtr read(Expr formula);
  ExprPtr found(Expr find);
  ExprPtr compared(Expr comparison);

  const Model& model_;
  Data& data_;
  std::unordered_map<ExprPtr, ExprPtr> prepared_;
  std::map<std::tuple<Op, int64_t, const Expr*>, ExprPtr> reads_;
};

}  // namespace tare::generate
