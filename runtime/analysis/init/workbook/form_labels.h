// What a form calls a cell: the words beside it, over it and after it.
#pragma once

#include <string>

#include "runtime/analysis/init/workbook/book_draft.h"
#include "runtime/analysis/init/workbook/usage.h"

namespace tare::init {

// All but `remarks` are parts of names, and any may be empty.
struct FormLabel {
  std::string own;
  // What tells it from others with that label: the title of its section, or of its column.
  std::string heading;
  // The label of the value that it stands under, if it has none of its own.
  std::string borrowed;
  // As they were typed: a label too long for a name, a unit, a note.
  std::string remarks;
};

class FormLabels {
 public:
  FormLabels(Book& book, const Usage& usage, const formulas::Mapping& mapping)
      : book_(book), usage_(usage), mapping_(mapping) {}

  // The cell's text, if it could be a label.
  std::string words_at(CellId cell) const;
  // Whether there are words just left of it, or just over it.
  bool is_labelled(CellId cell) const;
  FormLabel label_of(CellId cell) const;

 private:
  struct Step {
    int rows = 0;
    int columns = 0;
  };
  static constexpr Step kLeft{0, -1};
  static constexpr Step kRight{0, 1};
  static constexpr Step kUp{-1, 0};

  std::optional<CellId> next_to(CellId cell, Step step) const;
  bool holds_value(CellId cell) const;
  // The nearest words within `reach` cells, past at most `values` values.
  std::optional<CellId> nearest_words(CellId from, Step step, size_t reach, size_t values) const;
  bool labels_a_value(CellId words) const;
  std::string section_over(CellId label) const;
  std::string remarks_after(CellId cell) const;

  Book& book_;
  const Usage& usage_;
  const formulas::Mapping& mapping_;
};

}  // namespace tare::init
