// A checked `plot`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/model/model.h"

namespace tare {

enum class PlotKind : uint8_t { Scatter, Line, Bar, Heatmap, Histogram };

struct Plot {
  // A formula over the table's `self`, with what it is called.
  struct Quantity {
    std::string label;
    ExprPtr value;
  };

  PlotKind kind = PlotKind::Scatter;
  Span span;
  size_t shows_before = 0;
  // The title and the table, with `where`, `sort` and `top`. It has no columns.
  Show rows;
  Quantity x;
  std::vector<Quantity> ys;  // none for a histogram
  std::optional<Quantity> color;
  // A record for each row that `where` keeps: the row, `x`, each `y`, `color`, then what `sort`
  // goes by. Made once, so that drawing again plans nothing.
  ExprPtr records;
};

}  // namespace tare
