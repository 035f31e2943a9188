// The rows of one plot, read where the kernel left them.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compiler/model/plot.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/inquiry/inquiry.h"

namespace tare::plot {

// One row's record. Its first word is the row.
using Entry = const Word*;

// Where a quantity is in a record.
struct Slot {
  const Plot::Quantity* quantity = nullptr;
  size_t offset = 0;
  bool optional = false;
  bool numeric = false;
  Ratio size;
  bool logarithmic = false;

  Word word(Entry entry) const { return entry[offset]; }
  bool is_missing(Entry entry) const { return optional && entry[offset + 1] != 0; }
  // In the measure that is shown. A bool is 0 or 1.
  double number(Entry entry) const {
    if (!numeric) return word(entry) != 0 ? 1 : 0;
    return size.from_base(number_in(word(entry))) + 0.0;
  }
};

// Rows that have the same value of a quantity.
struct Groups {
  std::vector<std::string> labels;
  std::vector<size_t> of;  // for each entry; beyond the labels if its group is past the limit
  size_t count = 0;
};

class PlottedRows {
 public:
  // Applies `where`, `sort` and `top`. Throws `Error` for a fault.
  PlottedRows(Inquiry& inquiry, const Plot& plot);

  // At most `most` get a label. With `in_row_order` they come as the rows do; otherwise only text
  // does, and the rest go by value.
  Groups groups(const Slot& slot, size_t most, bool in_row_order) const;
  // What a formula over the table's `self` gives for each, as it is shown.
  std::vector<std::string> texts(const ExprPtr& formula, std::span<const Entry> of,
                                 bool with_measure = false) const;

  std::vector<Entry> entries;
  Slot x;
  std::vector<Slot> ys;
  std::vector<Slot> band;
  // These have no quantity if there is none.
  Slot color;
  Slot panel;

 private:
  Inquiry& inquiry_;
  const Plot& plot_;
};

}  // namespace tare::plot
