// Finds the sheet of a workbook that a table is on.
#include "runtime/tables/workbook/read_workbook.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/layout/header.h"
#include "runtime/tables/layout/read_sheet.h"
#include "runtime/tables/workbook/named_range.h"
#include "runtime/tables/workbook/workbook.h"
#include "support/platform/wildcard.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

constexpr size_t kMostListed = 40;

std::vector<std::string> sheet_names(const Workbook& book) {
  std::vector<std::string> names;
  names.reserve(book.sheets.size());
  for (const SheetEntry& entry : book.sheets) names.push_back(printable(entry.name));
  return names;
}

// Nobody can see the spaces at the ends of a sheet's name, but an exact match wins.
SheetEntry& sheet_named(Workbook& book, const std::string& name, Span declared) {
  const auto exact = std::ranges::find(book.sheets, name, &SheetEntry::name);
  if (exact != book.sheets.end()) return *exact;
  const auto alike = [loose = fold_case(trim(name))](const SheetEntry& entry) {
    return fold_case(trim(entry.name)) == loose;
  };
  if (std::ranges::count_if(book.sheets, alike) == 1) {
    return *std::ranges::find_if(book.sheets, alike);
  }
  throw Error(error(fmt::format("{} has no sheet `{}`", book.package.title(), excerpt(name)))
                  .at(declared)
                  .suggest(name_help(name, sheet_names(book), "its sheets")));
}

// Its cells still point into the original, which it keeps alive.
Sheet copy_of(const std::shared_ptr<const Sheet>& original) {
  Sheet sheet;
  sheet.name = original->name;
  sheet.rows = original->rows;
  sheet.place = [original](auto row, auto column) { return original->place(row, column); };
  return sheet;
}

// How well a sheet suits the declared columns; greater is better.
struct Fit {
  bool has_header = false;
  bool complete = false;
  size_t matches = 0;

  auto operator<=>(const Fit&) const = default;
};

Fit fit_of(const Sheet& sheet, const TableSpec& spec) {
  const Header header = find_header(View(sheet, spec), spec);
  if (header.end_row == 0 && header.names.empty()) return {};
  return {true, spec.options.grid || has_required_columns(header, spec), header.matches};
}

Diagnostic ask_for_sheet(std::string_view problem, const std::vector<std::string>& names,
                         const TableSpec& spec) {
  return error(fmt::format("{}: {}", problem, list_names(names, "and", kMostListed)))
      .at(spec.declared)
      .suggest(
          fmt::format("name one after the file's name, as in `(sheet: \"{}\")`", names.front()));
}

struct ChosenSheet {
  const SheetEntry* entry = nullptr;
  std::shared_ptr<const Sheet> cells;
};

ChosenSheet find_sheet(Workbook& book, const TableSpec& spec) {
  ChosenSheet best;
  Fit best_fit;
  bool best_is_hidden = false;
  std::vector<std::string> equals;
  std::vector<std::string> readable;
  size_t visible_readable = 0;
  for (SheetEntry& entry : book.sheets) {
    std::shared_ptr<const Sheet> sheet = book.sheet(entry);
    const Fit fit = fit_of(*sheet, spec);
    if (equals.empty() || fit > best_fit) {
      best = {&entry, std::move(sheet)};
      best_fit = fit;
      best_is_hidden = entry.hidden;
      equals.clear();
    }
    if (fit == best_fit) equals.push_back(printable(entry.name));
    if (fit.complete && fit.matches > 0) {
      readable.push_back(printable(entry.name));
      if (!entry.hidden) ++visible_readable;
    }
  }
  // Columns that have a `default:` can only settle it for the one sheet that people see.
  if (readable.size() > 1 && (visible_readable != 1 || best_is_hidden))
    equals = std::move(readable);
  // A sheet that has only some of the columns is read, so that the others are reported.
  if (equals.size() == 1 || !best_fit.has_header) return best;
  if (!best_fit.complete && best_fit.matches > 0) return best;
  const std::string problem = fmt::format(
      "{} {} the columns of `{}`", book.package.title(),
      best_fit.complete ? "has several sheets with" : "has only sheets without", spec.name);
  throw Error(ask_for_sheet(problem, equals, spec));
}

// A sheet's own name cannot have these in it.
bool is_sheet_pattern(const std::string& name) {
  return name.find_first_of("*?") != std::string::npos;
}

// Sheets with none of the columns, such as one of notes, are no part of the table.
std::vector<ChosenSheet> matching_sheets(Workbook& book, const TableSpec& spec) {
  std::vector<ChosenSheet> sheets;
  for (SheetEntry& entry : book.sheets) {
    if (!name_matches(fold_case(*spec.options.sheet), fold_case(trim(entry.name)))) continue;
    std::shared_ptr<const Sheet> sheet = book.sheet(entry);
    const Fit fit = fit_of(*sheet, spec);
    if (fit.matches > 0 || fit.complete) sheets.push_back({&entry, std::move(sheet)});
  }
  if (!sheets.empty()) return sheets;
  throw Error(error(fmt::format("no sheet of {} matches `{}` and has the columns of `{}`",
                                book.package.title(), excerpt(*spec.options.sheet), spec.name))
                  .at(spec.declared)
                  .suggest("its sheets are " + list_names(sheet_names(book), "and", kMostListed)));
}

// A named range is often only the rows, with their header just above it.
ChosenSheet sheet_of_range(Workbook& book, TableSpec& spec) {
  const std::optional<std::string>& given = spec.options.sheet;
  auto [entry, range] =
      named_range(book, *spec.options.table,
                  given ? &sheet_named(book, *given, spec.declared) : nullptr, spec.declared);
  ChosenSheet chosen{entry, book.sheet(*entry)};
  spec.options.cells = range_text(range);
  if (spec.is_one_value) spec.options.transpose = range.right - range.left > 1;
  size_t& start = spec.options.transpose ? range.left : range.top;
  if (is_headerless(spec.options) || start == 0) return chosen;
  TableSpec with_header = spec;
  --start;
  with_header.options.cells = range_text(range);
  if (fit_of(*chosen.cells, with_header) > fit_of(*chosen.cells, spec))
    spec = std::move(with_header);
  return chosen;
}

std::vector<ChosenSheet> choose_sheets(Workbook& book, TableSpec& spec) {
  const std::optional<std::string>& name = spec.options.sheet;
  if (spec.options.table && spec.options.cells) {
    throw Error(error("`table:` and `cells:` both say where the table is")
                    .at(spec.declared)
                    .suggest("take one of them out"));
  }
  if (spec.options.table) return {sheet_of_range(book, spec)};
  if (!name) return {find_sheet(book, spec)};
  if (is_sheet_pattern(*name)) return matching_sheets(book, spec);
  SheetEntry& entry = sheet_named(book, *name, spec.declared);
  return {{&entry, book.sheet(entry)}};
}

}  // namespace

size_t sheet_number(Workbook& book, const std::string& name) {
  return &sheet_named(book, name, {}) - book.sheets.data();
}

std::unique_ptr<TableBuilder> read_workbook(const FileToRead& from) {
  TableSpec spec = from.spec;
  const FileBytes file(from.file, spec.declared);
  const auto book = from.open_files.get<Workbook>(
      file, "", [&] { return std::make_shared<Workbook>(file, spec.declared); });
  const std::scoped_lock lock(book->mutex);
  book->start_table(spec.declared);
  const auto loan = book->package.borrow(from.workers);
  std::vector<std::unique_ptr<TableBuilder>> parts;
  for (const auto& [entry, cells] : choose_sheets(*book, spec)) {
    const SheetSource origin{source_name(from.file.path),
                             static_cast<size_t>(entry - book->sheets.data()),
                             cells->formulas.empty() ? nullptr : book};
    parts.push_back(read_sheet(*cells, from, spec, origin));
  }
  return TableBuilder::join(from.spec, std::move(parts), kOriginsInSheet);
}

std::vector<FoundTable> sample_workbook(const DataFile& source, const FileOptions& options,
                                        size_t most_rows) {
  Workbook book(FileBytes(source, {}), {});
  const std::vector<SheetEntry> entries =
      options.sheet ? std::vector{sheet_named(book, *options.sheet, {})} : book.sheets;
  std::vector<FoundTable> tables;
  for (const SheetEntry& entry : entries) {
    Sheet sheet = entry.kept ? copy_of(entry.kept) : read_worksheet(book, entry);
    if (sheet.rows.empty() && !options.sheet) continue;
    sheet.rows.resize(std::min(sheet.rows.size(), most_rows));
    sheet.rows.shrink_to_fit();
    tables.push_back({.hidden = entry.hidden, .cells = std::move(sheet)});
    if (book.sheets.size() > 1) tables.back().options.sheet = entry.name;
  }
  return tables;
}

}  // namespace tare::io
