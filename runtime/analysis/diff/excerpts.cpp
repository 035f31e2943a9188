// Compares inputs where the readers left them, and the other columns some rows at a time.
#include "runtime/analysis/diff/excerpts.h"

#include <algorithm>
#include <set>

#include "runtime/analysis/columns/table_reader.h"
#include "runtime/analysis/diff/column_mean.h"
#include "runtime/analysis/diff/compare_table.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/tables/table_data.h"

namespace tare::diff {
namespace {

constexpr size_t kFewestRowsToExcerpt = 4096;
constexpr size_t kRowsComparedAtOnce = 16'384;

bool holds_alike(const Type& one, const Type& other) {
  if (one.kind != other.kind || one.optional != other.optional || one.measure != other.measure ||
      one.size != other.size)
    return false;
  if (one.names && (!other.names || *one.names != *other.names)) return false;
  return !one.parts || (other.parts && std::ranges::equal(*one.parts, *other.parts, holds_alike));
}

bool is_same_stored(const ColumnData& one, const ColumnData& other, const Type& type, size_t row) {
  if (type.optional && one.missing[row] != other.missing[row]) return false;
  if (type.is(TypeKind::Number)) return one.numbers[row] == other.numbers[row];
  if (type.is(TypeKind::Bool)) return one.flags[row] == other.flags[row];
  if (type.is(TypeKind::Choice)) return one.choices[row] == other.choices[row];
  return one.texts[row] == other.texts[row];
}

Value stored_value(const ColumnData& data, const Type& type, size_t row) {
  if (type.optional && data.missing[row] != 0) return {};
  if (type.is(TypeKind::Number)) return type.size.from_base(data.numbers[row]) + 0.0;
  if (type.is(TypeKind::Bool)) return data.flags[row] != 0;
  if (type.is(TypeKind::Choice)) return (*type.names)[static_cast<size_t>(data.choices[row])];
  return std::string(data.texts[row]);
}

bool is_same_read(const columnar::Cells& one, const columnar::Cells& other, size_t row) {
  if (one.kind == columnar::Kind::Number && one.numbers[row] == other.numbers[row]) return true;
  return one.at(row) == other.at(row);
}

// One version of the table.
struct Version {
  Version(Evaluation& of, const std::string& name)
      : evaluation(of),
        index(of.model().table_named(name)),
        table(of.model().tables[index]),
        data(of.stored_rows(index)),
        headings(of.columns(name)) {}

  const Column* column(const std::string& name) const {
    const bool is_held = std::ranges::find(headings, name, &ResultColumn::name) != headings.end();
    return is_held ? &table.columns[table.column_named(name)] : nullptr;
  }

  // Null unless its stored rows hold just what was read. Asking the evaluation for one text would
  // give every text of the column a code.
  const ColumnData* stored(const std::string& name) const {
    const int at = table.column_named(name);
    const Type& type = table.columns[at].type;
    bool is_plain = table.columns[at].is_input() &&
                    (type.is(TypeKind::Number) || type.is(TypeKind::Bool) || type.is_textual());
    inquire(evaluation,
            [&](Inquiry& inquiry) { is_plain = is_plain && !inquiry.has_set_cells({index, at}); });
    return is_plain ? &data.columns[table.cells_before(at)] : nullptr;
  }

  columnar::TableReader reader(std::span<const std::string> names) const {
    return {evaluation.model(), table.name, names};
  }

  columnar::Columns read(const std::vector<size_t>& rows) const {
    columnar::Columns columns{.rows = rows.size(), .headings = headings};
    const bool has_units = !rows.empty() && rows.back() >= data.rows;
    std::vector<std::string> others;
    for (const ResultColumn& heading : headings) {
      if (has_units || stored(heading.name) == nullptr) others.push_back(heading.name);
    }
    columnar::Columns asked =
        others.empty() ? columnar::Columns() : reader(others).read_rows(evaluation, rows);
    for (size_t next = 0; const ResultColumn& heading : headings) {
      if (next < others.size() && others[next] == heading.name) {
        columns.cells.push_back(std::move(asked.cells[next++]));
        continue;
      }
      const ColumnData& source = *stored(heading.name);
      columnar::Cells& cells = columns.cells.emplace_back(column(heading.name)->type, rows.size());
      for (size_t at = 0; at < rows.size(); ++at)
        cells.put(at, stored_value(source, cells.type, rows[at]));
    }
    return columns;
  }

  Evaluation& evaluation;
  int index;
  const Table& table;
  const TableData& data;
  std::vector<ResultColumn> headings;
};

std::vector<std::string> key_names(const Table& table) {
  std::vector<std::string> names;
  names.reserve(table.keys.size());
  for (const int key : table.keys) names.push_back(table.columns[key].name);
  return names;
}

bool are_comparable_by_row(const Version& before, const Version& after) {
  const auto keeps_type = [&](const ResultColumn& heading) {
    const Column* old_column = before.column(heading.name);
    return old_column == nullptr || holds_alike(old_column->type, after.column(heading.name)->type);
  };
  return after.data.rows >= kFewestRowsToExcerpt && before.data.rows == after.data.rows &&
         std::ranges::equal(before.table.units, after.table.units, {}, &Unit::key, &Unit::key) &&
         key_names(before.table) == key_names(after.table) && !is_matchup_table(after.table) &&
         std::ranges::all_of(after.headings, keeps_type);
}

struct Differences {
  std::vector<bool> rows;
  std::set<std::string> columns;

  void compare(const std::string& column, size_t first_row, size_t count, const auto& is_same) {
    for (size_t at = 0; at < count; ++at) {
      if (is_same(at)) continue;
      rows[first_row + at] = true;
      columns.insert(column);
    }
  }
};

Differences differences_of(const Version& before, const Version& after) {
  const size_t stored_rows = after.data.rows;
  const size_t all_rows = stored_rows + after.table.units.size();
  // A `unit`'s cells are formulas, so its row is always held.
  Differences found{std::vector(all_rows, true)};
  std::fill_n(found.rows.begin(), stored_rows, false);
  std::vector<std::string> others;
  for (const ResultColumn& heading : after.headings) {
    const std::string& name = heading.name;
    if (before.column(name) == nullptr) continue;
    const ColumnData* const was = before.stored(name);
    const ColumnData* const now = after.stored(name);
    if (was == nullptr || now == nullptr) {
      others.push_back(name);
    } else if (was != now) {
      const Type& type = after.column(name)->type;
      found.compare(name, 0, stored_rows,
                    [&](size_t row) { return is_same_stored(*was, *now, type, row); });
    }
  }
  if (others.empty()) return found;
  const columnar::TableReader old_reader = before.reader(others);
  const columnar::TableReader new_reader = after.reader(others);
  const size_t shares = (all_rows / kRowsComparedAtOnce) + 1;
  for (size_t share = 0, first = 0; share < shares; ++share) {
    const columnar::Columns was = old_reader.read(before.evaluation, {share, shares});
    const columnar::Columns now = new_reader.read(after.evaluation, {share, shares});
    for (size_t at = 0; at < others.size(); ++at)
      found.compare(others[at], first, now.rows,
                    [&](size_t row) { return is_same_read(was.cells[at], now.cells[at], row); });
    first += now.rows;
  }
  return found;
}

}  // namespace

std::optional<std::array<HeldRows, 2>> excerpts_of(Evaluation& before, Evaluation& after,
                                                   const std::string& table) {
  const auto is_stored = [&](const Evaluation& evaluation) {
    const int index = evaluation.model().table_named(table);
    return index >= 0 && evaluation.model().tables[index].origin != Origin::Generated;
  };
  if (!is_stored(before) || !is_stored(after)) return {};
  const std::array versions{Version(before, table), Version(after, table)};
  if (!are_comparable_by_row(versions[0], versions[1])) return {};
  const Differences differences = differences_of(versions[0], versions[1]);
  std::vector<size_t> rows;
  for (size_t row = 0; row < differences.rows.size(); ++row) {
    if (differences.rows[row]) rows.push_back(row);
  }
  const auto differs = [&](const std::string& column) {
    return differences.columns.contains(column);
  };
  if (2 * rows.size() > differences.rows.size() ||
      std::ranges::any_of(key_names(versions[1].table), differs))
    return {};

  std::array<HeldRows, 2> held;
  for (size_t side = 0; side < held.size(); ++side) {
    const Version& version = versions.at(side);
    HeldRows::Excerpt excerpt{rows};
    for (const Column& column : versions[1].table.columns) {
      const bool may_drift = differs(column.name) || !version.table.units.empty();
      if (column.better != Better::Neither && may_drift && version.column(column.name) != nullptr)
        excerpt.means[column.name] =
            mean_of(version.reader({&column.name, 1}).read(version.evaluation).cells.front());
    }
    held.at(side) = {version.read(rows), std::move(excerpt)};
  }
  return held;
}

}  // namespace tare::diff
