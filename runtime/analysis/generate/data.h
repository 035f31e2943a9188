// What Tare works out for generated code to hold. A number is in the measure that its type
// declares, and a row is its position, from 1.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "compiler/model/model.h"

namespace tare {
class Evaluation;
}

namespace tare::generate {

enum class Holding : uint8_t {
  Input,
  Computed,
  Fixed,   // it needs a sim, an equilibrium or its own column, so it is written as its value
  Absent,  // it is a sim's runs
};

class Data {
 public:
  explicit Data(Evaluation& evaluation);

  Holding holding(ColumnId column) const { return columns_[column.table][column.column]; }
  Holding holding_of_let(int64_t let) const { return lets_[let]; }
  // Whether each row has a field for it: its value, or what overrides its formula.
  bool is_field(ColumnId column) const;
  Type field_type(ColumnId column) const;
  // Whether the code lists the table's rows with loops, as the rules do.
  bool is_listed_by_code(int table) const { return !is_written_[table]; }

  // These throw `Error` for a fault.
  int64_t row_count(int table);
  const List& cells(ColumnId column);
  // For each row, a list of its `index_keys`.
  const List& keys(int table);
  Value value_of(const ExprPtr& formula);

  // For each turn, a list of the formula's value, or an empty one if it is a fault.
  List outcomes(const Clause& turns, const ExprPtr& formula);

 private:
  void write_out(int table);
  List for_rows(int table, const ExprPtr& formula);

  Evaluation& evaluation_;
  const Model& model_;
  std::vector<std::vector<Holding>> columns_;
  std::vector<Holding> lets_;
  std::vector<bool> is_written_;
  std::map<int, int64_t> row_counts_;
  std::map<ColumnId, List> cells_;
  std::map<int, List> keys_;
  int64_t cell_count_ = 0;
};

}  // namespace tare::generate
