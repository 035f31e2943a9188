// A workbook as its formulas see it: cells, their saved results, and trees whose names are
// resolved.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/formulas/syntax.h"
#include "runtime/tables/workbook/workbook.h"
#include "support/values/value.h"

namespace tare::formulas {

struct CellId {
  size_t sheet = 0;
  io::Address address;

  auto operator<=>(const CellId&) const = default;
};

// Both corners are included.
struct Area {
  size_t sheet = 0;
  io::Address first;
  io::Address last;

  size_t height() const { return last.row - first.row + 1; }
  size_t width() const { return last.column - first.column + 1; }
  bool is_cell() const { return first == last; }
  bool contains(CellId cell) const;
  auto operator<=>(const Area&) const = default;
};

// What a reference names in a formula that stands at `cell`.
Area area_of(const Reference& reference, io::Address cell);

struct ResolvedFormula {
  // Defined names and parts of Excel tables have been replaced by what they stand for.
  Node tree;
  // Equal for formulas that are copies of each other.
  size_t shape = 0;
  const io::WrittenFormula* written = nullptr;
};

// Sheets are read, and formulas parsed, on first need. For one thread at a time, on a large stack.
class Book {
 public:
  explicit Book(std::shared_ptr<io::Workbook> file);

  io::Workbook& file() const { return *file_; }
  size_t sheet_count() const { return sheets_.size(); }
  const std::string& sheet_name(size_t sheet) const { return file_->sheets[sheet].name; }
  const io::Sheet& sheet(size_t index);

  // What is typed or saved there. Of merged cells only the first has it.
  io::Cell saved(CellId cell);
  bool holds_formula(CellId cell) { return sheet(cell.sheet).formula_at(cell.address) != nullptr; }
  // Null if the cell has none.
  const ResolvedFormula* formula(CellId cell);
  // The cells that a text such as `Main!B7` or a defined name stands for, as seen from `cell`.
  std::optional<Area> area_named(std::string_view text, CellId cell);
  // Without the rows and columns beyond the last that are in use, but never empty.
  Area used_part(Area area);

  // "Units!F2"
  std::string name_of(CellId cell) const;
  // "=C2/D2"
  std::string formula_text(CellId cell);

 private:
  void resolve(Node& node, CellId cell, int depth, size_t& budget);
  Node definition_of(const Node& name, CellId cell, int depth, size_t& budget);
  Node table_part(const Node& part, CellId cell);
  std::optional<size_t> sheet_called(const std::string& name) const;

  std::shared_ptr<io::Workbook> file_;
  std::vector<std::shared_ptr<const io::Sheet>> sheets_;
  std::vector<size_t> widths_;
  // Both by their names in folded case.
  std::map<std::string, size_t> sheet_numbers_;
  std::multimap<std::string, const io::DefinedName*> names_;
  std::unordered_map<const io::WrittenFormula*, ResolvedFormula> formulas_;
  std::unordered_map<std::string, size_t> shapes_;
};

// Whether a value of Tare's is what the workbook has saved, but for the last few digits. A missing
// value stands for a blank, or for a word such as `-` in place of a number.
bool agrees(const Value& value, const io::Cell& saved);

}  // namespace tare::formulas
