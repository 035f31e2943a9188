// Checks `check` and `warn`, with their exceptions.
#include <algorithm>

#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/program.h"
#include "compiler/model/presentation.h"

namespace tare::check {
namespace {

// Part by part where it can, so that no text is built for each row.
ExprPtr has_key(const Model& model, std::span<const Clause> clauses, const syntax::Name& key) {
  std::vector<ExprPtr> parts;
  for (const Clause& clause : clauses) {
    const std::vector<ExprPtr> own = build::key_parts(model, clause.variable);
    parts.insert(parts.end(), own.begin(), own.end());
  }
  const std::vector<std::string> pieces = key_pieces(key.text, parts.size());
  const bool plain =
      std::ranges::all_of(parts, [](const ExprPtr& part) { return may_be_key(part->type); });
  if (!plain || pieces.size() != parts.size()) {
    return build::test(Op::Equal, {build::joined_key(model, clauses), build::text(key.text)},
                       key.span);
  }
  ExprPtr all = build::boolean(true);
  for (size_t at = 0; at < parts.size(); ++at) {
    const ExprPtr piece = key_literal(pieces[at], parts[at]->type, key.span);
    if (!piece) return build::boolean(false);
    all = build::both(all, build::test(Op::Equal, {parts[at], piece}, key.span));
  }
  return all;
}

void add_waivers(Context& context, const Scope& scope, const syntax::Exception& exception,
                 Check& check) {
  const auto add = [&](const ExprPtr& applies, std::optional<std::string> key, Span span) {
    check.waivers.push_back(
        {build::fallback(applies, build::boolean(false)), std::move(key), span});
  };
  if (exception.condition) {
    return add(check_condition(context, scope, *exception.condition, "`except where`"), {},
               exception.span);
  }
  if (check.clauses.empty()) {
    context.fail(error("this check has no `for`, so it has no rows to excuse")
                     .at(exception.span)
                     .suggest("to excuse it under a condition, write `except where ...`"));
    return;
  }
  const bool keyed = std::ranges::all_of(check.clauses, [&](const Clause& clause) {
    const Type& type = clause.variable->type;
    return !type.is_error() && need_keys(context, type, exception.span);
  });
  if (!keyed) return;
  for (const syntax::Name& key : exception.keys) {
    add(has_key(context.model, check.clauses, key), key.text, key.span);
  }
}

}  // namespace

void check_check(Program& program, const syntax::Check& written, Span span) {
  Context context(program.session);
  Scope scope;
  Check check{.name = written.name.text, .warn = written.warn, .span = span};
  check.clauses = check_clauses(context, scope, written.clauses);
  check.condition =
      check_condition(context, scope, written.condition, written.warn ? "`warn`" : "`check`");
  if (written.message) check.message = shown(context, check_expr(context, scope, *written.message));
  for (const syntax::Exception& exception : written.exceptions) {
    add_waivers(context, scope, exception, check);
  }
  program.model.checks.push_back(std::move(check));
}

}  // namespace tare::check
