// Resolves the sheets, names and table parts in formulas.
#include "runtime/formulas/book.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/tables/cells/number_text.h"
#include "support/text/strings.h"

namespace tare::formulas {
namespace {

// Names may be defined by names, which could otherwise go round or double without end.
constexpr int kDeepestNames = 8;
constexpr size_t kMostResolvedNodes = 20'000;
constexpr double kSavedTolerance = 1e-9;

// A distance that leaves the sheet comes in at its other side, as it does in Excel.
size_t line_of(Coordinate coordinate, size_t own, size_t lines) {
  const auto count = static_cast<int64_t>(lines);
  const int64_t line = coordinate.value + (coordinate.fixed ? 0 : static_cast<int64_t>(own));
  return static_cast<size_t>((line % count + count) % count);
}

Coordinate fixed_at(size_t line) { return {static_cast<int64_t>(line)}; }

Node unreadable(std::string why) { return {NodeKind::Unreadable, std::move(why)}; }

void append_shape(const Node& node, std::string& shape) {
  const auto append = [&](const auto& value) {
    shape.append(reinterpret_cast<const char*>(&value), sizeof value);
  };
  append(node.kind);
  append(node.operands.size());
  if (node.kind == NodeKind::Reference) {
    const Reference& cells = node.reference;
    append(cells.sheet);
    for (const Coordinate& side : {cells.top, cells.left, cells.bottom, cells.right})
      append(side.value * 2 + (side.fixed ? 1 : 0));
    return;
  }
  append(node.number);
  shape.append(node.text).push_back('\0');
  for (const Node& operand : node.operands) append_shape(operand, shape);
}

bool is_close(double a, double b) {
  return std::fabs(a - b) <= kSavedTolerance * std::max(std::fabs(b), 1e-3);
}

}  // namespace

bool Area::contains(CellId cell) const {
  const auto [row, column] = cell.address;
  return cell.sheet == sheet && row >= first.row && row <= last.row && column >= first.column &&
         column <= last.column;
}

Area area_of(const Reference& reference, io::Address cell) {
  const auto [top, bottom] = std::minmax({line_of(reference.top, cell.row, io::kSheetRows),
                                          line_of(reference.bottom, cell.row, io::kSheetRows)});
  const auto [left, right] =
      std::minmax({line_of(reference.left, cell.column, io::kSheetColumns),
                   line_of(reference.right, cell.column, io::kSheetColumns)});
  return {reference.sheet, {top, left}, {bottom, right}};
}

Book::Book(std::shared_ptr<io::Workbook> file)
    : file_(std::move(file)), sheets_(file_->sheets.size()), widths_(sheets_.size()) {
  file_->start_table({});
  for (size_t index = 0; index < sheets_.size(); ++index)
    sheet_numbers_.emplace(io::fold_case(sheet_name(index)), index);
  for (const io::DefinedName& name : file_->names) names_.emplace(io::fold_case(name.name), &name);
}

const io::Sheet& Book::sheet(size_t index) {
  if (sheets_[index]) return *sheets_[index];
  sheets_[index] = file_->sheet(file_->sheets[index]);
  for (const auto& row : sheets_[index]->rows)
    widths_[index] = std::max(widths_[index], row.size());
  return *sheets_[index];
}

io::Cell Book::saved(CellId cell) {
  const auto& rows = sheet(cell.sheet).rows;
  const auto [row, column] = cell.address;
  if (row >= rows.size() || column >= rows[row].size()) return {};
  return rows[row][column].joins_above || rows[row][column].joins_left ? io::Cell{}
                                                                       : rows[row][column];
}

Area Book::used_part(Area area) {
  const size_t rows = sheet(area.sheet).rows.size();
  area.last.row = std::clamp(rows, area.first.row + 1, area.last.row + 1) - 1;
  area.last.column =
      std::clamp(widths_[area.sheet], area.first.column + 1, area.last.column + 1) - 1;
  return area;
}

const ResolvedFormula* Book::formula(CellId cell) {
  const io::WrittenFormula* written = sheet(cell.sheet).formula_at(cell.address);
  if (written == nullptr) return nullptr;
  if (const auto known = formulas_.find(written); known != formulas_.end()) return &known->second;
  std::optional<Node> parsed = parse_formula(written->text, written->origin);
  Node tree =
      parsed ? std::move(*parsed) : unreadable("it is written in a way that Tare cannot read");
  size_t budget = kMostResolvedNodes;
  resolve(tree, {cell.sheet, written->origin}, 0, budget);
  std::string shape;
  append_shape(tree, shape);
  const size_t number = shapes_.emplace(std::move(shape), shapes_.size()).first->second;
  return &(formulas_[written] = {std::move(tree), number, written});
}

std::optional<Area> Book::area_named(std::string_view text, CellId cell) {
  std::optional<Node> tree = parse_formula(text, cell.address);
  size_t budget = kMostResolvedNodes;
  if (tree) resolve(*tree, cell, 0, budget);
  if (!tree || tree->kind != NodeKind::Reference) return {};
  return area_of(tree->reference, cell.address);
}

std::optional<size_t> Book::sheet_called(const std::string& name) const {
  const auto found = sheet_numbers_.find(io::fold_case(name));
  return found == sheet_numbers_.end() ? std::nullopt : std::optional(found->second);
}

void Book::resolve(Node& node, CellId cell, int depth, size_t& budget) {
  budget -= budget > 0 ? 1 : 0;
  if (node.kind == NodeKind::Name) {
    node = definition_of(node, cell, depth, budget);
  } else if (node.kind == NodeKind::TablePart) {
    node = table_part(node, cell);
  } else if (node.kind != NodeKind::Reference) {
    for (Node& operand : node.operands) resolve(operand, cell, depth, budget);
  } else if (const auto sheet = node.text.empty() ? cell.sheet : sheet_called(node.text)) {
    node.reference.sheet = *sheet;
  } else if (node.text.find('[') != std::string::npos) {
    node = {NodeKind::Error, "another workbook"};
  } else {
    node =
        unreadable(fmt::format("`{}` is not one sheet of this workbook", io::excerpt(node.text)));
  }
}

// A sheet's own name hides the workbook's.
Node Book::definition_of(const Node& name, CellId cell, int depth, size_t& budget) {
  if (depth == kDeepestNames || budget == 0)
    return unreadable("its names are defined by too many others");
  const std::string& owner =
      name.operands.empty() ? sheet_name(cell.sheet) : name.operands.front().text;
  const io::DefinedName* found = nullptr;
  for (auto [one, end] = names_.equal_range(io::fold_case(name.text)); one != end; ++one) {
    if (one->second->sheet ? one->second->sheet == owner : found == nullptr) found = one->second;
  }
  if (found == nullptr) return table_part({NodeKind::TablePart, name.text}, cell);
  std::optional<Node> tree = parse_formula(found->formula, found->origin);
  if (!tree)
    return unreadable(fmt::format("Tare cannot read what `{}` stands for", io::excerpt(name.text)));
  resolve(*tree, cell, depth + 1, budget);
  return std::move(*tree);
}

Node Book::table_part(const Node& part, CellId cell) {
  const io::ExcelTable* table = nullptr;
  Reference cells;
  for (size_t index = 0; index < sheets_.size() && table == nullptr; ++index) {
    for (const auto& [name, one] : file_->tables_of(file_->sheets[index])) {
      const Area whole{
          index, {one.whole.top, one.whole.left}, {one.whole.bottom - 1, one.whole.right - 1}};
      if (part.text.empty() ? whole.contains(cell) : name == io::fold_case(part.text)) table = &one;
    }
    cells.sheet = index;
  }
  if (table == nullptr) return {NodeKind::Error, "#NAME?"};
  std::vector<size_t> rows;
  std::vector<size_t> columns;
  bool is_own_row = false;
  for (const Node& item : part.operands) {
    const std::string name = io::fold_case(item.text);
    if (item.number == 0) {
      const auto column = table->columns.find(name);
      if (column == table->columns.end())
        return unreadable(fmt::format("its table has no column `{}`", io::excerpt(item.text)));
      columns.push_back(column->second);
    }
    is_own_row = is_own_row || name == "#this row";
    if (name == "#all" || name == "#headers") rows.push_back(table->whole.top);
    if (name == "#all" || name == "#totals") rows.push_back(table->whole.bottom - 1);
    if (name == "#data") rows.insert(rows.end(), {table->data.top, table->data.bottom - 1});
  }
  if (rows.empty()) rows = {table->data.top, table->data.bottom - 1};
  if (columns.empty()) columns = {table->whole.left, table->whole.right - 1};
  cells.top = is_own_row ? Coordinate{0, false} : fixed_at(std::ranges::min(rows));
  cells.bottom = is_own_row ? cells.top : fixed_at(std::ranges::max(rows));
  cells.left = fixed_at(std::ranges::min(columns));
  cells.right = fixed_at(std::ranges::max(columns));
  cells.is_range = columns.size() > 1 || (!is_own_row && rows.size() > 1);
  return {.kind = NodeKind::Reference, .reference = cells};
}

std::string Book::name_of(CellId cell) const {
  return io::sheet_reference(sheet_name(cell.sheet)) + '!' + io::address_text(cell.address);
}

std::string Book::formula_text(CellId cell) {
  const io::WrittenFormula& written = *sheet(cell.sheet).formula_at(cell.address);
  return copied_formula(written.text, written.origin,
                        written.fills_several ? written.origin : cell.address);
}

bool agrees(const Value& value, const io::Cell& saved) {
  const bool is_flag = saved.text == "TRUE" || saved.text == "FALSE";
  if (value.is<Missing>()) return !saved.is_number() && !is_flag;
  if (value.is<bool>())
    return saved.is_number() ? saved.number == (value.as<bool>() ? 1 : 0)
                             : saved.text == (value.as<bool>() ? "TRUE" : "FALSE");
  if (value.is<double>()) {
    if (is_flag) return value.as<double>() == (saved.text == "TRUE" ? 1 : 0);
    const std::optional<double> number = saved.is_number() ? saved.number : io::number_in(saved);
    return number && is_close(value.as<double>(), *number);
  }
  if (!value.is<std::string>()) return false;
  const std::string_view text = io::trim(value.as<std::string>());
  if (!saved.is_number()) return text == saved.text;
  // A formula shows a blank cell as 0.
  const std::optional<double> number = text.empty() ? 0 : io::number_in({text});
  return number && is_close(*number, saved.number);
}

}  // namespace tare::formulas
