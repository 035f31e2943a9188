// What a rule file means, found by walking its syntax tree one value at a time.
#include "oracle.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <deque>
#include <limits>
#include <set>
#include <stdexcept>

#include "grammar/parse.h"
#include "oracle_functions.h"
#include "oracle_numbers.h"

namespace tare::test::oracle {
namespace {

using syntax::ExprKind;
using syntax::TypeKind;

// `and` is settled by false, and `or` by true.
template <class Right>
Datum logic(bool settling, const Datum& left, const Right& work_out_right) {
  if (!left.is_missing() && left.truth == settling) return left;
  const Datum right = work_out_right();
  return left.is_missing() && (right.is_missing() || right.truth != settling) ? left : right;
}

Datum declared(Datum datum, const std::optional<syntax::Type>& type) {
  if (type && type->kind == TypeKind::OneOf) datum.choices = &type->choices;
  return datum;
}

Datum whole_numbers(Number from, Number to) {
  const double first = exactly(*number_function("ceil", {from}));
  const double last = exactly(*number_function("floor", {to}));
  Data items;
  for (int at = 0; first + at <= last; ++at) items.push_back(of_number(first + at));
  return of_list(items);
}

Datum item_at(const Data& items, Number place) {
  for (size_t at = 0; at < items.size(); ++at)
    if (compare(place, of_count(at + 1).number) == 0) return items[at];
  throw FoundNothing{};
}

// The generator writes every tolerance as a percent.
bool is_within(Number x, Number share, Number y) {
  if (std::isinf(x.low) || std::isinf(y.low)) return compare(x, y) == 0;
  const Number gap = *number_function("abs", {subtract(x, y)});
  const Number allowed = multiply(share, *number_function("abs", {y}));
  if (gap.bound || allowed.bound) throw Unsure{};
  return compare(gap, allowed) <= 0;
}

bool takes_any_size(const syntax::Expr& expr) {
  using enum ExprKind;
  static const std::set<ExprKind> operators{Negate,  Add,          Subtract, Multiply, Divide,
                                            Power,   Equal,        NotEqual, Less,     LessEqual,
                                            Greater, GreaterEqual, Between,  In,       NotIn};
  static const std::set<std::string_view> others{"find", "rank", "percentile", "present"};
  return expr.kind == Call ? !others.contains(expr.text) : operators.contains(expr.kind);
}

// Says that it was `expr` that found nothing, unless it was something inside it.
template <class Work>
Datum blaming(const syntax::Expr& expr, const Work& work) {
  try {
    return work();
  } catch (FoundNothing& nothing) {
    if (nothing.where == nullptr) nothing.where = &expr;
    throw;
  }
}

const std::string& written_cell(const syntax::Table& table, size_t line, std::string_view column) {
  const std::vector<syntax::Name>& header = table.rows[0].cells;
  const auto place = std::ranges::find(header, column, &syntax::Name::text) - header.begin();
  return table.rows[line].cells[place].text;
}

void add_conditions(const syntax::Expr& expr, std::vector<const syntax::Expr*>& conditions) {
  if (expr.kind != ExprKind::And) return conditions.push_back(&expr);
  for (const syntax::Expr& side : expr.operands) add_conditions(side, conditions);
}

}  // namespace

Oracle::Oracle(std::string_view text) {
  Diagnostics mistakes;
  file_ = parse_file(Source::make("oracle.tare", text), mistakes);
  for (const syntax::Declaration& declaration : file_.declarations) {
    if (const auto* let = std::get_if<syntax::Let>(&declaration.what))
      values_[let->binding.name.text] = &let->binding;
    if (const auto* param = std::get_if<syntax::Param>(&declaration.what))
      values_[param->binding.name.text] = &param->binding;
    if (const auto* function = std::get_if<syntax::Function>(&declaration.what))
      functions_[function->name.text] = function;
    if (const auto* sim = std::get_if<syntax::Sim>(&declaration.what)) sims_[sim->name.text] = sim;
    const auto* written = std::get_if<syntax::Table>(&declaration.what);
    if (written == nullptr) continue;
    Table& table = tables_[written->name.text];
    table.written = written;
    for (const syntax::Clause& clause : written->clauses) {
      table.keys.push_back(clause.variable.text);
      table.columns[clause.variable.text] = nullptr;
    }
    for (const syntax::Member& member : written->members) {
      if (member.key) table.keys.push_back(member.binding.name.text);
      table.columns[member.binding.name.text] = &member.binding;
    }
  }
}

Answer Oracle::answer(std::string_view formula) {
  Diagnostics mistakes;
  const auto source = Source::make("formula", formula);
  const Expr expr = parse_expression(*source, mistakes);
  return attempt([&] { return evaluate(expr, nullptr); });
}

std::vector<Answer> Oracle::cells(const std::string& table, const std::string& column) {
  const Answer all = attempt([&] { return rows(tables_.at(table)); });
  std::vector<Answer> answers;
  if (all.verdict != Verdict::Sound) return answers;
  for (const Datum& row : *all.datum.items)
    answers.push_back(attempt([&] { return cell(row, column); }));
  return answers;
}

Answer Oracle::check() {
  return attempt([&] {
    for (const auto& value : values_) named(value.first, nullptr);
    for (auto& entry : tables_)
      for (const Datum& row : *rows(entry.second).items)
        for (const auto& column : entry.second.columns) cell(row, column.first);
    Data results;
    for (const syntax::Declaration& declaration : file_.declarations)
      if (const auto* check = std::get_if<syntax::Check>(&declaration.what))
        results.push_back(counts(*check));
    return of_list(results);
  });
}

// `skipped` counts the turns that a missing `where` leaves out. `test` is that of an `any`.
template <class Visit>
void Oracle::each(const Clauses& clauses, size_t from, const Scope* scope, const Visit& visit,
                  int64_t* skipped, const Expr* test) {
  if (from == clauses.size()) return visit(scope);
  const syntax::Clause& clause = clauses[from];
  const Datum source = evaluate(clause.source, scope);
  if (source.is_missing()) return;
  const Expr* const next_test = from + 1 == clauses.size() ? test : nullptr;
  for (const Datum& item : *source.items) {
    const Scope inner{clause.variable.text, {Verdict::Sound, item}, scope};
    const Datum kept = clause.filter ? filter(*clause.filter, &inner, next_test) : of_bool(true);
    if (kept.is_true()) each(clauses, from + 1, &inner, visit, skipped, test);
    if (kept.is_missing() && skipped != nullptr) ++*skipped;
  }
}

// A row that an `==` or a missing condition leaves out may not be tested against the others.
Datum Oracle::filter(const Expr& condition, const Scope* scope, const Expr* test) {
  try {
    return evaluate(condition, scope);
  } catch (const Fault&) {
    std::vector<const Expr*> conditions;
    add_conditions(condition, conditions);
    if (test != nullptr) add_conditions(*test, conditions);
    for (const Expr* part : conditions) {
      const Answer holds = attempt([&] { return evaluate(*part, scope); });
      if (holds.verdict == Verdict::Fault || holds.datum.is_true()) continue;
      if (part->kind == ExprKind::Equal || holds.datum.is_missing()) throw Unsure{};
    }
    throw;
  }
}

Datum Oracle::counts(const syntax::Check& check) {
  int64_t tested = 0;
  int64_t failed = 0;
  int64_t waived = 0;
  int64_t skipped = 0;
  const auto test = [&](const Scope* scope) {
    const Datum holds = evaluate(check.condition, scope);
    ++(holds.is_missing() ? skipped : tested);
    if (!holds.is_false()) return;
    const auto excuses = [&](const syntax::Exception& exception) {
      return evaluate(exception.condition.value(), scope).is_true();
    };
    ++(std::ranges::any_of(check.exceptions, excuses) ? waived : failed);
  };
  each(check.clauses, 0, nullptr, test, &skipped);
  return of_list(
      {of_count(tested + skipped), of_count(failed), of_count(waived), of_count(skipped)});
}

Datum Oracle::evaluate(const Expr& expr, const Scope* scope) {
  Datum datum = evaluate_unbounded(expr, scope);
  held(datum.number);
  return datum;
}

Datum Oracle::evaluate_unbounded(const Expr& expr, const Scope* scope) {
  const auto operand = [&](size_t index) { return evaluate(expr.operands[index], scope); };
  if (std::optional<Datum> result = simulated(expr, scope)) return *result;
  switch (expr.kind) {
    case ExprKind::Self:
      return named("self", scope);
    case ExprKind::Name:
      return named(expr.text, scope);
    case ExprKind::Call:
      return call(expr, scope);
    case ExprKind::And:
    case ExprKind::Or:
      return logic(expr.kind == ExprKind::Or, operand(0), [&] { return operand(1); });
    case ExprKind::If: {
      const Datum condition = operand(0);
      return condition.is_missing() ? condition : operand(condition.truth ? 1 : 2);
    }
    case ExprKind::Match: {
      const Datum subject = operand(0);
      if (subject.is_missing()) return {};
      const auto fits = [&](const syntax::Arm& arm) {
        return arm.cases.empty() ||
               std::ranges::count(arm.cases, subject.text, &syntax::Name::text) > 0;
      };
      return evaluate(std::ranges::find_if(expr.arms, fits)->result, scope);
    }
    case ExprKind::Fallback:
      try {
        if (Datum left = operand(0); !left.is_missing()) return left;
      } catch (const FoundNothing& nothing) {
        if (nothing.where != &expr.operands.front()) throw;
      }
      return operand(1);
    case ExprKind::Comprehension: {
      Data items;
      each(expr.clauses, 0, scope,
           [&](const Scope* inner) { items.push_back(evaluate(expr.operands[0], inner)); });
      return of_list(std::move(items));
    }
    default:
      Data operands;
      operands.reserve(expr.operands.size());
      for (size_t index = 0; index < expr.operands.size(); ++index)
        operands.push_back(takes_any_size(expr) ? evaluate_unbounded(expr.operands[index], scope)
                                                : operand(index));
      return operate(expr, operands);
  }
}

// The operations that need all of their operands.
Datum Oracle::operate(const Expr& expr, const Data& operands) {
  if (expr.kind == ExprKind::List) return of_list(operands);
  if (std::ranges::any_of(operands, &Datum::is_missing)) return {};
  const auto number = [&](size_t index) { return operands[index].number; };
  const auto compared = [&] { return compare_values(operands[0], operands[1]); };
  switch (expr.kind) {
    case ExprKind::Number:
      return of_number(expr.number);
    case ExprKind::Text:
      return of_text(expr.text);
    case ExprKind::True:
    case ExprKind::False:
      return of_bool(expr.kind == ExprKind::True);
    case ExprKind::None:
      return {};
    case ExprKind::Template: {
      std::string text;  // the generator puts in only text and small whole numbers
      for (const Datum& piece : operands) text += key_text(piece);
      return of_text(text);
    }
    case ExprKind::Field: {
      if (operands[0].kind == Kind::Row) return cell(operands[0], expr.text);
      Data column;
      for (const Datum& row : *operands[0].items) column.push_back(cell(row, expr.text));
      return of_list(std::move(column));
    }
    case ExprKind::Index:
      return blaming(expr, [&] {
        Table* table = table_named(expr.operands[0]);
        if (table == nullptr) return item_at(*operands[0].items, number(1));
        Datum row = find(*table, Data(operands.begin() + 1, operands.end()));
        if (row.is_missing()) throw FoundNothing{};
        return row;
      });
    case ExprKind::Not:
      return of_bool(!operands[0].truth);
    case ExprKind::Negate:
      return of_number(multiply(number(0), -1));
    case ExprKind::Equal:
      return of_bool(compared() == 0);
    case ExprKind::NotEqual:
      return of_bool(compared() != 0);
    case ExprKind::Less:
      return of_bool(compared() < 0);
    case ExprKind::LessEqual:
      return of_bool(compared() <= 0);
    case ExprKind::Greater:
      return of_bool(compared() > 0);
    case ExprKind::GreaterEqual:
      return of_bool(compared() >= 0);
    case ExprKind::In:
    case ExprKind::NotIn: {
      if (number(0).bound) throw Unsure{};
      const bool is_in = std::ranges::any_of(*operands[1].items, [&](const Datum& item) {
        return !item.is_missing() && compare_values(operands[0], item) == 0;
      });
      return of_bool(is_in == (expr.kind == ExprKind::In));
    }
    case ExprKind::Between: {
      if (number(1).bound || number(2).bound) throw Unsure{};
      const bool is_under_top = compare_values(operands[0], operands[2]) <= 0;
      return of_bool(compared() >= 0 && is_under_top);
    }
    case ExprKind::Within:
      return of_bool(is_within(number(0), number(1), number(2)));
    case ExprKind::Range:
      return whole_numbers(number(0), number(1));
    case ExprKind::Add:
      return of_number(add(number(0), number(1)));
    case ExprKind::Subtract:
      return of_number(subtract(number(0), number(1)));
    case ExprKind::Multiply:
      return of_number(multiply(number(0), number(1)));
    case ExprKind::Divide:
      return of_number(divide(number(0), number(1)));
    case ExprKind::Power:
      return of_number(power(number(0), number(1)));
    default:
      throw std::logic_error("the oracle does not know `" + expr.span.one_line() + "`");
  }
}

Datum Oracle::named(std::string_view name, const Scope* scope) {
  for (; scope != nullptr; scope = scope->outer) {
    if (scope->name == name) return scope->value.read();
    if (scope->name == "self" && scope->value.datum.table->columns.contains(name))
      return cell(scope->value.datum, name);
  }
  if (const auto table = tables_.find(name); table != tables_.end()) return rows(table->second);
  if (name == "inf") return of_number(std::numeric_limits<double>::infinity());
  const std::string key(name);
  if (!known_values_.contains(key))
    known_values_[key] = attempt([&] { return evaluate(values_.at(key)->value.value(), nullptr); });
  return known_values_[key].read();
}

Datum Oracle::call(const Expr& expr, const Scope* scope) {
  const std::string& name = expr.text;
  if (const auto own = functions_.find(name); own != functions_.end())
    return call_function(*own->second, expr, scope);
  return blaming(expr, [&] {
    const Expr& first = expr.operands[0];
    if (name == "argmin" || name == "argmax")
      return best_item(first, name == "argmax" ? 1 : -1, scope);
    if (name == "chance" || name == "roll" || name == "pick") return draw(expr, scope);
    if (name == "lookup") return lookup(first, evaluate(expr.operands[1], scope));
    if (name == "any" && first.kind == ExprKind::Comprehension) {
      Data tests;  // `any` may search as a `where` does
      const Expr& test = first.operands[0];
      const auto add_test = [&](const Scope* inner) { tests.push_back(filter(test, inner)); };
      each(first.clauses, 0, scope, add_test, nullptr, &test);
      return built_in(name, {of_list(tests)});
    }
    Data arguments;
    for (const Expr& argument : expr.operands)
      arguments.push_back(takes_any_size(expr) ? evaluate_unbounded(argument, scope)
                                               : evaluate(argument, scope));
    if (name == "find")
      return find(*table_named(first), Data(arguments.begin() + 1, arguments.end()));
    if (name == "previous" || name == "next")
      return neighbour(arguments[0], name == "next" ? 1 : -1);
    return built_in(name, arguments);
  });
}

// A fault in an argument or a `let` stops only what reads it.
Datum Oracle::call_function(const syntax::Function& function, const Expr& expr,
                            const Scope* scope) {
  std::deque<Scope> locals;
  const Scope* inner = nullptr;
  const auto bind = [&](const syntax::Binding& binding, const Expr& value, const Scope* seen) {
    locals.push_back(
        {binding.name.text, attempt([&] { return evaluate_unbounded(value, seen); }), inner});
    inner = &locals.back();
  };
  for (size_t at = 0; at < function.parameters.size(); ++at)
    bind(function.parameters[at], expr.operands[at], scope);
  for (const syntax::Binding& let : function.lets) bind(let, let.value.value(), inner);
  return evaluate_unbounded(function.body, inner);
}

Datum Oracle::best_item(const Expr& comprehension, int direction, const Scope* scope) {
  Data items;
  Numbers scores;
  each(comprehension.clauses, 0, scope, [&](const Scope* inner) {
    const Datum score = evaluate(comprehension.operands[0], inner);
    if (score.is_missing()) return;
    items.push_back(named(comprehension.clauses[0].variable.text, inner));
    scores.push_back(score.number);
  });
  const Number best = *number_aggregate(direction > 0 ? "max" : "min", scores);
  const auto ties = [&](Number score) { return compare(score, best) == 0; };
  return items[std::ranges::find_if(scores, ties) - scores.begin()];
}

Table* Oracle::table_named(const Expr& expr) {
  const auto found = tables_.find(expr.text);
  return expr.kind == ExprKind::Name && found != tables_.end() ? &found->second : nullptr;
}

const Datum& Oracle::rows(Table& table) {
  if (!table.rows) table.rows = attempt([&] { return make_rows(table); });
  return table.rows->read();
}

Datum Oracle::make_rows(Table& table) {
  Data made;
  const auto add_row = [&](const auto& key_named) {
    std::vector<std::string> key;
    for (const std::string& name : table.keys) {
      const Datum part = key_named(name);
      key.push_back(key_text(part));
      table.cells[name].emplace_back(Answer{Verdict::Sound, part});
    }
    if (!table.row_by_key.emplace(key, made.size()).second) throw Fault{};
    made.push_back(of_row(table, made.size()));
  };
  const syntax::Table& written = *table.written;
  if (!written.clauses.empty()) {
    each(written.clauses, 0, nullptr, [&](const Scope* scope) {
      add_row([&](const std::string& name) { return named(name, scope); });
    });
  }
  for (size_t line = 1; line < written.rows.size(); ++line)
    add_row([&](const std::string& name) { return of_text(written_cell(written, line, name)); });
  for (const auto& column : table.columns) table.cells[column.first].resize(made.size());
  return of_list(std::move(made));
}

Datum Oracle::cell(const Datum& row, std::string_view column) {
  std::optional<Answer>& known = row.table->cells.find(column)->second[row.row];
  if (!known) {
    known = Answer{Verdict::Fault, {}};  // what a cell that needs itself finds
    const syntax::Binding& binding = *row.table->columns.find(column)->second;
    const Scope self{"self", {Verdict::Sound, row}};
    known = attempt([&] {
      return declared(binding.value
                          ? evaluate(*binding.value, &self)
                          : read_cell(written_cell(*row.table->written, row.row + 1, column),
                                      binding.type.value()),
                      binding.type);
    });
  }
  return known->read();
}

Datum Oracle::read_cell(const std::string& text, const syntax::Type& type) {
  if (text.empty() && type.optional) return {};
  switch (type.kind) {
    case TypeKind::Number:
    case TypeKind::Int:
      return of_number(std::strtod(text.c_str(), nullptr));
    case TypeKind::Bool:
      return of_bool(text == "true");
    case TypeKind::Row:
      return find(tables_.at(type.table.text), {of_text(text)});
    case TypeKind::List: {
      Data items = split(text, ";");
      for (Datum& item : items) item = read_cell(item.text, type.element[0]);
      return of_list(items);
    }
    default:
      return of_text(text);
  }
}

Datum Oracle::find(Table& table, const Data& key) {
  rows(table);
  if (std::ranges::any_of(key, &Datum::is_missing)) return {};
  std::vector<std::string> parts;
  for (const Datum& part : key) parts.push_back(key_text(part));
  const auto found = table.row_by_key.find(parts);
  return found == table.row_by_key.end() ? Datum() : of_row(table, found->second);
}

Datum Oracle::neighbour(const Datum& row, int direction) {
  if (row.is_missing()) return {};
  const Data& all = *rows(*row.table).items;
  const std::vector<std::string>& keys = row.table->keys;
  // Stepping back from the first row wraps round to beyond the last.
  for (size_t at = row.row + direction; at < all.size(); at += direction) {
    const auto is_shared = [&](const std::string& key) {
      return key_text(cell(all[at], key)) == key_text(cell(row, key));
    };
    if (std::all_of(keys.begin(), keys.end() - 1, is_shared)) return all[at];
  }
  return {};
}

Datum Oracle::lookup(const Expr& column, const Datum& limit) {
  const Datum values = evaluate(column, nullptr);
  if (limit.is_missing()) return {};
  const Data& items = *values.items;
  std::optional<size_t> best;
  for (size_t at = 0; at < items.size(); ++at) {
    if (items[at].is_missing() || order(items[at], limit) > 0) continue;
    if (!best || order(items[at], items[*best]) > 0) best = at;
  }
  if (!best) throw FoundNothing{};
  return of_row(*table_named(column.operands[0]), *best);
}

// A row compares with a key as its own key does.
int Oracle::compare_values(const Datum& a, const Datum& b) {
  if (a.kind == b.kind) return order(a, b);
  if (a.kind != Kind::Row) return -compare_values(b, a);
  return order(cell(a, a.table->keys[0]), b);
}

}  // namespace tare::test::oracle
