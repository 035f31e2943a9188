// Tells from a formula's shape whether what each dial does to it is the same wherever the others
// stand. Then trying each dial alone tells what every combination would give.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "runtime/analysis/search/panel.h"

namespace tare::search {

class Shapes {
 public:
  // `followers` are the params that move with the dials, as those of a fit do.
  Shapes(const Model& model, const Panel& panel, std::set<int> followers);

  // Whether no dial changes it.
  bool is_fixed(const ExprPtr& formula) { return shape_of(formula).kind == Kind::Fixed; }
  // Whether it is a sum of parts that each follow at most one dial. A record is so if its fields
  // are.
  bool is_additive(const ExprPtr& formula) { return shape_of(formula).kind != Kind::Tangled; }

 private:
  enum class Kind : uint8_t { Fixed, OneDial, Additive, Tangled };
  struct Shape {
    Kind kind = Kind::Fixed;
    // The one dial's column, where a param is a column of table -1, and the way to its row.
    ColumnId column;
    std::vector<const Expr*> path;
  };

  static Shape sum_of(const Shape& one, const Shape& other);
  static Shape function_of(const Shape& one, const Shape& other);

  const Shape& shape_of(const ExprPtr& formula);
  Shape work_out(const ExprPtr& formula);
  Shape of_cell(const ExprPtr& cell);
  Shape of_total(const ExprPtr& list, bool divides);
  bool reads_dial(const ExprPtr& formula) const;
  bool has_fixed_rows(int table);

  const Model& model_;
  const Panel& panel_;
  std::set<int> followers_;
  std::set<ColumnId> varied_;
  std::map<ExprPtr, Shape> known_;
  std::map<int, bool> fixed_rows_;
};

}  // namespace tare::search
