// Checks a table's source and its columns.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/keys.h"
#include "compiler/check/options.h"
#include "compiler/check/program.h"
#include "compiler/check/types.h"

namespace tare::check {
namespace {

Better read_better(Options& options) {
  const auto better = options.one_of("better", {"higher", "lower"});
  if (!better) return Better::Neither;
  return *better == "higher" ? Better::Higher : Better::Lower;
}

// What a default would have to be, to stand for a cell that holds rows; empty if it is that.
std::string_view key_wanted(const Type& given, const Type& column) {
  if (given.optional && !column.optional) return "a row's key, unless the type ends in `?`";
  if (given.is(TypeKind::List)) {
    return column.is(TypeKind::List) ? key_wanted(given.item(), column.item()) : "one row's key";
  }
  return given.measure.is_plain() ? "" : "a row's key without its measure";
}

void read_source_options(Options& options, Column& column) {
  if (const syntax::Expr* from = options.find("from")) {
    if (from->kind == syntax::ExprKind::Number) {
      column.position = options.whole("from", 1, std::numeric_limits<int>::max());
    } else {
      column.header = options.text("from");
    }
  }
  if (options.is_for_numbers("scale", column.type)) {
    if (const Type given = options.check(*options.find("scale")).type();
        given.is(TypeKind::Number) && !given.measure.is_plain()) {
      options.reject("scale", "a plain number; the column's own type says what its cells measure");
    } else if (const auto scale =
                   given.is_error() ? std::nullopt : options.constant("scale", Type::number())) {
      column.scale = scale->as<double>();
    }
    if (column.scale && (*column.scale == 0 || !std::isfinite(*column.scale))) {
      options.reject("scale", "a number other than 0 or `inf`");
    }
  }
  const syntax::Expr* fallback = options.find("default");
  if (fallback == nullptr) return;
  // A row's default is its key, as a cell would hold it.
  const bool is_key = innermost(column.type).is(TypeKind::Row);
  const Type type = is_key ? options.check(*fallback).type() : column.type;
  if (const std::string_view wanted = is_key ? key_wanted(type, column.type) : "";
      !wanted.empty()) {
    options.reject("default", wanted);
  } else if (!type.is_error()) {
    column.fallback = options.constant("default", type, column.knob.range);
  }
  // Any value will do to stop a `unit` from being blamed for the same mistake.
  if (!column.fallback) column.fallback = Missing{};
}

// Empty unless a number can stand for the column.
std::string ranked_in_its_place(const Column& column) {
  const bool is_dice = column.type.is(TypeKind::Dice);
  if (!is_dice && !column.type.is(TypeKind::Bool)) return {};
  return fmt::format("put it on a new column, as in `{}_score (better: \"higher\") = {}`",
                     column.name,
                     is_dice ? fmt::format("mean({})", column.name)
                             : fmt::format("if {} then 1 else 0", column.name));
}

void read_options(Session& session, const syntax::Binding& binding, Column& column) {
  std::vector<std::string> allowed = {"range", "step", "decimals", "better", "label", "from"};
  if (!binding.value) allowed.emplace_back("default");
  if (!binding.value || column.overridable) allowed.emplace_back("scale");
  Options options(session, binding.options, binding.value ? "a computed column" : "a column",
                  allowed);
  column.knob = options.knob(column.type);
  column.type = options.shown(column.type);
  const bool ordered = column.type.is(TypeKind::Number) || column.type.is(TypeKind::Choice);
  if (ordered) {
    column.better = read_better(options);
  } else if (options.find("better") != nullptr && !column.type.is_error()) {
    options.reject("better", "a column of numbers or a `one of`", ranked_in_its_place(column));
  }
  column.label = options.text("label").value_or("");
  read_source_options(options, column);
}

const syntax::Option* option_of(const syntax::Binding& binding, std::string_view name) {
  const auto found = std::ranges::find(
      binding.options, name,
      [](const syntax::Option& option) -> std::string_view { return option.name.text; });
  return found == binding.options.end() ? nullptr : &*found;
}

Type key_type(Context& context, const syntax::Binding& binding) {
  if (!binding.type) return Type::text();
  Type type = resolve_type(context, *binding.type);
  if (type.is_error() || (!type.optional && (may_be_key(type) || type.is(TypeKind::Row)))) {
    return type;
  }
  const std::string what = type.optional ? "missing" : type.description();
  return context.fail(error("a key cannot be " + what).at(binding.type->span))->type;
}

// What is wrong with a member's being of its kind, if anything.
std::optional<Diagnostic> misplaced(const Table& table, const syntax::Member& member) {
  const syntax::Name& name = member.binding.name;
  const bool computed = member.binding.value.has_value();
  if (table.origin == Origin::Generated && member.key) {
    return error("a table made with `for` has its variables as its key")
        .at(name.span)
        .suggest("remove `key`");
  }
  if (table.origin == Origin::Generated && !computed) {
    return error(fmt::format("`{}` needs a formula", name.text))
        .at(name.span)
        .suggest("a table made with `for` reads no cells, so add `= ...`");
  }
  if (member.key && computed) {
    return error("a key cannot be computed")
        .at(name.span)
        .suggest("mark the columns that it is made from as `key`; a table may have several");
  }
  if (const syntax::Option* from = computed ? option_of(member.binding, "from") : nullptr) {
    if (table.origin == Origin::Generated) {
      return error("a table made with `for` has no cells for `from:` to read")
          .at(from->name.span)
          .suggest("take `from:` out");
    }
    if (!member.binding.type) {
      return error(
                 fmt::format("`{}` needs a type, which says how to read a value typed in its cells",
                             name.text))
          .at(name.span)
          .suggest(fmt::format("write it as in `{}: number (from: ...) = ...`", name.text));
    }
  }
  if (!member.key && !computed && !member.binding.type) {
    return error(fmt::format("the column `{}` needs a type or a formula", name.text))
        .at(name.span)
        .suggest(
            fmt::format("say what its cells hold, as in `{0}: number` or `{0}: text`", name.text));
  }
  return std::nullopt;
}

Column declare_member(Program& program, int index, const syntax::Member& member) {
  const syntax::Binding& binding = member.binding;
  Column column{.name = binding.name.text, .doc = binding.doc, .span = binding.name.span};
  if (member.param) {
    const int position = static_cast<int>(program.model.tables[index].columns.size());
    declare_row_param(program, {index, position}, binding, column);
    return column;
  }
  if (binding.value) column.formula = failure();

  if (const auto problem = misplaced(program.model.tables[index], member)) {
    if (!program.tables[index].broken()) program.report(*problem);
    column.key = member.key && !binding.value;
    return column;
  }
  Context context(program.session);
  column.key = member.key;
  column.overridable = binding.value && option_of(binding, "from") != nullptr;
  if (member.key) {
    column.type = key_type(context, binding);
  } else if (binding.type) {
    column.type = resolve_type(context, *binding.type);
  }
  if (binding.type || !binding.value) {
    read_options(program.session, binding, column);
  } else if (option_of(binding, "better") != nullptr) {
    // `dominates` must know which columns count before their formulas are checked.
    column.better = Better::Higher;
  }
  return column;
}

void add_column(Program& program, int index, Column column, const syntax::Binding* binding) {
  Table& table = program.model.tables[index];
  const int position = static_cast<int>(table.columns.size());
  const auto [first, fresh] = program.names.tables[index].columns.emplace(column.name, position);
  if (!fresh && binding != nullptr) {
    return program.report(repeated(binding->name, table.columns[first->second].span));
  }
  if (column.key) table.keys.push_back(position);
  table.columns.push_back(std::move(column));
  program.columns[index].push_back(binding);
}

void declare_source(Program& program, const syntax::Table& written, Table& table) {
  if (!written.clauses.empty()) {
    table.origin = Origin::Generated;
  } else if (written.path) {
    table.origin = Origin::File;
    table.path = path_from(*written.path);
    table.path_span = written.path->span;
    table.options = read_file_options(program.session, written.options);
  } else if (!written.rows.empty()) {
    table.origin = Origin::Written;
    table.written = &written.rows;
  }
}

}  // namespace

void declare_table(Program& program, int index) {
  const syntax::Table& written = *program.tables[index].syntax;
  Table& table = program.model.tables[index];
  declare_source(program, written, table);
  if (!written.rows.empty() && table.origin != Origin::Written && !program.tables[index].broken()) {
    program.report(error(fmt::format("`{}` already gets its rows from {}", table.name,
                                     written.path ? "a file" : "its `for`"))
                       .at(written.rows.front().span)
                       .suggest("remove the rows that are written here"));
  }
  for (int clause = 0; clause < std::ssize(written.clauses); ++clause) {
    const syntax::Name& name = written.clauses[clause].variable;
    add_column(program, index,
               {.name = name.text, .span = name.span, .key = true, .clause = clause}, nullptr);
  }
  for (const syntax::Member& member : written.members) {
    if (member.binding.name.text.empty()) continue;
    add_column(program, index, declare_member(program, index, member), &member.binding);
  }
}

void add_unfiltered_table(Program& program, int index) {
  std::vector<Table>& tables = program.model.tables;
  if (tables[index].origin != Origin::File || !program.tables[index]->filter) return;
  Table twin = tables[index];
  tables[index].unfiltered = static_cast<int>(tables.size());
  twin.origin = Origin::Unfiltered;
  twin.self = build::variable("self", Type::row(tables[index].unfiltered, twin.name), twin.span);
  for (Column& column : twin.columns) {
    if (!column.formula) continue;
    column.param = -1;
    if (!column.overridable) column.type = Type::number();
    column.type = column.type.or_missing();
    column.formula = build::none(column.type);
  }
  tables.push_back(std::move(twin));
  program.names.tables.push_back(TableNames(program.names.tables[index]));
}

void check_column(Program& program, ColumnId id) {
  const syntax::Binding& binding = *program.columns[id.table][id.column];
  Table& table = program.model.tables[id.table];
  Column& column = table.columns[id.column];
  // Its type was reported, and without one a column that reads itself would be blamed again.
  if (binding.type && column.type.is_error()) return;
  Context context(program.session);
  if (column.is_param()) {
    column.formula = row_param_formula(context, id);
    return;
  }
  column.formula =
      check_definition(context, {.self = table.self}, binding, column.type, column.knob,
                       [&] { read_options(program.session, binding, column); });
  if (!column.overridable || column.formula->type.is_error()) return;
  const ExprPtr typed = build::stored_cell(program.model, table.self, id.column);
  column.formula = make(Op::Fallback, column.type, column.formula->span, {typed, column.formula});
}

}  // namespace tare::check
