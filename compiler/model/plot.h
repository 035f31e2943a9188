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
    ExprPtr shown;  // the same, with a row as its key
  };

  PlotKind kind = PlotKind::Scatter;
  Span span;
  size_t shows_before = 0;
  // The title and the table, with `where`, `sort` and `top`. It has no columns.
  Show rows;
  Quantity x;
  std::vector<Quantity> ys;    // none for a histogram
  std::vector<Quantity> band;  // none, or its low and high edges
  std::optional<Quantity> color;
  std::optional<Quantity> panel;
  bool log_x = false;
  bool log_y = false;
  Type y_type = Type::number();  // how the axis that the `y`s share is shown
  // A record for each row that `where` keeps: the row, what `sort` goes by, `x`, each `y`, the
  // `band`, `color` and `panel`. It and the rest are made once, so that drawing again plans
  // nothing.
  ExprPtr records;
  ExprPtr key;
  ExprPtr name;  // may be null
  // If set, the plot is of no table, but of how likely each value of `x` is. This is dice, or a
  // `Weighed` list.
  ExprPtr distribution;
};

namespace build {

Plot::Quantity quantity(const Model& model, std::string label, ExprPtr value);
Plot::Quantity column_quantity(const Model& model, int table, int index);
// Fills in `records`, `key` and `name`.
void add_questions(const Model& model, Plot& plot);

}  // namespace build

}  // namespace tare
