// Walks a record, and starts a new table wherever a value is too large for a cell.
#include "runtime/analysis/records/sections.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "support/values/value_text.h"

namespace tare::records {
namespace {

bool holds_records(const Value& value) {
  return value.is<List>() && !value.as<List>().empty() &&
         std::ranges::all_of(value.as<List>(), [](const Value& item) { return item.is<Record>(); });
}

bool is_empty_list(const Value& value) { return value.is<List>() && value.as<List>().empty(); }

std::string inner_title(const std::string& outer, const std::string& name) {
  return outer.empty() ? name : fmt::format("{} / {}", outer, name);
}

// Each row is known by its first cell, which titles the lists inside it.
void add_rows(const std::string& title, const List& records, std::vector<Section>& sections) {
  Section table{.title = title};
  std::vector<Section> inner;
  for (const Value& record : records) {
    std::vector<std::string> row(table.headings.size());
    for (const Field& field : record.as<Record>()) {
      if (is_empty_list(field.value)) continue;
      if (holds_records(field.value)) {
        const std::string owner = row.empty() ? title : row.front();
        add_rows(inner_title(owner, field.name), field.value.as<List>(), inner);
        continue;
      }
      const auto column = static_cast<size_t>(std::ranges::find(table.headings, field.name) -
                                              table.headings.begin());
      if (column == table.headings.size()) table.headings.push_back(field.name);
      row.resize(table.headings.size());
      row[column] = show_value(field.value, field.format);
    }
    table.rows.push_back(std::move(row));
  }
  for (std::vector<std::string>& row : table.rows) row.resize(table.headings.size());
  if (!table.headings.empty()) sections.push_back(std::move(table));
  std::ranges::move(inner, std::back_inserter(sections));
}

void add_fields(const std::string& title, const Record& record, std::vector<Section>& sections) {
  Section plain{.title = title, .headings = {"name", "value"}};
  std::vector<Section> inner;
  for (const Field& field : record) {
    const std::string name = inner_title(title, field.name);
    if (field.value.is<Record>()) {
      add_fields(name, field.value.as<Record>(), inner);
    } else if (holds_records(field.value)) {
      add_rows(name, field.value.as<List>(), inner);
    } else if (!is_empty_list(field.value)) {
      plain.rows.push_back({field.name, show_value(field.value, field.format)});
    }
  }
  if (!plain.rows.empty()) sections.push_back(std::move(plain));
  std::ranges::move(inner, std::back_inserter(sections));
}

}  // namespace

std::vector<Section> sections_of(const Record& result) {
  std::vector<Section> sections;
  add_fields("", result, sections);
  return sections;
}

}  // namespace tare::records
