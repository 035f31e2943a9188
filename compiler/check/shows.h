// The options that `show` and `plot` share.
#pragma once

#include <span>

#include "compiler/check/options.h"

namespace tare::check {

// One value stands for a list of one.
std::span<const syntax::Expr> items_of(const syntax::Expr* option);

// A name that stands alone is the column, whatever else has that name.
Operand column_or_formula(Context& context, const Scope& scope, const syntax::Expr& expr);

// `where`, `sort` and `top`
void read_row_options(Context& context, const Scope& scope, Options& options, Show& show);

}  // namespace tare::check
