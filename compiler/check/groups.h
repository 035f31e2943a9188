// A sim's groups: declaring them, finding their members, and reading and changing their fields.
#pragma once

#include "compiler/check/blocks.h"

namespace tare::check {

// Lays out the memory of a sim's groups, one after another.
class Groups {
 public:
  Groups(Context& context, const Function& function, std::span<const ExprPtr> inputs);

  // Gives its members their first values in `start`. Returns the list of them.
  ExprPtr declare(Block& start, const syntax::State& group);

  // As `SimOperand` has them.
  ExprPtr words;
  int zeros = 0;

 private:
  ExprPtr fixed_fields(const syntax::State& group, std::span<const Clause> clauses);

  Context& context_;
  const Function& function_;
  std::set<const Expr*> given_;  // the variables that the inputs read
};

// Checks a value that a run keeps, and adds it to `scope`.
ExprPtr check_kept(Context& context, Scope& scope, const Function& function,
                   const syntax::Binding& kept);

ExprPtr read_field(Context& context, const ExprPtr& member, int field, Span span);
ExprPtr write_field(Context& context, const ExprPtr& member, int field, const ExprPtr& value);
// A field of either kind.
ExprPtr read_named_field(Context& context, const ExprPtr& member, const syntax::Name& name,
                         Span span);
// The member and the field that a statement changes.
std::pair<ExprPtr, int> changed_field(Context& context, const Scope& scope,
                                      const syntax::Expr& target);

// `group[keys...]`
ExprPtr find_member(Context& context, const ExprPtr& group, std::span<const Operand> keys,
                    Span span, bool lenient);
// A list of records, with the fields of both kinds.
ExprPtr group_shown(Context& context, const ExprPtr& group);

}  // namespace tare::check
