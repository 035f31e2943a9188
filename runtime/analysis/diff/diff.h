// What differs between two versions of a game's rules and data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "runtime/analysis/diff/snapshot.h"

namespace tare::diff {

enum class Verdict : uint8_t { None, Buff, Nerf };

// One value on both sides. Where the measures can be converted, both are in the new one.
struct Change {
  Value before;
  Value after;
  Verdict verdict = Verdict::None;
  bool large = false;
  bool flipped = false;  // a matchup now goes the other way

  // As a share of the old number; nothing from 0, or for what is not a finite number.
  std::optional<double> share;
};

// A param, a `let` or a column that both sides have.
struct Subject {
  std::string name;
  bool input = false;
  Format format_before;
  Format format;
};

struct ValueChange {
  Subject subject;
  bool fitted = false;
  Change change;
};

struct CellChange {
  size_t column = 0;  // in `TableDiff::columns`
  Change change;
};

struct RowName {
  std::string key;
  std::string name;  // its `name` column, if it has one that is not its key
};

struct RowChange {
  RowName row;
  std::vector<CellChange> cells;
};

inline constexpr size_t kAddedRowsDescribed = 1000;

struct AddedRow {
  RowName row;
  std::vector<NamedValue> inputs;  // only for a table's first `kAddedRowsDescribed`
};

// Rows are in the new order; those removed, in the old.
struct TableDiff {
  std::string name;
  std::vector<Subject> columns;
  bool generated = false;
  std::vector<AddedRow> added;
  std::vector<RowName> removed;
  std::vector<RowChange> changed;
};

// A change to what the rules declare.
struct RuleChange {
  enum class Kind : uint8_t { Added, Removed, Formula, Measure, Key, Option };
  Kind kind = Kind::Added;
  std::string what;  // "column", or the word that declares it: "table", "let", "fn"...
  std::string name;  // a column's is TABLE.COLUMN
  std::string before;
  std::string after;
  std::string option;  // such as "range", or "type"
};

// A check that began or ceased to fail, that fails on other rows, or that now sees no row.
struct CheckChange {
  CheckResult now;
  int64_t failed_before = 0;
  std::vector<CheckFailure> new_failures;  // those of `now` that are known to be new
};

// How the mean of a `better:` column moved.
struct Drift {
  std::string table;
  Subject column;
  Change mean;
};

// A new row that is better in a `better:` column than every old row was.
struct NewBest {
  std::string table;
  RowName row;
  Subject column;
  RowName old_best;
  Change change;  // from the old best to this row
};

struct Diff {
  double large = 0;
  std::vector<RuleChange> rules;
  std::vector<ValueChange> values;
  std::vector<TableDiff> tables;  // only those that differ
  std::vector<CheckChange> broken;
  std::vector<CheckChange> fixed;
  std::vector<CheckChange> altered;  // neither broken nor fixed
  std::vector<Drift> drifts;
  std::vector<NewBest> new_bests;
  std::vector<std::string> not_compared;  // tables past `limits::kComparedCells`

  bool empty() const;
};

inline constexpr double kUsualLarge = 0.1;

// A number that moves by more than `large`, as a share of what it was, is marked.
Diff compare(const Snapshot& before, const Snapshot& after, double large = kUsualLarge);

}  // namespace tare::diff
