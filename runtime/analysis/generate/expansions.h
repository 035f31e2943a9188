// Other ways to say what the checker has written out, for `Preparer`. These take checked formulas.
#pragma once

#include "compiler/model/model.h"

namespace tare::generate {

// It is a constant, or one operation on constants.
bool is_written_out(const Expr& formula);
// Nothing that a game does can change it.
bool is_constant(const Expr& formula);

// The checker writes `argmax` as the first item that equals the greatest.
ExprPtr best_item(const Expr& item);
ExprPtr band_search(const Expr& lookup);
// Of `previous` or `next`. Only rows that share all keys but the last count.
ExprPtr neighbour(const Model& model, const Expr& formula);
// `x in [a, b]` as `x == a or x == b`; null for any other `any`.
ExprPtr among_few(const Expr& any);
// Its message keeps its words, but not the value that it would quote.
ExprPtr plain_requirement(const Expr& require);

}  // namespace tare::generate
