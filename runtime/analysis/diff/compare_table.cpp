// Finds a table's changed cells, its flipped matchups and its power creep.
#include "runtime/analysis/diff/compare_table.h"

#include <algorithm>
#include <utility>

#include "runtime/analysis/diff/judge.h"
#include "support/values/tolerance.h"

namespace tare::diff {
namespace {

constexpr double kEvenChance = 0.5;

struct SharedColumn {
  const columnar::Cells* before;
  const columnar::Cells* after;
  Judge judge;
  bool names_winner = false;   // any change flips the matchup
  std::optional<double> even;  // crossing this does
};

bool holds_chances(const columnar::Cells& cells) {
  return cells.type.flavor == Flavor::Percent && std::ranges::none_of(cells.numbers, [](double n) {
           return clearly_less(n, 0) || clearly_less(1, n);
         });
}

void find_how_it_flips(const Column& column, SharedColumn& shared) {
  const Type& type = column.type;
  if (!shared.judge.comparable() || shared.before->kind != shared.after->kind) return;
  shared.names_winner = type.is(TypeKind::Bool) || type.is(TypeKind::Row);
  if (type.is(TypeKind::Number))
    shared.even = holds_chances(*shared.before) && holds_chances(*shared.after) ? kEvenChance : 0;
}

bool flips(const SharedColumn& column, const Change& change) {
  if (change.before.is<Missing>() || change.after.is<Missing>()) return false;
  if (!column.even) return column.names_winner;
  const auto [low, high] = std::minmax(change.before.as<double>(), change.after.as<double>());
  return clearly_less(low, *column.even) && clearly_less(*column.even, high);
}

// Settles most cells without making a `Value`.
bool plainly_equal(const SharedColumn& column, size_t old_row, size_t row) {
  const columnar::Cells& before = *column.before;
  const columnar::Cells& after = *column.after;
  if (before.kind != after.kind || before.is_missing(old_row) != after.is_missing(row))
    return false;
  if (after.kind == columnar::Kind::Text) return before.texts[old_row] == after.texts[row];
  return after.kind == columnar::Kind::Number &&
         column.judge.converted(before.numbers[old_row]) == after.numbers[row];
}

AddedRow added_row(const Side& side, size_t row, bool described) {
  AddedRow added{side.name_of(row)};
  for (size_t at = 0; described && at < side.columns.headings.size(); ++at) {
    const ResultColumn& heading = side.columns.headings[at];
    const columnar::Cells& cells = side.columns.cells[at];
    if (heading.input && !heading.key && &cells != side.names && !cells.is_missing(row))
      added.inputs.push_back({heading.name, cells.at(row), heading.format});
  }
  return added;
}

size_t best_row(const columnar::Cells& cells, Better better) {
  size_t best = kNoRow;
  double most = 0;
  for (size_t row = 0; row < cells.rows; ++row) {
    const std::optional<double> amount = amount_of(cells.at(row));
    if (!amount) continue;
    const double score = better == Better::Higher ? *amount : -*amount;
    if (best != kNoRow && score <= most) continue;
    best = row;
    most = score;
  }
  return best;
}

void find_creep(const Side& before, const Side& after, const std::vector<size_t>& matches,
                const SharedColumn& column, const Subject& subject, Diff& diff) {
  const std::optional<double> old_mean = before.mean(subject.name);
  const std::optional<double> new_mean = after.mean(subject.name);
  if (old_mean && new_mean) {
    if (std::optional<Change> change = column.judge.change(*old_mean, *new_mean))
      diff.drifts.push_back({after.table.name, subject, std::move(*change)});
  }
  const size_t best = best_row(*column.before, column.judge.better());
  for (size_t row = 0; best != kNoRow && row < matches.size(); ++row) {
    if (matches[row] != kNoRow) continue;
    std::optional<Change> change =
        column.judge.change(column.before->at(best), column.after->at(row));
    if (!change || change->verdict != Verdict::Buff) continue;
    diff.new_bests.push_back(
        {after.table.name, after.name_of(row), subject, before.name_of(best), std::move(*change)});
  }
}

}  // namespace

bool is_matchup_table(const Table& table) {
  return std::ranges::count_if(
             table.keys, [&](int key) { return table.columns[key].type.is(TypeKind::Row); }) >= 2;
}

void compare_table(const Side& before, const Side& after, Diff& diff) {
  TableDiff table{.name = after.table.name, .generated = after.table.origin == Origin::Generated};
  std::vector<SharedColumn> columns;
  const bool has_matchups = is_matchup_table(after.table);
  for (const Column& column : after.table.columns) {
    const columnar::Cells* old_cells = before.cells_of(column.name);
    const columnar::Cells* cells = after.cells_of(column.name);
    if (old_cells == nullptr || cells == nullptr) continue;
    SharedColumn& shared = columns.emplace_back(SharedColumn{
        old_cells, cells, Judge(old_cells->type, cells->type, column.better, diff.large)});
    if (column.formula && has_matchups) find_how_it_flips(column, shared);
    table.columns.push_back(shared.judge.subject(
        column.name, column.is_input() || (column.is_param() && !column.is_fitted)));
  }

  const std::vector<size_t> matches = match_rows(before, after);
  std::vector<bool> kept(before.columns.rows);
  for (size_t row = 0; row < matches.size(); ++row) {
    const size_t old_row = matches[row];
    if (old_row == kNoRow) {
      table.added.push_back(added_row(after, row, table.added.size() < kAddedRowsDescribed));
      continue;
    }
    kept[old_row] = true;
    std::vector<CellChange> cells;
    for (size_t at = 0; at < columns.size(); ++at) {
      const SharedColumn& column = columns[at];
      if (plainly_equal(column, old_row, row)) continue;
      std::optional<Change> change =
          column.judge.change(column.before->at(old_row), column.after->at(row));
      if (!change) continue;
      change->flipped = flips(column, *change);
      cells.push_back({at, std::move(*change)});
    }
    if (!cells.empty()) table.changed.push_back({after.name_of(row), std::move(cells)});
  }
  for (size_t row = 0; row < kept.size(); ++row) {
    if (!kept[row]) table.removed.push_back(before.name_of(row));
  }
  if (table.added.empty() && table.removed.empty() && table.changed.empty()) return;

  for (size_t at = 0; at < columns.size(); ++at) {
    if (columns[at].judge.better() != Better::Neither)
      find_creep(before, after, matches, columns[at], table.columns[at], diff);
  }
  diff.tables.push_back(std::move(table));
}

}  // namespace tare::diff
