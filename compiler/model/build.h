// Builds formulas whose types are known to be right: the checker's expansions of shorthand, and the
// questions that the runtime asks of a model.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/model/model.h"

namespace tare::build {

ExprPtr constant(Value value, Type type, Span span = {});
ExprPtr number(double value);
ExprPtr boolean(bool value);
ExprPtr text(std::string value);
ExprPtr none(const Type& type, Span span = {});
ExprPtr variable(std::string name, Type type, Span span = {});
bool is_true(const Expr& expr);

// The result may be missing if any operand may be.
ExprPtr spreading(Op op, const Type& type, Span span, std::vector<ExprPtr> operands);
// Gives a plain number.
ExprPtr arithmetic(Op op, std::vector<ExprPtr> operands);
ExprPtr test(Op op, std::vector<ExprPtr> operands, Span span = {});
ExprPtr convert(ExprPtr value, Type type);
ExprPtr both(ExprPtr left, ExprPtr right);
ExprPtr either(ExprPtr left, ExprPtr right);
ExprPtr negation(ExprPtr value);
ExprPtr present(ExprPtr value);
ExprPtr faulted(ExprPtr value);
ExprPtr fallback(ExprPtr value, ExprPtr otherwise);
ExprPtr choose(ExprPtr condition, ExprPtr then, ExprPtr otherwise);
ExprPtr require(ExprPtr value, ExprPtr condition, ExprPtr message, Span span);
ExprPtr concatenate(std::vector<ExprPtr> pieces, Span span = {});
// The same search, giving a missing value where it finds nothing.
ExprPtr lenient(const ExprPtr& search);

ExprPtr record(std::vector<std::string> names, std::vector<ExprPtr> fields);
ExprPtr field(ExprPtr record, int index, Span span = {});

ExprPtr each(std::span<const Clause> clauses, ExprPtr item, Span span = {});
// The same clauses, leaving out what does not pass `filter` too.
std::vector<Clause> narrowed(std::vector<Clause> clauses, ExprPtr filter);
// One turn, for what has no `for`.
Clause once();
// Lets a row whose `where` is missing through, and gives the test that it is not such a row.
ExprPtr keep_unknown_rows(std::vector<Clause>& clauses);
Clause over(ExprPtr list, std::string name = "item");
// The `for` of an `Each` or `EachOf`.
Clause clause_of(const Expr& each);
// Variables and their values by turns. Those that `result` does not need are left out.
ExprPtr sequence(std::span<const ExprPtr> named, ExprPtr result);
// `clause` has no filter, and may have no position.
ExprPtr repeat(const Clause& clause, ExprPtr carried, ExprPtr initial, ExprPtr turn);

ExprPtr count(ExprPtr list);
ExprPtr first(ExprPtr list, int64_t how_many);
ExprPtr item(ExprPtr list, ExprPtr position, Span span = {});

ExprPtr param(const Model& model, int index, Span span = {});
ExprPtr let(const Model& model, int index, Span span = {});
ExprPtr rows(const Model& model, int table, Span span = {});
ExprPtr column(const Model& model, ExprPtr row, int index, Span span = {});
// The cell as it is stored, without the formula of an overridable column.
ExprPtr stored_cell(const Model& model, ExprPtr row, int index);
// `for self in table`
Clause over_rows(const Model& model, int table);

}  // namespace tare::build
