// What a snapshot keeps of one table.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runtime/analysis/columns/cells.h"

namespace tare::diff {

struct HeldRows {
  columnar::Columns columns;

  // Where only the rows that may differ from one other snapshot's are held.
  struct Excerpt {
    std::vector<size_t> rows;
    // Over all rows, of each column that has a `better:` and may differ.
    std::map<std::string, std::optional<double>> means;
  };
  std::optional<Excerpt> excerpt;
};

}  // namespace tare::diff
