// Looks among the sheets' tables, and then among the names that are one plain range.
#include "runtime/tables/workbook/named_range.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// From `Vars!$B$7` or `'Bob''s units'!$A$1:$C$9`.
std::optional<NamedRange> range_in(Workbook& book, std::string_view formula) {
  const size_t mark = formula.rfind('!');
  if (mark == std::string_view::npos) return {};
  std::string sheet(formula.substr(0, mark));
  if (sheet.size() > 1 && sheet.starts_with('\'')) sheet = sheet.substr(1, sheet.size() - 2);
  for (size_t at = 0; (at = sheet.find("''", at)) != std::string::npos; ++at) sheet.erase(at, 1);
  const std::string_view cells = formula.substr(mark + 1);
  const auto range =
      parse_range(cells.find(':') == std::string_view::npos ? fmt::format("{0}:{0}", cells)
                                                            : std::string(cells));
  const auto entry = std::ranges::find(book.sheets, sheet, &SheetEntry::name);
  if (!range || entry == book.sheets.end()) return {};
  return NamedRange{&*entry, *range};
}

}  // namespace

NamedRange named_range(Workbook& book, const std::string& name, const SheetEntry* sheet,
                       Span declared) {
  std::vector<std::string> known;
  std::vector<NamedRange> found;
  const auto consider = [&, wanted = fold_case(trim(name))](const std::string& own,
                                                            const NamedRange& range) {
    if (sheet != nullptr && range.sheet != sheet) return;
    known.push_back(printable(own));
    if (fold_case(own) == wanted) found.push_back(range);
  };
  for (SheetEntry& entry : book.sheets) {
    for (const auto& [folded, table] : book.tables_of(entry))
      consider(table.name, {&entry, table.whole});
  }
  for (const DefinedName& defined : book.names) {
    const auto range =
        defined.name.starts_with("_xlnm.") ? std::nullopt : range_in(book, trim(defined.formula));
    if (range) consider(defined.name, *range);
  }
  if (found.size() == 1) return found.front();
  const std::string& title = book.package.title();
  if (found.empty()) {
    throw Error(error(fmt::format("{} has no table or named range `{}`", title, excerpt(name)))
                    .at(declared)
                    .suggest(known.empty()
                                 ? "it has none; give the cells by their addresses instead"
                                 : name_help(name, known, "its names")));
  }
  throw Error(error(fmt::format("{} has several ranges called `{}`", title, excerpt(name)))
                  .at(declared)
                  .suggest(fmt::format("name the sheet too, as in `sheet: \"{}\"`",
                                       printable(found.front().sheet->name))));
}

}  // namespace tare::io
