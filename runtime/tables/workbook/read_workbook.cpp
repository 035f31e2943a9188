// Finds the sheet of a workbook that a table is on.
#include "runtime/tables/workbook/read_workbook.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/layout/header.h"
#include "runtime/tables/layout/read_sheet.h"
#include "runtime/tables/workbook/workbook.h"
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

std::shared_ptr<const Sheet> find_sheet(Workbook& book, const TableSpec& spec) {
  std::shared_ptr<const Sheet> best;
  Fit best_fit;
  bool best_is_hidden = false;
  std::vector<std::string> equals;
  std::vector<std::string> readable;
  size_t visible_readable = 0;
  for (SheetEntry& entry : book.sheets) {
    std::shared_ptr<const Sheet> sheet = book.sheet(entry);
    const Fit fit = fit_of(*sheet, spec);
    if (equals.empty() || fit > best_fit) {
      best = std::move(sheet);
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

}  // namespace

std::unique_ptr<TableBuilder> read_workbook(const FileToRead& from) {
  const TableSpec& spec = from.spec;
  const FileBytes file(from.file, spec.declared);
  const auto book = from.open_files.get<Workbook>(
      file, "", [&] { return std::make_shared<Workbook>(file, spec.declared); });
  book->start_table(spec.declared);
  const std::optional<std::string>& name = spec.options.sheet;
  const std::shared_ptr<const Sheet> sheet =
      name ? book->sheet(sheet_named(*book, *name, spec.declared)) : find_sheet(*book, spec);
  return read_sheet(*sheet, from);
}

std::vector<FoundTable> sample_workbook(const std::string& path, const FileOptions& options,
                                        size_t most_rows) {
  Workbook book(FileBytes(path, {}), {});
  const std::vector<SheetEntry> entries =
      options.sheet ? std::vector{sheet_named(book, *options.sheet, {})} : book.sheets;
  std::vector<FoundTable> tables;
  for (const SheetEntry& entry : entries) {
    Sheet sheet = read_worksheet(book, entry);
    if (sheet.rows.empty() && !options.sheet) continue;
    sheet.rows.resize(std::min(sheet.rows.size(), most_rows));
    sheet.rows.shrink_to_fit();
    tables.push_back({.hidden = entry.hidden, .cells = std::move(sheet)});
    if (book.sheets.size() > 1) tables.back().options.sheet = entry.name;
  }
  return tables;
}

}  // namespace tare::io
