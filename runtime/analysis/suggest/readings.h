// The ways in which a formula can read a row's columns, and the roster that they make.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/analysis/suggest/search/roster.h"
#include "runtime/session/evaluation.h"

namespace tare::suggest {

struct Reading {
  enum class Way : uint8_t { Plain, Present, Mean, Sum, Count, AsText };

  std::string path;  // "hp", or "weapon.damage" through a reference
  Way way = Way::Plain;
  // What stands for a blank cell: a number in base measures, `false` or an empty list.
  Value blank;
  Measure measure;
  bool is_list = false;

  // "weapon_damage", for a param's name to start with.
  std::string stem() const;
  // `row` is the variable, or empty for a formula that is only to be read, which has no measures.
  std::string spelled(const std::string& row) const;
  // Of a grouping: the text that one item of its list is looked up by.
  std::string item_key(const std::string& item) const;
};

struct LeftOut {
  std::string column;
  std::string reason;
};

struct Readings {
  ColumnId target;
  Roster roster;
  // Numbered as the roster's stats and groupings are.
  std::vector<Reading> stats;
  std::vector<Reading> groupings;
  std::vector<std::vector<std::string>> levels;

  std::vector<bool> is_blank;  // by row
  // Rows whose cost is 0 or infinite, and is left out for that.
  int64_t free_rows = 0;
  int64_t endless_rows = 0;
  std::vector<LeftOut> left_out;

  Measure measure_of(const Quantity& quantity) const;
};

// From the columns that are `wanted`, or else all. Throws `Error` if the target cannot be priced.
Readings read_roster(Evaluation& evaluation, ColumnId target, std::span<const std::string> wanted);

// "400 hp", as an operand of `*` or `/`.
std::string amount_text(double number, const Measure& measure);

}  // namespace tare::suggest
