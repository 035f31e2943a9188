// Chooses between a line, a table and a chart for each result.
#include "tools/command/output/results_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/chart_text.h"
#include "tools/command/output/table_text.h"

namespace tare::cli {
namespace {

std::string value_text(const NamedValue& named, Style style) {
  const std::string value = printable(show_value(named.value, named.format));
  // A sentence that is shown would otherwise be printed twice.
  if (named.name.empty() || named.name.starts_with('"')) return value + '\n';
  return fmt::format("{} = {}\n", style.paint(Tone::Strong, printable(named.name)), value);
}

// A group in a trace gets a column for each field, with a list in each cell.
Record with_groups_spread(const Record& state) {
  Record spread;
  for (const Field& field : state) {
    const List* members = std::get_if<List>(&field.value);
    if (members == nullptr || members->empty() ||
        !std::ranges::all_of(*members, &Value::is<Record>)) {
      spread.push_back(field);
      continue;
    }
    for (size_t at = 0; const Field& part : members->front().as<Record>()) {
      List cells;
      for (const Value& member : *members) cells.push_back(member.as<Record>()[at].value);
      spread.push_back({field.name + "." + part.name, std::move(cells), part.format});
      ++at;
    }
  }
  return spread;
}

}  // namespace

std::string result_text(const NamedValue& result, Style style) {
  const List* items = std::get_if<List>(&result.value);
  if (items == nullptr || items->empty() || !std::ranges::all_of(*items, &Value::is<Record>))
    return printable(show_value(result.value, result.format)) + '\n';
  ResultTable table{.total_rows = std::ssize(*items)};
  for (const Field& field : with_groups_spread(items->front().as<Record>()))
    table.columns.push_back({field.name, field.format});
  for (const Value& item : *items) {
    Record fields = with_groups_spread(item.as<Record>());
    // Runs whose groups are empty in some and not in others make no table.
    if (fields.size() != table.columns.size())
      return printable(show_value(result.value, result.format)) + '\n';
    ResultRow& row = table.rows.emplace_back();
    for (Field& field : fields) {
      if (field.value.is<double>()) table.columns[row.size()].numeric = true;
      row.push_back(std::move(field.value));
    }
  }
  return table_text(table, style);
}

void print_shown(std::span<const Shown> shown, std::span<const plot::Chart> charts,
                 Console& console) {
  std::optional<bool> last_stood_apart;
  const auto print = [&](const std::string& text, bool stands_apart) {
    if (last_stood_apart && (stands_apart || *last_stood_apart)) console.print("\n");
    console.print(text);
    last_stood_apart = stands_apart;
  };
  auto chart = charts.begin();
  for (size_t at = 0; at < shown.size(); ++at) {
    for (; chart != charts.end() && chart->shows_before == at; ++chart)
      print(chart_text(*chart, console.style()), true);
    if (const auto* table = std::get_if<ResultTable>(&shown[at])) {
      print(table_text(*table, console.style()), true);
    } else {
      print(value_text(std::get<NamedValue>(shown[at]), console.style()), false);
    }
  }
  for (; chart != charts.end(); ++chart) print(chart_text(*chart, console.style()), true);
}

}  // namespace tare::cli
