// Edits the parts that hold the cells, and has the workbook ask to be calculated.
#include "runtime/tables/workbook/edit/edit_workbook.h"

#include <fmt/format.h>

#include "runtime/tables/edit/xml_text.h"

namespace tare::io {
namespace {

Cell cell_on(const Sheet& sheet, Address at) {
  const bool is_there = at.row < sheet.rows.size() && at.column < sheet.rows[at.row].size();
  return is_there ? sheet.rows[at.row][at.column] : Cell{};
}

Address first_of_merged(const Sheet& sheet, Address at) {
  while (cell_on(sheet, at).joins_above) --at.row;
  while (cell_on(sheet, at).joins_left) --at.column;
  return at;
}

// `has_doubts` says that its saved results could not be trusted even before.
Splices ask_for_calculation(std::string_view xml, bool has_doubts) {
  std::string_view settings;
  std::string_view before_settings;
  std::string prefix;
  XmlEvents events;
  XmlParser parser(events);
  events.open = [&](std::string_view name, const XmlAttributes&) {
    if (name == "sheets") prefix = prefix_of(parser.event_in(xml));
    if (name == "calcPr") settings = parser.event_in(xml);
  };
  events.close = [&](std::string_view name) {
    if (name == "sheets" || name == "functionGroups" || name == "externalReferences" ||
        name == "definedNames")
      before_settings = parser.event_in(xml);
  };
  parser.feed(xml, true);
  if (settings.empty() && before_settings.empty()) return {};
  std::string tag = settings.empty() ? fmt::format("<{}calcPr/>", prefix) : std::string(settings);
  if (!has_doubts) tag = with_attribute(tag, "calcId", kEditedCalculationId);
  return {replacing(xml,
                    settings.empty() ? before_settings.substr(before_settings.size()) : settings,
                    with_attribute(tag, "fullCalcOnLoad", "1"))};
}

}  // namespace

WorkbookChanges changes_to(Workbook& book, std::span<const CellEdit> edits) {
  std::map<size_t, std::shared_ptr<const Sheet>> sheets;
  WorkbookChanges changes;
  for (const CellEdit& edit : edits) {
    const SourceCell& cell = edit.place.cell;
    if (!cell.source) throw edit.no_column_refusal();
    std::shared_ptr<const Sheet>& sheet = sheets[cell.source->sheet];
    if (!sheet) sheet = book.sheet(book.sheets.at(cell.source->sheet));
    const Address at = first_of_merged(*sheet, cell.address);
    if (sheet->formula_at(at) != nullptr) throw edit.formula_refusal();
    const Cell old = cell_on(*sheet, at);
    changes[cell.source->sheet].cells[at] = {
        sheet_value(edit, old, old.text == "TRUE" || old.text == "FALSE"),
        edit.column.kind == CellKind::Percent && !edit.column.scale};
  }
  return changes;
}

std::string edited_workbook(Workbook& book, const WorkbookChanges& changes) {
  Package& package = book.package;
  package.start_table({});
  NewParts parts;
  const auto edit = [&](const std::string& part, const auto& splices_for) {
    const std::string xml = package.text_of(part);
    parts[part] = spliced(xml, splices_for(xml));
  };
  if (package.is_open_document()) {
    edit("content.xml", [&](std::string_view xml) { return edit_open_document(xml, changes); });
    return package.with_parts(parts);
  }
  for (const auto& sheet : changes)
    edit(book.sheets[sheet.first].part,
         [&](std::string_view xml) { return edit_worksheet(xml, sheet.second); });
  edit(package.workbook_part(),
       [&](std::string_view xml) { return ask_for_calculation(xml, book.awaits_calculation); });
  return package.with_parts(parts);
}

}  // namespace tare::io
