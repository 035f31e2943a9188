// Puts a formula in a column of a table and in a lone cell, and holds its translations to Tare's
// grammar.
#include <fmt/format.h>

#include <algorithm>

#include "grammar/parse.h"
#include "runtime/formulas/dependencies.h"
#include "runtime/formulas/translate/translator.h"
#include "runtime/tables/workbook/open_formula.h"
#include "support/platform/large_stack.h"
#include "tests/fuzz/targets/targets.h"
#include "tests/fuzz/targets/workbook_parts.h"

namespace tare::fuzz {
namespace {

using formulas::Sort;

std::string as_xml_text(std::string_view text) {
  std::string xml;
  for (const char letter : text) {
    xml += letter == '<'
               ? "&lt;"
               : (letter == '&' ? "&amp;" : (letter == '>' ? "&gt;" : std::string(1, letter)));
  }
  return xml;
}

// Rows 2 to 4 are records, whose column D shares the formula. F1 has it too, and G1 is a constant.
std::shared_ptr<io::Workbook> workbook_with(std::string_view formula) {
  const std::string rows = fmt::format(
      "<row><c t='s'><v>0</v></c><c t='s'><v>1</v></c><c "
      "r='F1'><f>{0}</f><v>1</v></c><c><v>3</v></c></row>"
      "<row><c t='s'><v>0</v></c><c><v>1</v></c><c/><c><f t='shared' "
      "si='0'>{0}</f><v>1</v></c></row>"
      "<row><c t='s'><v>1</v></c><c><v>2</v></c><c><v>5</v></c><c><f t='shared' "
      "si='0'/><v>1</v></c></row>"
      "<row><c t='str'><v>y</v></c><c><v>4</v></c><c><v>6</v></c><c><f t='shared' "
      "si='0'/><v>1</v></c></row>"
      "\fxl/workbook.xml\n<w><sheet name='Units' r:id='a'/><definedName "
      "name='rate'>Units!$G$1</definedName>"
      "<definedName name='loop'>loop+loop</definedName></w>"
      "\fxl/_rels/a.xml.rels\n<r><Relationship Type='table' Target='t.xml'/></r>"
      "\fxl/t.xml\n<table displayName='T' ref='A1:D4'><tableColumn name='id'/><tableColumn "
      "name='x'/></table>",
      as_xml_text(formula));
  const auto bytes = std::make_shared<const std::string>(workbook_of(rows));
  const FileAccess access = [&](const std::string&) { return FileAnswer{.contents = bytes}; };
  return std::make_shared<io::Workbook>(io::FileBytes({"t.xlsx", access}, {}), Span{});
}

std::string translations_of(std::string_view formula) {
  formulas::Book book(workbook_with(formula));
  const formulas::Mapping mapping{
      .tables = {{.name = "units",
                  .lines = {1, 2, 3},
                  .fields = {{0, {"id", {Sort::Text}}},
                             {1, {"x", {}}},
                             {2, {"y", {Sort::Number, Sort::BlankCell}}},
                             {3, {"z", {Sort::Number, Sort::Word, "-"}}}},
                  .key = 0,
                  .keys = {"\"id\"", "\"x\"", "\"y\""},
                  .line_column = "sheet_row"}},
      .values = {{{0, {0, 6}}, {"rate", {}}}}};
  formulas::Translator translator(book, mapping);
  std::string outcome;
  for (const formulas::CellId cell : {formulas::CellId{0, {0, 5}}, formulas::CellId{0, {2, 3}}}) {
    if (!book.holds_formula(cell)) continue;
    formulas::Precedents(book, {cell}).first_resting_on({0, {1, 1}});
    outcome += book.formula_text(cell) + ": ";
    try {
      formulas::Needs needs;
      const std::string text = translator.translate(cell, needs).text;
      Diagnostics mistakes;
      parse_expression(*Source::make("formula", text), mistakes);
      // Tare's limits on nesting and on characters are its own to report.
      require(mistakes.empty() || text.size() > 400 ||
                  !std::ranges::all_of(text,
                                       [](char letter) { return letter >= ' ' && letter <= '~'; }),
              "a translation is a formula, unlike " + text);
      outcome += text + '\n';
    } catch (const formulas::Untranslatable& failure) {
      outcome += failure.reason + '\n';
    }
  }
  return outcome;
}

}  // namespace

std::string try_formula(std::string_view input) {
  std::string outcome;
  on_large_stack([&] {
    formulas::parse_formula(input, {});
    try {
      outcome = translations_of(input.starts_with("of:") ? io::in_excel_notation(input)
                                                         : std::string(input));
    } catch (const Error& failure) {
      outcome = failure.what();
    }
  });
  return outcome;
}

}  // namespace tare::fuzz
