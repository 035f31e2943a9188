// Tries types from the most telling to plain text; the table reader judges each cell.
#include "runtime/analysis/init/cell_types.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "runtime/analysis/init/names.h"
#include "runtime/tables/cells/column_reader.h"
#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/cells/list_text.h"
#include "support/text/strings.h"

namespace tare::init {
namespace {

using io::Cell;
using io::CellType;
using Cells = std::vector<Cell>;

constexpr size_t kMostChoices = 8;
constexpr size_t kRowsPerChoice = 4;
constexpr size_t kChoicesBytes = 70;

bool reads(const ColumnSpec& spec, const Cells& cells, char mark) {
  io::ColumnReader reader(spec, {}, {mark});
  return std::ranges::all_of(cells,
                             [&](const Cell& cell) { return reader.read(cell) == io::Flaw::None; });
}

bool holds(const Cell& cell, std::string_view letters) {
  return cell.text.find_first_of(letters) != std::string_view::npos;
}

// `007`, `1E5` and twenty digits would each come back changed from being a number.
bool is_code(const Cell& cell) {
  std::string_view rest = cell.text;
  const std::string_view digits = io::take_digits(rest);
  if (digits.empty()) return false;
  const auto whole = io::parse_number(digits, '.');
  if (rest.empty() && whole && whole->beyond_whole) return true;
  if (cell.type != CellType::Text) return false;
  if (rest.empty()) return digits.size() > 1 && digits.front() == '0';
  return (io::take(rest, "E") || io::take(rest, "e")) && !io::take_digits(rest).empty() &&
         rest.empty();
}

bool is_percentage(const Cell& cell) {
  return cell.type == CellType::Percentage || cell.text.ends_with('%');
}

// Prose has commas too, but its parts are several words long.
bool looks_like_lists(const Cells& cells) {
  const auto in_brackets = [](const Cell& cell) { return io::is_unreal_array(cell.text); };
  // With one item in each, they may be remarks or amounts below zero.
  const auto only_a_list = [](const Cell& cell) { return cell.text == "()" || holds(cell, ","); };
  if (std::ranges::all_of(cells, in_brackets)) return std::ranges::any_of(cells, only_a_list);
  const bool all_open =
      std::ranges::all_of(cells, [](const Cell& cell) { return cell.text.starts_with('('); });
  size_t lists = 0;
  for (const Cell& cell : cells) {
    // `("Hello")` may be one remark among others.
    if (io::parse_text_array(cell.text) && (cell.text.starts_with('[') || all_open)) return true;
    if (holds(cell, "{[\"")) return false;
    const auto items = io::split_list(cell.text, io::kListSeparators);
    if (std::ranges::any_of(
            items, [](std::string_view item) { return std::ranges::count(item, ' ') > 1; })) {
      return false;
    }
    lists += items.size() > 1 && !is_numeric(cell);
  }
  return lists * 4 >= cells.size();
}

std::vector<std::string> few_values(const Cells& cells) {
  std::vector<std::string> values;
  std::set<std::string> folded;
  size_t bytes = 0;
  for (const Cell& cell : cells) {
    if (std::ranges::count(values, cell.text) > 0) continue;
    values.emplace_back(cell.text);
    bytes += cell.text.size();
    if (values.size() > kMostChoices || bytes > kChoicesBytes || is_numeric(cell) ||
        io::is_digit(cell.text.front()) || holds(cell, "\n\r\t") ||
        !folded.insert(io::fold_case(cell.text)).second) {
      return {};
    }
  }
  if (values.size() < 2 || values.size() * kRowsPerChoice > cells.size()) return {};
  return values;
}

// The types that the cells' looks speak for, best first.
std::vector<ColumnSpec> candidates(const Cells& cells, bool is_id) {
  const auto count = [&](auto test) {
    return static_cast<size_t>(std::ranges::count_if(cells, test));
  };
  const auto all_end_in = [&](std::string_view end) {
    return count([&](const Cell& cell) { return cell.text.ends_with(end); }) == cells.size();
  };
  if (count(is_code) > 0) return {};
  std::vector<ColumnSpec> types;
  const size_t percentages = count(is_percentage);
  const size_t zeros = count([](const Cell& cell) { return cell.text == "0"; });
  if (percentages > 0 && percentages + zeros == cells.size())
    types.push_back({.kind = CellKind::Percent});
  // A column of `2/1` is pairs, where a few `1/8` among other numbers are fractions.
  if (count([](const Cell& cell) { return holds(cell, "/"); }) * 2 <= cells.size()) {
    if (is_id) types.push_back({.kind = CellKind::Int});
    types.push_back({.kind = CellKind::Number});
  }
  for (const char* measure : {"ms", "s"}) {
    if (all_end_in(measure)) types.push_back({.kind = CellKind::Number, .measure = measure});
  }
  types.push_back({.kind = CellKind::Bool});
  if (count([](const Cell& cell) { return holds(cell, "dD") && io::is_digit(cell.text.front()); }) >
      0) {
    types.push_back({.kind = CellKind::Dice});
  }
  if (looks_like_lists(cells)) {
    if (count([](const Cell& cell) { return holds(cell, "0123456789"); }) > 0) {
      types.push_back({.kind = CellKind::Number, .list = true});
    }
    types.push_back({.kind = CellKind::Text, .list = true});
  }
  if (auto values = few_values(cells); !values.empty()) {
    types.push_back({.kind = CellKind::Choice, .choices = std::move(values)});
  }
  return types;
}

std::optional<std::string> why_unreadable(const Cells& cells) {
  if (cells.empty()) return "it has no values";
  for (const Cell& cell : cells) {
    const std::string text = io::excerpt(cell.text);
    if (cell.type == CellType::Date) return fmt::format("it has dates, such as `{}`", text);
    if (cell.type == CellType::Error) return fmt::format("a cell shows `{}`", text);
  }
  return {};
}

std::string why_text(const Cells& cells, char mark) {
  if (static_cast<size_t>(std::ranges::count_if(cells, is_numeric)) * 2 < cells.size()) return {};
  for (const Cell& cell : cells) {
    if (cell.type == CellType::Text && !io::parse_number(cell.text, mark)) {
      return fmt::format("text, because `{}` is not a number", io::excerpt(cell.text));
    }
  }
  const auto code = std::ranges::find_if(cells, is_code);
  if (code == cells.end()) return {};
  return fmt::format("text, so that `{}` stays as it is", io::excerpt(code->text));
}

void choose_type(DraftColumn& column, const Draft& draft) {
  const Cells values = values_of(column, draft);
  ColumnSpec& spec = column.spec;
  if (!column.footer_labels.empty() || draft.rows == 0) return;
  if (const auto reason = why_unreadable(values)) {
    column.left_out = true;
    column.remark = *reason;
    return;
  }
  spec.optional = values.size() < column.cells.size();
  for (const ColumnSpec& type : candidates(values, names_an_id(spec.name))) {
    if (!reads(type, values, draft.decimal_mark)) continue;
    spec.kind = type.kind;
    spec.list = type.list;
    spec.measure = type.measure;
    spec.choices = type.choices;
    spec.optional = spec.optional && !type.list;
    return;
  }
  column.remark = why_text(values, draft.decimal_mark);
}

// The placeholders in the column, if all its other cells are numbers.
std::optional<std::set<std::string>> gaps_among_numbers(const DraftColumn& column) {
  std::set<std::string> gaps;
  bool has_numbers = false;
  for (const Cell& cell : column.cells) {
    if (is_numeric(cell)) {
      has_numbers = true;
    } else if (io::is_placeholder(cell.text)) {
      gaps.emplace(cell.text);
    } else if (!cell.blank()) {
      return {};
    }
  }
  return has_numbers ? std::optional(gaps) : std::nullopt;
}

// Where no cell settles it, a comma is taken as the mark that it is in `1,250`.
char likely_mark(const std::vector<const DraftColumn*>& columns) {
  const ColumnSpec number{.kind = CellKind::Number};
  io::ColumnReader reader(number, {}, {'.', io::DecimalMark::Guessed});
  bool has_points = false;
  for (const DraftColumn* column : columns) {
    for (const Cell& cell : column->cells) {
      reader.read(cell);
      has_points = has_points || holds(cell, ".");
    }
  }
  const io::DecimalEvidence& evidence = reader.evidence;
  if (evidence.agree + evidence.disagree == 0)
    return evidence.unsure > 0 && !has_points ? ',' : '.';
  return evidence.disagree > evidence.agree ? ',' : '.';
}

}  // namespace

Cells values_of(const DraftColumn& column, const Draft& draft) {
  Cells values = column.cells;
  std::erase_if(values, [&](const Cell& cell) {
    return cell.blank() || std::ranges::count(draft.options.missing, cell.text) > 0;
  });
  return values;
}

bool reads_as(CellKind kind, const DraftColumn& column, const Draft& draft) {
  return reads({.kind = kind}, column.cells, draft.decimal_mark);
}

void choose_types(Draft& draft) {
  std::set<std::string> missing;
  std::vector<const DraftColumn*> numeric;
  for (const DraftColumn& column : draft.columns) {
    if (auto gaps = gaps_among_numbers(column)) {
      missing.merge(*gaps);
      numeric.push_back(&column);
    }
  }
  draft.options.missing.assign(missing.begin(), missing.end());
  draft.decimal_mark = likely_mark(numeric);
  for (DraftColumn& column : draft.columns) choose_type(column, draft);
}

}  // namespace tare::init
