// Reads a table's results, or a share of its rows, as whole columns.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/analysis/columns/cells.h"
#include "runtime/session/evaluation.h"

namespace tare::columnar {

// Reading again with the same reader plans nothing. All functions throw `Error`.
class TableReader {
 public:
  // The named columns, or with no names all of them.
  TableReader(const Model& model, std::string_view table, std::span<const std::string> names);

  // The evaluation is of the same model. A grid's other rows are not worked out.
  Columns read(Evaluation& evaluation, Share share = {}) const;

  // Only those rows, which count from 0.
  Columns read_rows(Evaluation& evaluation, std::span<const size_t> rows) const;

 private:
  // `row_at` gives the table's row for each of `count` places.
  Columns read_all(Evaluation& evaluation, Inquiry& inquiry, size_t count,
                   const auto& row_at) const;
  // `rows` are positions from 1, as numbers.
  void read_some(Inquiry& inquiry, std::vector<kernel::Word> rows, Columns& columns,
                 size_t place) const;

  std::vector<ResultColumn> headings_;
  ExprPtr row_count_;
  plan::Query row_at_position_;
  plan::Query cells_;
  // For each column, which of the answer's arrays says that a cell is a fault.
  std::vector<size_t> fault_arrays_;
};

}  // namespace tare::columnar
