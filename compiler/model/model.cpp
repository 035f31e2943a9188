// Finds a model's parts by name.
#include "compiler/model/model.h"

#include <algorithm>

namespace tare {
namespace {

template <class Part>
int position_of(const std::vector<Part>& parts, std::string_view name) {
  const auto found = std::ranges::find(parts, name, &Part::name);
  return found == parts.end() ? -1 : static_cast<int>(found - parts.begin());
}

template <class Part>
std::vector<std::string> names_of(const std::vector<Part>& parts) {
  std::vector<std::string> names;
  names.reserve(parts.size());
  for (const Part& part : parts) names.push_back(part.name);
  return names;
}

}  // namespace

int Table::column_named(std::string_view wanted) const { return position_of(columns, wanted); }
std::vector<std::string> Table::column_names() const { return names_of(columns); }

size_t Table::cells_before(int column) const {
  return std::ranges::count_if(columns.begin(), columns.begin() + column, &Column::has_cells);
}

// An unfiltered table comes after the one whose name it shares, so it is never the one found.
int Model::table_named(std::string_view name) const { return position_of(tables, name); }
int Model::param_named(std::string_view name) const { return position_of(params, name); }
std::vector<std::string> Model::param_names() const { return names_of(params); }

std::vector<std::string> Model::table_names() const {
  std::vector<std::string> found;
  for (const Table& table : tables) {
    if (table.origin != Origin::Unfiltered) found.push_back(table.name);
  }
  return found;
}

}  // namespace tare
