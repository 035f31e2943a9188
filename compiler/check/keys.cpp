// Builds the searches for rows by key.
#include "compiler/check/keys.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "compiler/check/agreement.h"
#include "compiler/check/constants.h"
#include "compiler/check/declared.h"
#include "compiler/check/types.h"
#include "compiler/model/presentation.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::check {
namespace {

std::string trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(' ');
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(' ') + 1 - first));
}

std::optional<double> written_number(std::string text) {
  const bool percent = text.ends_with('%');
  if (percent) text.pop_back();
  std::erase(text, '_');
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(text.data(), end, number);
  if (problem != std::errc{} || stop != end || std::isnan(number)) return std::nullopt;
  return number == 0 ? 0 : number / (percent ? 100 : 1);
}

// A table without a key is keyed by row number.
std::vector<Type> key_types(const Table& table) {
  std::vector<Type> types;
  types.reserve(table.keys.size());
  for (const int key : table.keys) types.push_back(table.columns[key].type);
  if (types.empty()) types.push_back(Type::number());
  return types;
}

Diagnostic& explain_key(Diagnostic& problem, const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.keys.size());
  for (const int key : table.keys) names.push_back(table.columns[key].name);
  if (names.empty()) {
    return problem.suggest(
        fmt::format("`{}` has no `key` column, so its rows go by number, from 1", table.name));
  }
  return problem.suggest(fmt::format("the key of `{}` is {}", table.name, list_names(names)));
}

ExprPtr search(const Model& model, int table, std::vector<ExprPtr> keys, Span span, bool lenient) {
  Expr find = *build::spreading(Op::Find, model.tables[table].self->type, span, std::move(keys));
  find.table = table;
  const ExprPtr found = make(std::move(find));
  return lenient ? build::lenient(found) : found;
}

// Takes as many of the pieces as the table's key has plain values. Null if one does not fit.
ExprPtr find_pieces(const Model& model, int table, std::span<const std::string>& pieces, Span span,
                    bool lenient) {
  std::vector<ExprPtr> keys;
  for (const Type& type : key_types(model.tables[table])) {
    if (type.is(TypeKind::Row)) {
      keys.push_back(find_pieces(model, type.table, pieces, span, lenient));
    } else {
      keys.push_back(key_literal(pieces.front(), type, span));
      pieces = pieces.subspan(1);
    }
    if (!keys.back()) return nullptr;
  }
  return search(model, table, std::move(keys), span, lenient);
}

// Text that is not on the list is no row's key, which is not a fault in a lenient search.
ExprPtr choice_if_listed(const ExprPtr& text, const Type& choice) {
  const List listed(choice.names->begin(), choice.names->end());
  const Clause clause = build::over(literal(listed, Type::list(Type::text()), {}));
  const ExprPtr same = build::test(Op::Equal, {clause.variable, retyped(text, Type::text())});
  return build::choose(build::test(Op::Any, {build::each({&clause, 1}, same)}),
                       retyped(text, choice), build::none(choice));
}

ExprPtr fit_key(Context& context, const Table& table, const Operand& key, Type type, bool lenient) {
  if (type.is(TypeKind::Row) && may_be_key(key.type())) {
    return find_row(context, type.table, {&key, 1}, key.span, lenient);
  }
  if (lenient && type.is(TypeKind::Choice) && key.type().is_textual() &&
      !same_values(key.type(), type) && text_literal(*key.value) == nullptr) {
    return choice_if_listed(key.value, type);
  }
  // A fraction is simply no row's key.
  if (type.flavor == Flavor::Int) type.flavor = Flavor::Plain;
  const std::string what =
      fmt::format("{} `{}`", table.keys.empty() ? "a row number of" : "the key of", table.name);
  return fit_to(context, key, {type.or_missing(key.type().optional), what});
}

}  // namespace

bool may_be_key(const Type& type) {
  return type.is_textual() || type.is(TypeKind::Number) || type.is(TypeKind::Bool);
}

bool need_keys(Context& context, const Type& type, Span use) {
  const Type& row = innermost(type);
  if (row.is(TypeKind::Record)) {
    return std::ranges::all_of(*row.parts,
                               [&](const Type& field) { return need_keys(context, field, use); });
  }
  if (!row.is(TypeKind::Row)) return true;
  if (!context.need({Part::Kind::Rows, row.table}, use)) return false;
  const Table& table = context.model.tables[row.table];
  if (table.keys.empty()) return !context.names.tables[row.table].incomplete;
  return std::ranges::none_of(table.keys,
                              [&](int key) { return table.columns[key].type.is_error(); });
}

ExprPtr shown(Context& context, const Operand& operand) {
  if (operand.failed() || !need_keys(context, operand.type(), operand.span)) return failure();
  return build::shown_text(context.model, operand.value);
}

std::vector<std::string> key_pieces(const std::string& key, size_t wanted) {
  if (wanted == 1) return {key};
  std::vector<std::string> pieces;
  for (size_t from = 0; from <= key.size();) {
    const size_t comma = std::min(key.find(',', from), key.size());
    pieces.push_back(trimmed(std::string_view(key).substr(from, comma - from)));
    from = comma + 1;
  }
  return pieces;
}

ExprPtr key_literal(const std::string& piece, const Type& type, Span span) {
  std::optional<Value> value;
  if (type.is(TypeKind::Text) || (type.is(TypeKind::Choice) && is_listed(type, piece))) {
    value = piece;
  } else if (type.is(TypeKind::Bool) && (piece == "true" || piece == "false")) {
    value = piece == "true";
  } else if (type.is(TypeKind::Number)) {
    if (const auto number = written_number(piece)) value = type.size.to_base(*number);
  }
  return value ? build::constant(*value, type.never_missing(), span) : nullptr;
}

ExprPtr find_written_key(Context& context, int table, const syntax::Name& key, bool lenient) {
  const Table& searched = context.model.tables[table];
  if (!need_keys(context, searched.self->type, key.span)) return failure();
  const size_t wanted = build::key_parts(context.model, searched.self).size();
  const std::vector<std::string> pieces = key_pieces(key.text, wanted);
  if (pieces.size() == wanted) {
    std::span<const std::string> rest = pieces;
    if (ExprPtr row = find_pieces(context.model, table, rest, key.span, lenient)) return row;
  }
  Diagnostic problem =
      error(fmt::format("`{}` cannot be a key of `{}`", printable(key.text), searched.name))
          .at(key.span);
  if (searched.keys.size() == 1) {
    problem.note("it must be " + key_types(searched).front().description());
  } else if (wanted > 1) {
    problem.note(fmt::format("it needs {} parts, joined by commas", wanted));
  }
  return context.fail(explain_key(problem, searched));
}

ExprPtr find_row(Context& context, int table, std::span<const Operand> keys, Span span,
                 bool lenient) {
  const Table& searched = context.model.tables[table];
  if (any_failed(keys) || !need_keys(context, searched.self->type, span)) return failure();
  const std::vector<Type> types = key_types(searched);
  if (keys.size() == 1) {
    if (same_values(keys[0].type(), searched.self->type)) return keys[0].value;
    const std::string* text = text_literal(*keys[0].value);
    if (text != nullptr && types.size() > 1) {
      return located(find_written_key(context, table, {*text, keys[0].span}, lenient), span);
    }
  }
  if (keys.size() != types.size()) {
    Diagnostic problem = error(fmt::format("a row of `{}` is found by {}, not {}", searched.name,
                                           counted(std::ssize(types), "key"), keys.size()))
                             .at(span);
    return context.fail(explain_key(problem, searched));
  }
  if (std::ranges::any_of(types, [](const Type& type) { return type.is(TypeKind::List); })) {
    return context.fail(
        error(fmt::format("the rows of `{}` are combinations, so they cannot be found by key",
                          searched.name))
            .at(span)
            .suggest("pick one out with `argmax` or `argmin`, or keep some with `where`"));
  }
  std::vector<ExprPtr> fitted;
  for (size_t index = 0; index < keys.size(); ++index) {
    fitted.push_back(fit_key(context, searched, keys[index], types[index], lenient));
    if (fitted.back()->type.is_error()) return failure();
  }
  return search(context.model, table, std::move(fitted), span, lenient);
}

bool could_be_key(Context& context, const Operand& row, const Operand& key) {
  const std::string* text = text_literal(*key.value);
  if (text == nullptr || !need_keys(context, row.type(), row.span)) return true;
  const std::vector<ExprPtr> parts = build::key_parts(context.model, row.value);
  const size_t wanted = parts.size();
  std::vector<std::string> pieces = key_pieces(*text, wanted);
  // With more pieces, some part holds a comma of its own.
  if (wanted == 1 || pieces.size() > wanted) return true;
  for (size_t at = 0; at < pieces.size(); ++at) {
    const auto number =
        parts[at]->type.is(TypeKind::Number) ? written_number(pieces[at]) : std::nullopt;
    if (number) pieces[at] = exact_number(*number);
  }
  const std::string joined = fmt::format("{}", fmt::join(pieces, ","));
  if (pieces.size() == wanted && joined == *text) return true;
  context.fail(
      error(
          fmt::format("`{}` cannot be a key of `{}`", printable(*text),
                      row.type().is_member() ? row.type().group_name() : row.type().names->front()))
          .at(key.span)
          .suggest(pieces.size() == wanted
                       ? fmt::format("as text, that key is written `\"{}\"`", printable(joined))
                       : fmt::format("it needs {} parts, joined by commas", wanted)));
  return false;
}

Operand key_of(Context& context, const Operand& row) {
  if (!need_keys(context, row.type(), row.span)) return {failure(), row.span};
  const std::vector<ExprPtr> parts = build::key_parts(context.model, row.value);
  return {located(parts.size() == 1 ? parts.front() : build::key_text(context.model, row.value),
                  row.span),
          row.span};
}

}  // namespace tare::check
