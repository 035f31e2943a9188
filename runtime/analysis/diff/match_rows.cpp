// Matches rows by key, and rows that have no key by their inputs and their neighbours.
#include "runtime/analysis/diff/match_rows.h"

#include <algorithm>
#include <numeric>
#include <string>
#include <unordered_map>

#include "compiler/model/model.h"
#include "runtime/analysis/diff/column_mean.h"
#include "support/values/value_text.h"

namespace tare::diff {
namespace {

using columnar::Cells;
using CellsList = std::vector<const Cells*>;

std::string cell_as_key(const Cells& cells, size_t row) {
  const Value value = cells.at(row);
  return value.is<double>() ? exact_number(value.as<double>()) : show_value(value, {});
}

// Each part ends in a zero byte, so that `a,b` and `c` differ from `a` and `b,c`.
std::string identity_of(const CellsList& parts, size_t row) {
  std::string identity;
  for (const Cells* cells : parts) {
    const bool is_resized = cells->kind == columnar::Kind::Number && !cells->type.size.is_one();
    identity += is_resized && !cells->is_missing(row)
                    ? exact_number(cells->type.size.to_base(cells->numbers[row]))
                    : cell_as_key(*cells, row);
    identity += '\0';
  }
  return identity;
}

bool same_cells(const Cells* a, const Cells* b) {
  return a->type.size == b->type.size && a->numbers == b->numbers && a->texts == b->texts &&
         a->bools == b->bools && a->values == b->values && a->missing == b->missing;
}

// Of several rows with one identity, the first is the first, and so on.
std::vector<size_t> match_identities(const CellsList& before, size_t old_rows,
                                     const CellsList& after, size_t new_rows) {
  std::unordered_map<std::string, size_t> first(old_rows);
  std::vector<size_t> next(old_rows);
  for (size_t row = old_rows; row-- > 0;) {
    size_t& head = first.try_emplace(identity_of(before, row), kNoRow).first->second;
    next[row] = std::exchange(head, row);
  }
  std::vector<size_t> matches(new_rows, kNoRow);
  for (size_t row = 0; row < new_rows; ++row) {
    const auto found = first.find(identity_of(after, row));
    if (found != first.end() && found->second != kNoRow)
      matches[row] = std::exchange(found->second, next[found->second]);
  }
  return matches;
}

// So that one row put in at the top does not make every other look changed.
std::vector<size_t> match_without_keys(const Side& before, const Side& after) {
  CellsList old_inputs;
  CellsList new_inputs;
  for (const Column& column : after.table.columns) {
    if (!column.is_input() || before.cells_of(column.name) == nullptr) continue;
    old_inputs.push_back(before.cells_of(column.name));
    new_inputs.push_back(after.cells_of(column.name));
  }
  std::vector<size_t> matches =
      match_identities(old_inputs, before.columns.rows, new_inputs, after.columns.rows);
  std::vector<bool> taken(before.columns.rows);
  for (const size_t match : matches) {
    if (match != kNoRow) taken[match] = true;
  }
  // An edited row is the one that came after the same neighbour.
  size_t following = 0;
  for (size_t& match : matches) {
    if (match == kNoRow && following < taken.size() && !taken[following]) {
      match = following;
      taken[following] = true;
    }
    if (match != kNoRow) following = match + 1;
  }
  return matches;
}

}  // namespace

Side::Side(const Table& declared, const HeldRows& read)
    : table(declared), columns(read.columns), excerpt(read.excerpt) {
  for (size_t at = 0; at < columns.cells.size(); ++at)
    by_name.emplace(columns.headings[at].name, &columns.cells[at]);
  for (const int key : table.keys) keys.push_back(cells_of(table.columns[key].name));
  const int name = table.column_named("name");
  if (name >= 0 && !table.columns[name].key && table.columns[name].type.is(TypeKind::Text))
    names = cells_of("name");
}

const Cells* Side::cells_of(std::string_view column) const {
  const auto found = by_name.find(column);
  return found == by_name.end() ? nullptr : found->second;
}

RowName Side::name_of(size_t row) const {
  RowName name{keys.empty() ? std::to_string((excerpt ? excerpt->rows[row] : row) + 1) : "",
               names ? names->texts[row] : ""};
  for (size_t at = 0; at < keys.size(); ++at)
    name.key += (at == 0 ? "" : ",") + cell_as_key(*keys[at], row);
  return name;
}

std::optional<double> Side::mean(const std::string& column) const {
  if (!excerpt) return mean_of(*cells_of(column));
  const auto found = excerpt->means.find(column);
  return found == excerpt->means.end() ? std::nullopt : found->second;
}

std::vector<size_t> match_rows(const Side& before, const Side& after) {
  const size_t rows = after.columns.rows;
  const bool has_keys = !before.keys.empty() && !after.keys.empty();
  if (before.columns.rows == rows && (std::ranges::equal(before.keys, after.keys, same_cells))) {
    std::vector<size_t> matches(rows);
    std::iota(matches.begin(), matches.end(), 0);
    return matches;
  }
  if (!has_keys) return match_without_keys(before, after);
  // The same key columns may be listed in another order.
  CellsList old_keys;
  for (const int key : after.table.keys)
    old_keys.push_back(before.cells_of(after.table.columns[key].name));
  if (!std::ranges::is_permutation(old_keys, before.keys)) old_keys = before.keys;
  return match_identities(old_keys, before.columns.rows, after.keys, rows);
}

}  // namespace tare::diff
