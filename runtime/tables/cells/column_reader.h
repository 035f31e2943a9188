// Reads cells as one declared column's type.
#pragma once

#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/tables/cells/cell.h"
#include "runtime/tables/cells/column_items.h"
#include "runtime/tables/cells/decimal_mark.h"
#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/cells/number_rule.h"
#include "runtime/tables/cells/number_text.h"

namespace tare::io {

class ColumnReader {
 public:
  // `blank_texts` are the cells that mean blank.
  ColumnReader(const ColumnSpec& spec, std::span<const std::string> blank_texts,
               DecimalMark decimal);

  // Adds one row, which holds zero or "" if the cell has a flaw.
  Flaw read(const Cell& cell);
  // Adds one row of a list, whose items the format keeps apart. A blank one is missing, if items
  // may be.
  Flaw read_cells(std::span<const Cell> cells);
  // The cell that was just refused, or the item of it that was.
  std::string_view culprit() const { return culprit_; }
  void clear();

  const ColumnSpec& spec() const { return spec_; }
  const NumberRule& rule() const { return rule_; }
  char decimal_mark() const { return decimal_.mark; }
  bool asks_about_mark() const { return decimal_.standing == DecimalMark::Unknown; }
  bool has_blank_texts() const { return !blank_texts_.empty(); }
  bool means_blank(std::string_view text) const;

  // A format may add the rows that it can read faster straight to these.
  ColumnItems items;
  DecimalEvidence evidence;

 private:
  // The fields of the column's kind.
  struct Item {
    double number = 0;
    double dice_count = 0;
    double dice_sides = 0;
    bool flag = false;
    int64_t choice = 0;
    std::string_view text;
    bool missing = false;
  };

  bool is_blank(const Cell& cell) const;
  bool is_missing_item(const Cell& cell) const;
  Flaw read_any(const Cell& cell);
  Flaw read_blank(bool& missing);
  Flaw read_filled(const Cell& cell);
  Flaw read_list(std::string_view text);
  Flaw read_split_at_commas(std::string_view text);
  Flaw read_items(const std::vector<std::string_view>& parts);
  Flaw read_item(const Cell& cell);
  Flaw add_default(const Value& value);
  void add(const Item& item);

  Flaw parse(const Cell& cell, Item& item);
  Flaw parse_amount(const Cell& cell, double& number);
  Flaw parse_roll(const Cell& cell, Item& item);
  Flaw parse_choice(std::string_view text, int64_t& choice) const;
  Flaw parse_spelling(std::string_view text, SpelledNumber& number);
  Flaw take_measure(std::string_view& text) const;

  const ColumnSpec& spec_;
  std::span<const std::string> blank_texts_;
  std::vector<double> blank_numbers_;  // those of them that are numbers
  DecimalMark decimal_;
  NumberRule rule_;
  // A cell of a few digits is that number, whatever they are.
  bool keeps_counts_;
  std::unordered_map<std::string_view, int64_t> choices_;
  // A folded text that several choices share has no position.
  std::unordered_map<std::string, std::optional<int64_t>> folded_choices_;
  std::vector<std::string> quoted_items_;
  std::vector<std::string_view> parts_;
  std::string_view culprit_;
};

}  // namespace tare::io
