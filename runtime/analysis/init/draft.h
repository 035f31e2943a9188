// A starting rule file while it is being worked out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/tables/cells/cell.h"
#include "runtime/tables/table_spec.h"

namespace tare::init {

struct DraftColumn {
  ColumnSpec spec;
  // Where it is in the sheet, from 0, and its sampled cells, which point into that sheet. One blank
  // stands for all the records that lack a field.
  size_t position = 0;
  std::vector<io::Cell> cells;
  std::string remark;
  // It is written as a comment, and `remark` says why.
  bool left_out = false;
  // Rows that hold one of these are no records, as a row of totals is not.
  std::vector<std::string> footer_labels;

  // What stands over it in a workbook, if that finds it.
  std::optional<std::string> header;

  bool is_number() const {
    return !left_out && !spec.list &&
           (spec.kind == CellKind::Number || spec.kind == CellKind::Int ||
            spec.kind == CellKind::Percent);
  }
  bool is_text() const {
    return !left_out && !spec.list &&
           (spec.kind == CellKind::Text || spec.kind == CellKind::Choice);
  }
};

struct Draft {
  std::string table;
  std::string path;  // as the rule file spells it
  FileOptions options;
  // What was found, whether or not `options` has to say it.
  std::optional<FileOptions::Rows> header;
  char decimal_mark = '.';

  std::vector<DraftColumn> columns;
  size_t rows = 0;
  // Guesses that the designer should know of.
  std::vector<std::string> notes;
};

}  // namespace tare::init
