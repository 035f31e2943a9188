// Picks out the changed inputs, and sorts them into sections.
#include "runtime/analysis/diff/player_changes.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/model/model.h"
#include "runtime/analysis/diff/match_rows.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::diff {
namespace {

// "Attack speed" for `attack_speed`.
std::string as_words(std::string name) {
  std::ranges::replace(name, '_', ' ');
  if (!name.empty() && name[0] >= 'a' && name[0] <= 'z')
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
  return name;
}

// A header of several words was written for people, and any other may be a program's.
std::string label_of(const Column& column) {
  if (!column.label.empty()) return column.label;
  return column.header && column.header->find(' ') != std::string::npos ? *column.header
                                                                        : as_words(column.name);
}

// For each key, the title of its row's section.
std::map<std::string, std::string> titles_of(const Snapshot& snapshot, const std::string& table,
                                             const std::string& group_by) {
  std::map<std::string, std::string> titles;
  const int index = snapshot.model->table_named(table);
  const Side side(snapshot.model->tables[index], *snapshot.tables[index]);
  const columnar::Cells* cells = side.cells_of(group_by);
  for (size_t row = 0; cells != nullptr && row < cells->rows; ++row) {
    if (cells->is_missing(row)) continue;
    const Value value = cells->at(row);
    const std::string text = show_value(value, cells->type.format());
    titles[side.name_of(row).key] =
        value.is<std::string>()
            ? as_words(text)
            : fmt::format("{}: {}", label_of(side.table.columns[side.table.column_named(group_by)]),
                          text);
  }
  return titles;
}

void require_column(const Model& model, const std::string& name) {
  std::vector<std::string> names;
  for (const Table& table : model.tables) {
    if (table.column_named(name) >= 0) return;
    for (const Column& column : table.columns) names.push_back(column.name);
  }
  throw Error(error(fmt::format("no table has a column `{}` to group by", printable(name)))
                  .suggest(name_help(name, names, "the columns")));
}

}  // namespace

std::vector<PlayerSection> player_changes(const Diff& diff, const Snapshot& before,
                                          const Snapshot& after, const std::string& group_by) {
  const Model& model = *after.model;
  if (!group_by.empty()) require_column(model, group_by);
  std::vector<PlayerSection> sections;
  std::map<std::string, size_t> places;
  const auto add = [&](const std::string& title, PlayerEntry entry) {
    const auto [place, fresh] = places.emplace(title, sections.size());
    if (fresh) sections.push_back({title});
    sections[place->second].entries.push_back(std::move(entry));
  };
  for (const ValueChange& value : diff.values) {
    if (!value.subject.input) continue;
    const int param = model.param_named(value.subject.name);
    const std::string label = param < 0 ? "" : model.params[param].label;
    add("General", {.changes = {{label.empty() ? as_words(value.subject.name) : label,
                                 &value.subject, &value.change}}});
  }
  for (const TableDiff& table : diff.tables) {
    const Table& declared = model.tables[model.table_named(table.name)];
    const auto old_titles = titles_of(before, table.name, group_by);
    const auto titles = titles_of(after, table.name, group_by);
    const auto add_row = [&](const RowName& row, PlayerEntry entry) {
      const auto& known = entry.kind == PlayerEntry::Kind::Removed ? old_titles : titles;
      const auto title = known.find(row.key);
      entry.name = row.name.empty() ? row.key : row.name;
      add(title == known.end() ? as_words(table.name) : title->second, std::move(entry));
    };
    // The rows of a generated table follow from other changes.
    for (const AddedRow& row : table.added) {
      if (!table.generated) add_row(row.row, {PlayerEntry::Kind::Added});
    }
    for (const RowChange& row : table.changed) {
      PlayerEntry entry;
      for (const CellChange& cell : row.cells) {
        const Subject& subject = table.columns[cell.column];
        const Column& column = declared.columns[declared.column_named(subject.name)];
        if (subject.input || column.overridable)
          entry.changes.push_back({label_of(column), &subject, &cell.change});
      }
      if (!entry.changes.empty()) add_row(row.row, std::move(entry));
    }
    for (const RowName& row : table.removed) {
      if (!table.generated) add_row(row, {PlayerEntry::Kind::Removed});
    }
  }
  return sections;
}

}  // namespace tare::diff
