// Goes from a formula to the parts that gave it its value, through cells, `let`s and items.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/session/inquiry/inquiry.h"

namespace tare {

inline constexpr const char* kExplainStage = "explaining";

// A formula with values for its variables. Inside a sim, some have none.
struct Part {
  ExprPtr formula;
  Bindings bindings;
  ExprPtr item_of;      // the variable, if this is one item of a `for`
  bool filter = false;  // it only chose an item

  bool has_value() const;
};

struct Parts {
  std::vector<Part> found;
  bool cut_short = false;
  // Whole columns, for the cells of a row that is known only while a sim runs.
  std::vector<Part> possible;
};

struct RowCell {
  ColumnId column;
  Word row = 0;
};

class FormulaWalk {
 public:
  // Two parts with the same identity have the same parts.
  using Identity = std::tuple<const void*, std::vector<Word>>;

  FormulaWalk(Inquiry& inquiry, int64_t most_items)
      : inquiry_(inquiry), model_(inquiry.model()), most_items_(most_items) {}

  // Only the branch that is taken, and the first items that pass a `where`.
  Parts parts_of(const Part& part);
  std::optional<RowCell> cell_of(const Part& part);
  Identity identity_of(const Part& part);
  // "units.footman.hp"
  std::string name_of(const RowCell& cell);
  // Whether a typed value stands in place of its formula.
  bool is_overridden(ColumnId column, Word row);

 private:
  // None for a fault, a missing value, or a variable without a value.
  std::optional<std::vector<Word>> words_of(const ExprPtr& formula, const Bindings& bindings);
  // What a `unit` takes from the row that it is `like` becomes a plain read of that row's cell.
  ExprPtr as_read(const ExprPtr& formula);
  void add_row_choice(const Table& table, Parts& parts) const;
  const ExprPtr& whole_column(ColumnId column);
  void add_cell(const Part& part, Parts& parts);
  std::optional<Parts> items_of(const Part& each);

  Inquiry& inquiry_;
  const Model& model_;
  int64_t most_items_;
  std::map<ExprPtr, ExprPtr> searches_;
  std::map<ExprPtr, ExprPtr> inherited_reads_;
  std::map<ColumnId, ExprPtr> whole_columns_;
};

}  // namespace tare
