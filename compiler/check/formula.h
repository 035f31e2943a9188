// Checks formulas. Each function gives `failure()` for a mistake, which was then reported.
#pragma once

#include "compiler/check/context.h"

namespace tare::check {

// `lenient`: it stands directly left of `??`, where to find nothing is not a fault.
Operand check_expr(Context& context, const Scope& scope, const syntax::Expr& expr,
                   bool lenient = false);
// The same, where a list of a sim's runs may stand too.
Operand check_maybe_runs(Context& context, const Scope& scope, const syntax::Expr& expr,
                         bool lenient = false);
Operands check_operands(Context& context, const Scope& scope, const syntax::Expr& expr);
ExprPtr check_condition(Context& context, const Scope& scope, const syntax::Expr& expr,
                        std::string_view user);
// Adds the variables to `scope`. A clause with a mistake has a variable whose type is an error.
std::vector<Clause> check_clauses(Context& context, Scope& scope,
                                  const std::vector<syntax::Clause>& written,
                                  bool first_may_be_runs = false);
bool clauses_failed(std::span<const Clause> clauses);
// Counts an operation of a function's body, and reports the first that is past the limit.
bool may_inline(Context& context);
// Reports a formula that is too tall for the passes that follow.
ExprPtr within_height(Context& context, ExprPtr formula, Span span);

// references.cpp
ExprPtr check_name(Context& context, const Scope& scope, const syntax::Expr& expr);
ExprPtr check_self(Context& context, const Scope& scope, const syntax::Expr& expr);
ExprPtr check_field(Context& context, const Scope& scope, const syntax::Expr& expr);
ExprPtr check_index(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient);
// -1 after reporting that there is none.
int resolve_column(Context& context, int table, const syntax::Name& name);
ExprPtr read_column(Context& context, ExprPtr row, int column, Span span);
// The formula behind any `let`s and calls.
ExprPtr looked_through(Context& context, const Operand& operand);

// arithmetic.cpp
ExprPtr check_arithmetic(Context& context, const syntax::Expr& expr, Operands operands);
// The type of `base ^ exponent`.
Type raised_type(Context& context, const Operand& base, double exponent, Span span);
// The type of a result that keeps its operand's measure, but not how it is shown.
Type measure_only(const Type& type);

// comparisons.cpp
ExprPtr check_comparison(Context& context, const syntax::Expr& expr, Operands operands);
ExprPtr compare(Context& context, Op op, Operand left, Operand right, Span span);
// Gives numbers, text or `one of`s one type in which they can be ordered.
Type unify_ordered(Context& context, std::span<Operand> operands, std::string_view user);

// branches.cpp
ExprPtr check_if(Context& context, const Scope& scope, const syntax::Expr& expr);
ExprPtr check_match(Context& context, const Scope& scope, const syntax::Expr& expr);
ExprPtr check_fallback(Context& context, const Scope& scope, const syntax::Expr& expr,
                       bool lenient);

// calls.cpp
ExprPtr check_call(Context& context, const Scope& scope, const syntax::Expr& expr, bool lenient);
// Fits the inputs to a function or a sim. False if its body is not to be inlined.
bool prepare_call(Context& context, int index, const syntax::Expr& call, Operands& inputs);
Scope scope_of_inputs(const Function& function, std::span<const ExprPtr> inputs);
// Checks a name that is given a value inside a function or a sim, and adds it to `scope`.
ExprPtr check_local(Context& context, Scope& scope, const Function& function,
                    const syntax::Binding& local, bool takes_bare = false);
ExprPtr check_body(Context& context, const Function& function, std::span<const ExprPtr> inputs);

}  // namespace tare::check
