// A group is a list of its fixed fields. Those that change are words of the sim's memory.
#include "compiler/check/groups.h"

#include <fmt/format.h>

#include "compiler/check/agreement.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/model/rewrite.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare::check {
namespace {

// -1 if there is none.
int field_among(std::span<const std::string> names, const std::string& name) {
  const auto found = std::ranges::find(names, name);
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::span<const std::string> fixed_names(const Type& member) {
  return std::span(*member.names).first(member.fixed_fields());
}

std::span<const std::string> changing_names(const Type& member) {
  return std::span(*member.address().names).first(member.address().parts->size());
}

// False after reporting that the member's own run is not the one being checked.
bool is_at_hand(Context& context, const Type& member, const syntax::Name& field) {
  const auto is_its = [&](const Type& known) { return same_values(known, member); };
  if (context.draw_sites != nullptr && std::ranges::any_of(context.draw_sites->groups, is_its))
    return true;
  context.fail(error(fmt::format("`{}` changes as a run goes on, so only its own `sim` can use it",
                                 field.text))
                   .at(field.span)
                   .suggest("give what you need of it a name in `end`"));
  return false;
}

ExprPtr no_such_field(Context& context, const Type& member, const syntax::Name& name) {
  std::vector<std::string> names;
  for (const auto some : {fixed_names(member), changing_names(member)})
    names.insert(names.end(), some.begin(), some.end());
  return context.fail(context.with_nearest(
      error(fmt::format("the members of `{}` have nothing called `{}`", member.group_name(),
                        name.text))
          .at(name.span),
      name, [&] { return names; }, "they have " + list_names(names)));
}

Diagnostic not_a_member(const Operand& object, const syntax::Expr& target) {
  Diagnostic problem =
      error(fmt::format("`step` cannot change `{}`", target.span.one_line())).at(target.span);
  if (object.is(TypeKind::List) && object.type().item().is_member()) {
    return problem.suggest(fmt::format("change each member, as in `for m in {} {{ m.{} ... }}`",
                                       object.quoted(), target.text));
  }
  return problem
      .note(fmt::format("`{}` is {}, and only the members of a group change", object.quoted(),
                        object.type().description()))
      .suggest(
          fmt::format("declare a group in `start`, as in `team for u in units {{ {0} = u.{0} }}`",
                      target.text));
}

}  // namespace

Groups::Groups(Context& context, const Function& function, std::span<const ExprPtr> inputs)
    : words(build::number(kMemoryHeader)), context_(context), function_(function) {
  for (const ExprPtr& input : inputs)
    given_.insert(input->free_variables.begin(), input->free_variables.end());
}

ExprPtr Groups::fixed_fields(const syntax::State& group, std::span<const Clause> clauses) {
  if (clauses_failed(clauses)) return failure();
  std::vector<std::string> names;
  std::vector<ExprPtr> variables;
  for (const Clause& clause : clauses) {
    names.push_back(clause.variable->name);
    variables.push_back(clause.variable);
  }
  const syntax::Name& name = group.binding.name;
  const ExprPtr all =
      build::each(clauses, build::record(std::move(names), std::move(variables)), name.span);
  if (all->draws || !std::ranges::all_of(all->free_variables,
                                         [&](const Expr* free) { return given_.contains(free); })) {
    return context_.fail(
        error(fmt::format("who is in `{}` cannot depend on a draw, or on a field that changes",
                          name.text))
            .at(name.span)
            .suggest("list all that could be in it, and give them a field such as `active = "
                     "chance(50%)`"));
  }
  if (all->type.optional) {
    return context_.fail(
        error(fmt::format("the list that `{}` is made from may be missing", name.text))
            .at(group.clauses[0].source.span)
            .suggest("give a fallback with `?? []`"));
  }
  const ExprPtr some = build::first(all, limits::kGroupMembers + 1);
  const ExprPtr fits = build::test(
      Op::LessEqual, {build::arithmetic(Op::Length, {some}), build::number(limits::kGroupMembers)});
  return build::require(some, fits,
                        build::text(fmt::format("`{}` has more than {} members, which is the limit",
                                                name.text, with_commas(limits::kGroupMembers))),
                        name.span);
}

ExprPtr Groups::declare(Block& start, const syntax::State& group) {
  DrawSites& sites = *context_.draw_sites;
  const syntax::Name& name = group.binding.name;
  const WithinPlace place(context_, name.text + "=");
  start.hold_names(true);
  Scope scope{.outer = &start.scope};
  const std::vector<Clause> clauses = check_clauses(context_, scope, group.clauses);
  const ExprPtr fixed = fixed_fields(group, clauses);
  const ExprPtr turn_number = build::variable("", Type::number());
  sites.positions = {turn_number};
  std::vector<std::string> names;
  Operands values;
  for (const syntax::Binding& field : group.fields) {
    names.push_back(field.name.text);
    values.push_back({check_kept(context_, scope, function_, field)});
  }
  sites.positions.clear();
  context_.loops -= static_cast<int>(clauses.size());
  if (fixed->type.is_error() || any_failed(values)) return failure();

  const Type changing = build::record(std::move(names), values_of(values))->type;
  const Type member =
      sites.groups.emplace_back(Type::member(name.text, fixed->type.item(), changing));
  const ExprPtr members = make(Op::Members, Type::list(member), name.span, {fixed, words});
  context_.session.observe(name.span, members->type);
  // The first member of an empty group may be read, though nothing comes of it.
  const ExprPtr room =
      build::arithmetic(Op::Max, {build::arithmetic(Op::Length, {fixed}), build::number(1)});
  const int stride = word_count(changing);
  words = build::arithmetic(
      Op::Add,
      {words, build::arithmetic(Op::Multiply, {room, build::number(std::max(stride, 1))})});
  zeros = std::max(zeros, stride);

  Clause each = build::over(members);
  each.position = turn_number;
  Rewriter for_member;
  for (int at = 0; at < std::ssize(clauses); ++at)
    for_member.replace(clauses[at].variable, build::field(each.variable, at));
  // The fields were checked before the loop, in which the other groups are as they were.
  const ExprPtr before = sites.memory;
  start.change_members(each, [&](Block& turn) {
    for_member.replace(before, sites.memory);
    for (Operand& value : values) value.value = turn.hold(for_member(value.value));
    for (int at = 0; at < std::ssize(values); ++at)
      turn.set_memory(write_field(context_, each.variable, at, values[at].value));
  });
  return members;
}

ExprPtr check_kept(Context& context, Scope& scope, const Function& function,
                   const syntax::Binding& kept) {
  const std::string& name = kept.name.text;
  const Type type = check_local(context, scope, function, kept, true)->type;
  ExprPtr& value = scope.locals[name];
  if (!kept.value) {
    value = context.fail(error(fmt::format("`{}` needs a value", name))
                             .at(kept.name.span)
                             .suggest(fmt::format("write `{} = ...`", name)));
  } else if (type.is(TypeKind::None)) {
    value = context.fail(
        error(fmt::format("this value does not show what `{}` holds", name))
            .at(kept.value->span)
            .suggest(fmt::format("declare its type, as in `{}: number? = none`", name)));
  } else if (type.is(TypeKind::List) || (type.is(TypeKind::Record) && !type.is_member())) {
    value = context.fail(
        error(fmt::format("a `sim` cannot keep {} in `{}`", type.description(), name))
            .at(kept.value->span)
            .suggest("it keeps numbers, true or false, text, rows and dice; for many values, "
                     "declare a group in `start`, as in `team for u in units { hp = u.hp }`"));
  }
  return value;
}

ExprPtr read_field(Context& context, const ExprPtr& member, int field, Span span) {
  return make({.op = Op::ReadField,
               .type = (*member->type.address().parts)[field].or_missing(member->type.optional),
               .span = span,
               .operands = {context.draw_sites->memory, member},
               .index = field});
}

ExprPtr write_field(Context& context, const ExprPtr& member, int field, const ExprPtr& value) {
  const ExprPtr& memory = context.draw_sites->memory;
  return make({.op = Op::WriteField,
               .type = memory->type,
               .operands = {memory, member, value},
               .index = field});
}

ExprPtr read_named_field(Context& context, const ExprPtr& member, const syntax::Name& name,
                         Span span) {
  const Type& type = member->type;
  if (const int fixed = field_among(fixed_names(type), name.text); fixed >= 0)
    return build::field(member, fixed, span);
  const int field = field_among(changing_names(type), name.text);
  if (field < 0) return no_such_field(context, type, name);
  return is_at_hand(context, type, name) ? read_field(context, member, field, span) : failure();
}

std::pair<ExprPtr, int> changed_field(Context& context, const Scope& scope,
                                      const syntax::Expr& target) {
  if (target.kind != syntax::ExprKind::Field) {
    return {context.fail(error(fmt::format("`step` cannot change `{}`", target.span.one_line()))
                             .at(target.span)
                             .suggest("it changes a name from `start`, or a field of a group's "
                                      "member, as in `foe.hp`")),
            -1};
  }
  const Operand object = check_expr(context, scope, target.operands[0]);
  if (object.failed()) return {failure(), -1};
  if (!object.type().is_member()) return {context.fail(not_a_member(object, target)), -1};
  const ExprPtr read =
      read_named_field(context, object.value, {target.text, target.mark}, target.span);
  if (read->op == Op::ReadField) return {object.value, static_cast<int>(read->index)};
  if (read->type.is_error()) return {read, -1};
  return {
      context.fail(error(fmt::format("`{}` says which member of `{}` this is, so it cannot change",
                                     target.text, object.type().group_name()))
                       .at(target.mark)
                       .suggest(fmt::format(
                           "give the group a field that starts as it, such as `current = {}`",
                           target.text))),
      -1};
}

ExprPtr find_member(Context& context, const ExprPtr& group, std::span<const Operand> keys,
                    Span span, bool lenient) {
  const Type& member = group->type.item();
  const std::vector<std::string> names(fixed_names(member).begin(), fixed_names(member).end());
  const bool is_whole_key = keys.size() == 1 &&
                            (keys[0].type().is_member() || keys[0].type().is_textual()) &&
                            names.size() > 1;
  if (!is_whole_key && keys.size() != names.size()) {
    return context.fail(
        error(fmt::format("a member of `{}` is found by {}, not {}", member.group_name(),
                          counted(std::ssize(names), "key"), keys.size()))
            .at(span)
            .suggest(fmt::format("the key of `{}` is {}", member.group_name(), list_names(names))));
  }
  Clause clause = build::over(group);
  std::vector<ExprPtr> message{
      build::text(fmt::format("`{}` has no member `", member.group_name()))};
  ExprPtr has_keys = build::boolean(true);
  for (int at = 0; at < std::ssize(keys); ++at) {
    const ExprPtr own = is_whole_key ? clause.variable : build::field(clause.variable, at);
    const ExprPtr same = compare(context, Op::Equal, {own, span}, keys[at], span);
    if (same->type.is_error()) return same;
    clause.filter = build::both(clause.filter, same);
    has_keys = build::both(has_keys, build::present(keys[at].value));
    message.insert(message.end(),
                   {shown(context, keys[at]), build::text(at + 1 < std::ssize(keys) ? "," : "`")});
  }
  ExprPtr found = build::lenient(build::item(
      build::first(build::each({&clause, 1}, clause.variable, span), 1), build::number(1), span));
  if (lenient) return found;
  const bool may_be_missing =
      std::ranges::any_of(keys, [](const Operand& key) { return key.type().optional; });
  const ExprPtr is_there = build::either(build::negation(has_keys), build::present(found));
  return exactly(build::require(found, is_there, build::concatenate(std::move(message)), span),
                 member.or_missing(may_be_missing));
}

ExprPtr group_shown(Context& context, const ExprPtr& group) {
  const Clause clause = build::over(group);
  const Type& member = group->type.item();
  std::vector<std::string> names;
  std::vector<ExprPtr> fields;
  for (const auto some : {fixed_names(member), changing_names(member)}) {
    for (const std::string& name : some) {
      names.push_back(name);
      fields.push_back(read_named_field(context, clause.variable, {name, {}}, {}));
    }
  }
  return build::each({&clause, 1}, build::record(std::move(names), std::move(fields)));
}

}  // namespace tare::check
