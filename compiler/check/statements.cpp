// Checks the parts of a statement that are the same wherever it stands.
#include "compiler/check/statements.h"

#include <fmt/format.h>

#include "compiler/check/formula.h"

namespace tare::check {

ExprPtr check_decision(Context& context, const Scope& scope, const syntax::Expr& condition,
                       std::string_view user) {
  ExprPtr decision = check_condition(context, scope, condition, user);
  if (!decision->type.optional) return decision;
  return context.fail(error(fmt::format("{} must be true or false, but this may be missing", user))
                          .at(condition.span, "may be missing")
                          .suggest("give a fallback with `??`"));
}

bool only_changes(Context& context, const syntax::Statement& change, std::string_view owner,
                  std::string_view declared_in) {
  if (!change.binding.type && change.binding.options.empty()) return true;
  const std::string& name = change.target.text;
  context.fail(
      error(fmt::format("{} can only give `{}` a new value", owner, name))
          .at(change.span)
          .suggest(fmt::format("write `{} = ...`; its type belongs in {}", name, declared_in)));
  return false;
}

}  // namespace tare::check
