// Checks `show`.
#include "compiler/check/shows.h"

#include <algorithm>

#include "compiler/check/agreement.h"
#include "compiler/check/distributions.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/program.h"
#include "compiler/check/runs.h"
#include "compiler/model/presentation.h"

namespace tare::check {
namespace {

void add_columns(Context& context, const Scope& scope, const syntax::Expr* wanted, Show& show) {
  const Table& table = context.model.tables[show.table];
  std::unordered_set<std::string> titles;
  const auto add = [&](const std::string& title, ExprPtr value) {
    if (titles.insert(title).second) show.columns.emplace_back(title, std::move(value));
  };
  const auto add_own = [&](int column) {
    add(table.columns[column].name,
        read_column(context, table.self, column, table.columns[column].span));
  };
  std::ranges::for_each(table.keys, add_own);
  for (int column = 0; wanted == nullptr && column < std::ssize(table.columns); ++column) {
    if (table.columns[column].type.runs == Runs::None) add_own(column);
  }
  for (const syntax::Expr& item : items_of(wanted)) {
    if (item.kind == syntax::ExprKind::Text) {
      const int column = resolve_column(context, show.table, {item.text, item.span});
      const Operand cell = {read_column(context, table.self, column, item.span), item.span};
      if (!without_runs(context, cell).failed()) add_own(column);
    } else {
      add(item.span.one_line(), column_or_formula(context, scope, item).value);
    }
  }
}

void add_order(Context& context, const Scope& scope, const syntax::Expr& written, Show& show) {
  const bool descending = written.kind == syntax::ExprKind::Negate;
  const syntax::Expr& by = descending ? written.operands.front() : written;
  if (by.kind == syntax::ExprKind::Text) {
    context.fail(error("`sort:` needs a column or a formula, not fixed text")
                     .at(by.span)
                     .suggest("write the column's name without quotes"));
    return;
  }
  const Operand value = column_or_formula(context, scope, by);
  if (!need_keys(context, value.type(), value.span)) return;
  for (ExprPtr part : build::key_parts(context.model, value.value)) {
    if (!keeps_order(context, part->type, value.span)) return;
    if (part->type.is(TypeKind::Bool)) {
      part = build::choose(part, build::number(1), build::number(0));
    } else if (!part->type.is_textual()) {
      part = expect(context, {part, value.span}, TypeKind::Number, "`sort:`").value;
    }
    show.order.push_back({part, descending});
  }
}

void read_table_options(Context& context, const syntax::Options& written, Show& show) {
  Options options(context.session, written, "`show`", {"columns", "where", "sort", "top"});
  const Scope scope{.self = context.model.tables[show.table].self};
  add_columns(context, scope, options.find("columns"), show);
  read_row_options(context, scope, options, show);
}

}  // namespace

std::span<const syntax::Expr> items_of(const syntax::Expr* option) {
  if (option == nullptr) return {};
  if (option->kind == syntax::ExprKind::List) return option->operands;
  return {option, 1};
}

Operand column_or_formula(Context& context, const Scope& scope, const syntax::Expr& expr) {
  const int table = scope.self->type.table;
  const bool is_column =
      expr.kind == syntax::ExprKind::Name && (context.names.tables[table].column(expr.text) >= 0 ||
                                              !context.names.value_names.contains(expr.text));
  if (!is_column) return check_expr(context, scope, expr);
  const int column = resolve_column(context, table, {expr.text, expr.mark});
  return without_runs(context, {read_column(context, scope.self, column, expr.span), expr.span});
}

void read_row_options(Context& context, const Scope& scope, Options& options, Show& show) {
  const syntax::Expr* filter = options.find("where");
  show.filter = filter != nullptr ? check_condition(context, scope, *filter, "`where`")
                                  : build::boolean(true);
  for (const syntax::Expr& by : items_of(options.find("sort"))) add_order(context, scope, by, show);
  show.top = options.whole("top", 1, std::numeric_limits<int>::max());
}

void check_show(Program& program, const syntax::Show& written) {
  Context context(program.session);
  const Operand subject = check_maybe_runs(context, {}, written.subject);
  Show show{.title = written.subject.span.one_line()};
  if (has_distribution(subject)) {
    if (subject.is(TypeKind::Dice)) program.model.shows.push_back({show.title, subject.value});
    return add_distribution(context, program.model, subject, written);
  }
  if (subject.value->op == Op::Rows) {
    show.table = subject.value->table;
    read_table_options(context, written.options, show);
  } else {
    show.value = subject.value;
    if (!written.options.empty() && !subject.failed()) {
      context.fail(error("`show` takes options only for a table")
                       .at(written.options.front().name.span)
                       .at(subject.span, label_of(subject.type())));
    }
  }
  program.model.shows.push_back(std::move(show));
}

}  // namespace tare::check
