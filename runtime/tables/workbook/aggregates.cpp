// Reads just enough of a formula to tell a total from a value that is derived from one.
#include "runtime/tables/workbook/aggregates.h"

#include <algorithm>
#include <array>

#include "support/text/strings.h"

namespace tare::io {
namespace {

constexpr auto kAggregateFunctions = std::to_array<std::string_view>(
    {"aggregate", "average",    "averagea", "averageif", "averageifs", "count",     "counta",
     "countif",   "countifs",   "geomean",  "harmean",   "max",        "maxa",      "maxifs",
     "median",    "min",        "mina",     "minifs",    "mode",       "mode.sngl", "stdev",
     "stdev.p",   "stdev.s",    "stdeva",   "stdevp",    "subtotal",   "sum",       "sumif",
     "sumifs",    "sumproduct", "var",      "var.p",     "var.s",      "varp"});
// These only tidy their first argument.
constexpr auto kTidyingFunctions =
    std::to_array<std::string_view>({"iferror", "int", "round", "rounddown", "roundup", "trunc"});
constexpr int kDeepestTidying = 8;

// Takes "a,f(b,c))" up to the bracket that closes the call.
std::vector<std::string_view> take_call_arguments(std::string_view& text) {
  std::vector<std::string_view> arguments;
  size_t start = 0;
  int depth = 0;
  bool quoted = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (depth == 0 && (letter == ',' || letter == ')')) {
      arguments.push_back(trim_ascii(text.substr(start, at - start)));
      start = at + 1;
      if (letter == ',') continue;
      text = trim_ascii(text.substr(start));
      return arguments;
    }
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
  }
  return {};
}

// In a table's column, `'` stands before each character that has a meaning in formulas.
std::string unescaped_column(std::string_view text) {
  std::string name;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\'' && at + 1 < text.size()) ++at;
    name += text[at];
  }
  return fold_case(name);
}

}  // namespace

std::optional<AggregateFinder::Reference> AggregateFinder::Reference::parse(std::string_view text) {
  const std::optional<Corner> corner = parse_corner(text);
  if (!corner || corner->row == 0 || corner->column == 0) return {};
  return Reference{.address = {corner->row - 1, corner->column - 1},
                   .fixed_row = text.find('$', 1) != std::string_view::npos,
                   .fixed_column = text.starts_with('$')};
}

Address AggregateFinder::Reference::moved(Address from, Address to) const {
  return {fixed_row ? address.row : address.row + to.row - from.row,
          fixed_column ? address.column : address.column + to.column - from.column};
}

void AggregateFinder::add(Address at, std::string_view formula, const std::string& shared_id) {
  if (formula.empty()) {
    const auto shared = shared_.find(shared_id);
    if (shared != shared_.end()) consider(at, shared->second);
    return;
  }
  if (formula.find_first_of(":[") == std::string_view::npos) return;
  Aggregate aggregate = parse(at, formula);
  consider(at, aggregate);
  if (!shared_id.empty() && !aggregate.ranges.empty()) shared_[shared_id] = std::move(aggregate);
}

// `MAX(B2:B9)*2` may well be a boss's health, so no arithmetic is allowed but for a mean's.
AggregateFinder::Aggregate AggregateFinder::parse(Address at, std::string_view formula) const {
  Aggregate aggregate{.origin = at};
  return take_aggregate(formula, aggregate, 0) ? aggregate : Aggregate{};
}

bool AggregateFinder::take_aggregate(std::string_view& formula, Aggregate& into, int depth) const {
  formula = trim_ascii(formula);
  take(formula, "=");
  take(formula, "+");
  take(formula, "_xlfn.");
  const size_t bracket = formula.find('(');
  if (bracket == std::string_view::npos || depth > kDeepestTidying) return false;
  const std::string function = fold_case(formula.substr(0, bracket));
  const bool tidies = std::ranges::count(kTidyingFunctions, function) > 0;
  if (!tidies && std::ranges::count(kAggregateFunctions, function) == 0) return false;
  formula.remove_prefix(bracket + 1);
  std::vector<std::string_view> arguments = take_call_arguments(formula);
  if (arguments.empty()) return false;
  if (tidies) return formula.empty() && take_aggregate(arguments.front(), into, depth + 1);
  into.skips_totals |= function == "subtotal" || function == "aggregate";
  for (const std::string_view argument : arguments) add_range(argument, into);
  return formula.empty() || (take(formula, "/") && take_aggregate(formula, into, depth + 1));
}

void AggregateFinder::add_range(std::string_view argument, Aggregate& into) const {
  if (argument.ends_with(']')) return add_table_column(argument, into);
  const size_t colon = argument.find(':');
  if (colon == std::string_view::npos) return;
  const std::optional<Reference> first = Reference::parse(argument.substr(0, colon));
  const std::optional<Reference> last = Reference::parse(argument.substr(colon + 1));
  if (first && last) into.ranges.emplace_back(*first, *last);
}

// `Units[hp]`. A table's own totals may leave out its name, and are known by their row.
void AggregateFinder::add_table_column(std::string_view argument, Aggregate& into) const {
  const size_t bracket = argument.find('[');
  if (bracket == std::string_view::npos) return;
  std::string_view name = argument.substr(bracket + 1, argument.size() - bracket - 2);
  take(name, "[#Data],");
  if (name.ends_with(']') && take(name, "[")) name.remove_suffix(1);
  const auto closed = [&](const ExcelTables::value_type& table) {
    const CellRange& totals = table.second.totals;
    const auto [row, column] = into.origin;
    return row >= totals.top && row < totals.bottom && column >= totals.left &&
           column < totals.right;
  };
  const auto table = bracket == 0 ? std::ranges::find_if(tables_, closed)
                                  : tables_.find(fold_case(argument.substr(0, bracket)));
  if (table == tables_.end()) return;
  const auto column = table->second.columns.find(unescaped_column(name));
  if (column == table->second.columns.end()) return;
  const CellRange& data = table->second.data;
  into.ranges.emplace_back(Reference{{data.top, column->second}, true, true},
                           Reference{{data.bottom - 1, column->second}, true, true});
}

void AggregateFinder::consider(Address at, const Aggregate& aggregate) {
  for (const auto& [from, to] : aggregate.ranges) {
    const Address first = from.moved(aggregate.origin, at);
    const Address last = to.moved(aggregate.origin, at);
    if (first.column != at.column || last.column != at.column) continue;
    if (first.row >= last.row || last.row >= at.row) continue;
    const auto earlier = aggregate.skips_totals ? found_.end() : found_.find(last);
    if (earlier != found_.end()) earlier->second = false;
    found_[at] = earlier == found_.end();
    return;
  }
}

void AggregateFinder::mark(SheetBuilder& sheet) const {
  for (const auto& [address, aggregates] : found_) {
    if (Cell* cell = sheet.find(address)) cell->aggregates = aggregates;
  }
  for (const auto& [name, table] : tables_) {
    sheet.for_each_address(table.totals, [&](Address address) {
      if (Cell* cell = sheet.find(address)) cell->in_totals_row = true;
    });
  }
}

}  // namespace tare::io
