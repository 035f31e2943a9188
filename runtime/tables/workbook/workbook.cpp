// Reads the parts of a workbook that all its sheets need.
#include "runtime/tables/workbook/workbook.h"

#include <fmt/format.h>

#include <map>

#include "runtime/tables/workbook/rich_text.h"
#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

// About 200 MB.
constexpr size_t kMostKeptCells = 4'000'000;

using LinksById = std::map<std::string_view, const PartLink*>;

// The formats that a workbook names by number alone. The higher ones are East Asian and Thai.
NumberFormat built_in_format(size_t id) {
  const auto within = [id](size_t first, size_t last) { return id >= first && id <= last; };
  if (within(14, 22) || within(27, 36) || within(45, 47) || within(50, 58) || within(71, 81)) {
    return {.type = CellType::Date};
  }
  const bool percent = within(9, 10) || within(67, 68);
  const bool two_decimals = id == 2 || id == 4 || id == 10 || within(39, 40) || id == 68;
  return {.type = percent ? CellType::Percentage : CellType::Number,
          .decimals = two_decimals ? 2U : 0U,
          .grouped = within(3, 8) || within(37, 44)};
}

std::vector<FormatCode> read_formats(Package& package, const std::string& part, bool from_1904) {
  std::map<size_t, FormatCode> custom;
  std::vector<size_t> ids;
  // Conditional formats and named styles have elements of the same names.
  std::string list;
  const auto open = [&](std::string_view name, const XmlAttributes& attributes) {
    const size_t id = parse_count(attributes["numFmtId"]).value_or(0);
    if (name == "numFmts" || name == "cellXfs") list = name;
    if (name == "xf" && list == "cellXfs") ids.push_back(id);
    if (name == "numFmt" && list == "numFmts") {
      custom[id] = parse_format_code(attributes["formatCode"]);
    }
  };
  const auto close = [&](std::string_view name) {
    if (name == list) list.clear();
  };
  package.parse_if_present(part, {.open = open, .close = close});
  std::vector<FormatCode> formats;
  for (const size_t id : ids) {
    formats.push_back(custom.contains(id) ? custom[id] : FormatCode{{{built_in_format(id)}}});
    formats.back().from_1904 = from_1904;
  }
  return formats;
}

std::vector<std::string> read_strings(Package& package, const std::string& part) {
  std::vector<std::string> strings;
  RichText rich;
  package.parse_if_present(part,
                           {.open = [&](std::string_view name, const auto&) { rich.open(name); },
                            .text = [&](std::string_view text) { rich.add(text); },
                            .close =
                                [&](std::string_view name) {
                                  rich.close(name);
                                  if (name == "si") strings.emplace_back(trim(rich.take()));
                                }});
  return strings;
}

bool asks_for_calculation(const XmlAttributes& settings) {
  if (settings["calcId"] == kEditedCalculationId) return false;
  return settings.is_true("fullCalcOnLoad") || settings.is_false("calcCompleted") ||
         (settings["calcMode"] == "manual" && settings.is_false("calcOnSave"));
}

void add_sheet(Workbook& book, const XmlAttributes& sheet, const LinksById& links) {
  const auto link = links.find(sheet["id"]);
  const bool hidden = sheet["state"] == "hidden" || sheet["state"] == "veryHidden";
  // A module of macros is listed as a hidden sheet with no part.
  if (link == links.end() && !hidden) {
    book.package.fail_as_damaged(fmt::format("its sheet `{}` is missing", excerpt(sheet["name"])));
  }
  if (link == links.end() || link->second->kind != "worksheet") return;
  book.sheets.push_back({without_escapes(sheet["name"]), link->second->part, hidden});
}

}  // namespace

Workbook::Workbook(const FileBytes& file, Span declared) : package(file, declared) {
  if (package.is_open_document()) {
    read_open_document(*this);
    return;
  }
  const std::string part = package.workbook_part();
  const std::vector<PartLink> links = package.links_of(part);
  LinksById links_by_id;
  for (const PartLink& link : links) links_by_id.emplace(link.id, &link);
  bool from_1904 = false;
  // With those that are only a chart, as a name's `localSheetId` counts them.
  std::vector<std::string> listed;
  bool in_name = false;
  const auto open = [&](std::string_view name, const XmlAttributes& attributes) {
    if (name == "sheet") listed.push_back(without_escapes(attributes["name"]));
    in_name = name == "definedName";
    if (in_name) {
      const size_t owner = parse_count(attributes["localSheetId"]).value_or(SIZE_MAX);
      names.push_back(
          {.name = std::string(attributes["name"]),
           .sheet = owner < listed.size() ? std::optional(listed[owner]) : std::nullopt});
    }
    if (name == "sheet") add_sheet(*this, attributes, links_by_id);
    if (name == "workbookPr") from_1904 |= attributes.is_true("date1904");
    if (name == "calcPr") awaits_calculation = asks_for_calculation(attributes);
  };
  const auto text = [&](std::string_view piece) {
    if (in_name) names.back().formula += piece;
  };
  package.parse(part, {.open = open, .text = text, .close = [&](auto) { in_name = false; }});
  if (sheets.empty()) package.fail_as_damaged("it has no sheet of cells");
  for (const PartLink& link : links) {
    if (link.kind == "sharedStrings") *strings = read_strings(package, link.part);
    if (link.kind == "styles") formats = read_formats(package, link.part, from_1904);
  }
}

std::string sheet_reference(const std::string& name) {
  const bool plain = name.find_first_of(" -!,'()") == std::string::npos;
  return plain ? printable(name) : fmt::format("'{}'", printable(name));
}

SheetBuilder start_sheet(const Package& package, const std::string& name) {
  return {fmt::format("the sheet `{}` of {}", printable(name), package.title()),
          fmt::format("{}, {}!", package.name(), sheet_reference(name))};
}

const ExcelTables& Workbook::tables_of(SheetEntry& entry) {
  if (!entry.tables) entry.tables = read_excel_tables(package, entry.part);
  return *entry.tables;
}

void Workbook::start_table(Span declared) {
  package.start_table(declared);
  cells_read = 0;
}

std::shared_ptr<const Sheet> Workbook::sheet(SheetEntry& entry) {
  if (entry.kept) {
    cells_read += entry.size;
    return entry.kept;
  }
  const size_t before = cells_read;
  auto cells = std::make_shared<const Sheet>(read_worksheet(*this, entry));
  entry.size = cells_read - before;
  if (cells_kept + entry.size <= kMostKeptCells) {
    cells_kept += entry.size;
    entry.kept = cells;
  }
  return cells;
}

}  // namespace tare::io
