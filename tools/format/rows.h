// Aligns the rows that are written in one table.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "grammar/parser/node.h"

namespace tare::format {

class RowAligner {
 public:
  RowAligner() = default;
  explicit RowAligner(const parser::Node& table);

  // One of that table's rows, padded.
  std::string aligned(const parser::Token& token) const;

 private:
  struct Column {
    size_t width = 1;
    bool to_the_right = false;
  };

  std::vector<Column> columns_;
};

}  // namespace tare::format
