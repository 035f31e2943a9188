// Writes a cell's formula in Tare, with the names that a rule file has for the cells that it reads.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/formulas/translate/phrase.h"

namespace tare::formulas {

// What translations ask of the rule file around them.
struct Needs {
  // The columns, params and `let`s that they read.
  std::set<const MappedName*> names;
  // The tables that need their `line_column`.
  std::set<const MappedTable*> lines;
  // The declaration of each function that they call, by its name.
  std::map<std::string, std::string> functions;
};

// Its parts are in `translator.cpp`, `references.cpp` and `ranges.cpp`. Everything may throw
// `Untranslatable`.
class Translator {
 public:
  // One column of a table's records, as far as a range covers it.
  struct Strip {
    const MappedTable* table = nullptr;
    size_t field = 0;
    size_t first_line = 0;
    size_t last_line = 0;
    // Whether that end moves with the formula's own row.
    bool first_moves = false;
    bool last_moves = false;
    // How many words the range has outside the records, such as a header.
    size_t labels = 0;

    bool lines_up_with(const Strip& other) const {
      return table == other.table && first_line == other.first_line && last_line == other.last_line;
    }
  };

  // A rectangle of cells, or of the items of an array that is written out.
  struct Range {
    Area area;
    Reference reference;
    const Node* array = nullptr;

    Range part(size_t top, size_t left, size_t height, size_t width) const;
  };

  struct Item {
    Phrase value;
    Phrase condition = bool_phrase(true);
  };

  // What a range gives, item by item: a table's with `clause`, such as `for r in units`, or else
  // one for each cell.
  struct Series {
    std::vector<Item> items;
    std::string clause;
    size_t labels = 0;
  };

  Translator(Book& book, const Mapping& mapping) : book_(book), mapping_(mapping) {}

  // As a column's formula if the cell is in a table, and otherwise as a `let`'s. With `any_case`,
  // keys are looked up whatever their capitals, which is exact but reads less well.
  Phrase translate(CellId cell, Needs& needs, bool any_case = false);

  Phrase value(const Node& node);
  // A cell, or within a series the cell that it has got to.
  Phrase value(const Range& cells);
  Phrase number(const Node& node) { return as_number(value(node)); }
  Phrase flag(const Node& node) { return as_bool(value(node)); }
  Phrase text(const Node& node);
  // For what an error in it does not stop.
  Phrase caught(const Node& node);

  // Nothing unless it names cells or is an array.
  std::optional<Range> range(const Node& node) const;
  Range required_range(const Node& node) const;
  // The first range that is not an aggregate's or a lookup's, which makes the formula one of
  // arrays.
  std::optional<Range> range_within(const Node& node) const;
  std::optional<Strip> strip(const Range& cells);
  // Counts from 0, row by row.
  Phrase item_of(const Range& cells, size_t index);
  // Throws if the range is too long to be written cell by cell.
  size_t listed_size(const Range& cells);
  // While `item` runs, each range stands for one of its cells.
  Series series(const Range& cells, const std::function<Item()>& item);
  // Whether the record `row` is within the strip.
  Phrase covers(const Strip& cells, const std::string& row);
  Phrase field_of(const Phrase& row, const MappedTable& table, size_t field);
  // A name for the variable of a `for`, which hides none that is in use.
  std::string row_variable() const;
  // The number of the sheet's row or column that the formula is in, with an offset.
  Phrase own_line(bool is_row, int64_t offset);
  // Has the rule file declare a function, and gives its name.
  std::string declare(const std::string& name, const std::string& input, const std::string& body);

  Book& book() { return book_; }
  CellId cell() const { return cell_; }
  bool minds_no_case() const { return any_case_ || catching_ > 0; }

 private:
  // Where a series has got to: a variable for a strip's records, or else a cell.
  struct Walk {
    Range range;
    std::optional<Strip> strip;
    std::string variable;
    size_t index = 0;
  };

  Phrase operation(const Node& node);

  Phrase cell_value(CellId target, bool moves);
  std::optional<Phrase> linked_value(CellId target);
  Phrase named(const MappedName& name, const std::string& prefix);
  Phrase line_in(const MappedTable& table, const std::string& row);
  bool moves(const Reference& reference, bool last) const;
  std::optional<size_t> labels_around(const MappedTable& table, const Area& area);

  Book& book_;
  const Mapping& mapping_;
  // Whether every record of one table has one of another so many lines on.
  std::map<std::tuple<const MappedTable*, const MappedTable*, int64_t>, bool> complete_links_;
  std::map<Area, std::optional<size_t>> labels_;

  // Of the formula at hand.
  CellId cell_;
  const MappedTable* home_ = nullptr;
  // The record before or after it has a copy of it.
  bool is_repeated_ = false;
  bool any_case_ = false;
  Needs* needs_ = nullptr;
  int catching_ = 0;
  std::vector<Walk> walks_;
  size_t steps_ = 0;
};

}  // namespace tare::formulas
