// A checked rule file with its imports. It holds no data, and never changes once it is made.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/expr.h"
#include "compiler/model/file_options.h"
#include "grammar/syntax.h"

namespace tare {

// `for variable in source where filter`
struct Clause {
  ExprPtr variable;
  ExprPtr source;
  ExprPtr filter;    // the constant `true` where none is written
  ExprPtr position;  // a variable for the item's position; only inside a sim
};

// What a param or a column may be set to, in the measure that it declares.
struct KnobOptions {
  std::optional<Interval> range;
  std::optional<double> step;
};

// A `let` or a `param`.
struct Definition {
  std::string name;
  std::string doc;
  Span span;
  Type type;
  ExprPtr formula;  // null for a param that has a source, or no value yet
  KnobOptions knob;
  std::string label;
  int fit = -1;  // the one that names this param
  std::optional<ParamSource> source;

  bool has_value() const { return formula || source; }
};

enum class Better : uint8_t { Neither, Higher, Lower };

struct Column {
  std::string name;
  std::string doc;
  Span span;
  Type type;
  bool key = false;
  KnobOptions knob;
  Better better = Better::Neither;
  std::string label;  // what players call it

  // A computed column's, over the table's `self`.
  ExprPtr formula;
  // Columns that read each other in other rows share a number; see `Model::cycles`.
  int cycle = -1;
  // For a variable of a generated table, which of its clauses.
  int clause = -1;

  // A computed column with `from:`: its formula gives way to a value that is typed in the cell.
  bool overridable = false;

  // For a `param` in a table, its number; see `Model::param`. Its formula looks the row up there.
  int param = -1;
  bool is_fitted = false;

  // Of a column that has cells.
  std::optional<std::string> header;
  std::optional<int> position;
  std::optional<Value> fallback;
  std::optional<double> scale;
  bool filters = false;
  // It helps to decide the rows of a generated table that `row of` cells point into.
  bool moves_references = false;
  // One for each of the table's `unit`s, unless it is a key.
  std::vector<ExprPtr> unit_cells;

  bool is_input() const { return !formula && clause < 0; }
  bool has_cells() const { return is_input() || overridable; }
  bool is_param() const { return param >= 0; }
  bool may_be_set() const { return has_cells() || is_param(); }
  // What is stored for it, where an override that is not there is missing.
  Type cell_type() const { return overridable ? type.or_missing() : type; }
};

struct Unit {
  std::string key;
  Span span;
};

enum class Origin : uint8_t {
  File,
  Written,
  Units,
  Generated,
  // A file's rows before its `where`, which is a formula over this table. It has no name in scope.
  Unfiltered,
};

struct Table {
  std::string name;
  std::string doc;
  Span span;
  Origin origin = Origin::Units;
  std::vector<Column> columns;
  std::vector<int> keys;
  ExprPtr self;

  std::string path;  // already joined to the rule file's folder
  Span path_span;
  FileOptions options;
  ExprPtr filter;
  int unfiltered = -1;
  // The params that decide which rows `filter` keeps, or the keys that a `row of` cell may hold.
  std::vector<int> loading_params;

  const std::vector<syntax::WrittenRow>* written = nullptr;
  std::vector<Unit> units;

  std::vector<Clause> clauses;
  // Where one clause's list depends on an earlier variable, the rows cannot be numbered as a grid,
  // so they are stored: this is their list, of records with a field for each variable.
  ExprPtr combinations;

  bool is_grid() const { return origin == Origin::Generated && !combinations; }
  // -1 if there is none.
  int column_named(std::string_view wanted) const;
  std::vector<std::string> column_names() const;
  // The place of a column among those that have cells, which is its place in the data.
  size_t cells_before(int column) const;
};

struct ColumnId {
  int table = -1;
  int column = -1;

  auto operator<=>(const ColumnId&) const = default;
};

// A `param` in a table, which is named `TABLE.COLUMN`. Its type and formula are those of one cell.
// As an `Op::Param` it is a list with a key and a value for each row that is set or fitted, so its
// values stay with their rows when a knob renumbers a generated table.
struct RowParam : Definition {
  ColumnId column;
};

// One key of an `except`, or an `except where`.
struct Waiver {
  ExprPtr applies;
  std::optional<std::string> key;
  Span span;
};

struct Check {
  std::string name;
  bool warn = false;
  Span span;
  std::vector<Clause> clauses;
  ExprPtr condition;
  ExprPtr message;  // may be null
  std::vector<Waiver> waivers;
};

struct Equation {
  ExprPtr left;
  ExprPtr right;
  Span span;
};

struct Fit {
  Span span;  // up to its last param
  std::vector<int> params;
  std::string loss;
  std::vector<Clause> clauses;
  std::vector<Equation> equations;
  // Every param that its rows and equations depend on, in order.
  std::vector<int> reads;

  // Its errors have no measure.
  bool counts_shares() const { return loss == "relative" || loss == "ratio"; }
};

struct Show {
  std::string title;
  // Null for a table. The rest is for a table, over its `self`.
  ExprPtr value;
  int table = -1;
  std::vector<std::pair<std::string, ExprPtr>> columns;
  ExprPtr filter;
  struct Order {
    ExprPtr value;
    bool descending = false;
  };
  std::vector<Order> order;
  std::optional<int64_t> top;
};

// How a knob's new value follows from the one that it has.
enum class Adjustment : uint8_t { Set, Add, Subtract, Multiply, Divide };

// One line of a scenario, however often its loops come to it.
struct ScenarioChange {
  int param = -1;
  ColumnId column;  // unless it is a param
  Adjustment adjustment = Adjustment::Set;
  Span span;
};

struct Scenario {
  std::string name;
  std::string doc;
  Span span;
  std::vector<ScenarioChange> changes;
  // Records and lists, nested as its blocks and loops are, and missing where an `if` is not taken.
  // Each change that is made is a record of its number, under `kChangeField`, its row's key and its
  // amount.
  ExprPtr effects;
};

inline constexpr const char* kChangeField = "change";

struct Plot;

// What the checker needs in order to check one more formula against a finished model.
struct Namespace;

struct Model {
  std::vector<std::shared_ptr<const syntax::File>> files;  // the one that was asked for is first
  std::vector<Definition> params;
  std::vector<RowParam> row_params;
  std::vector<Definition> lets;
  std::vector<Table> tables;
  std::vector<std::vector<ColumnId>> cycles;
  std::vector<Check> checks;
  std::vector<Fit> fits;
  std::vector<Show> shows;
  std::vector<Scenario> scenarios;
  std::vector<std::shared_ptr<const Plot>> plots;
  std::shared_ptr<const Namespace> names;

  const Column& operator[](ColumnId id) const { return tables[id.table].columns[id.column]; }
  // Row params are numbered after the others.
  bool is_row_param(int64_t number) const { return number >= std::ssize(params); }
  const RowParam& row_param(int number) const { return row_params[number - params.size()]; }
  const Definition& param(int number) const {
    return is_row_param(number) ? row_param(number) : params[number];
  }
  // -1 if there is none.
  int table_named(std::string_view name) const;
  int param_named(std::string_view name) const;
  std::vector<std::string> table_names() const;
  std::vector<std::string> param_names() const;
};

// An expression typed outside a rule file.
struct Formula {
  std::shared_ptr<const Source> source;
  ExprPtr expr;
};

}  // namespace tare
