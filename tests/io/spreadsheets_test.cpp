// Workbooks and SYLK files, built here from their parts, and what is read from them.
#include <fmt/format.h>
#include <zip.h>

#include <catch2/catch.hpp>
#include <map>

#include "fixtures.h"
#include "runtime/tables/sample.h"

namespace tare::test {
namespace {

using Parts = std::map<std::string, std::string>;

std::string zipped(const Parts& parts) {
  const Scratch scratch;
  zip_t* zip = zip_open("parts.zip", ZIP_CREATE, nullptr);
  for (const auto& [name, bytes] : parts) {
    zip_file_add(zip, name.c_str(), zip_source_buffer(zip, bytes.data(), bytes.size(), 0), 0);
  }
  REQUIRE(zip_close(zip) == 0);
  return file_text("parts.zip");
}

// A cell's `s` is a position in the list of `xf`s.
constexpr const char* kStyles = R"(<styleSheet><numFmts>
  <numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="[$-409]d\-mmm"/>
  <numFmt numFmtId="166" formatCode="[Red]0&quot; days %&quot;"/>
  <numFmt numFmtId="167" formatCode="[h]"/><numFmt numFmtId="168" formatCode="0.0\%"/>
  <numFmt numFmtId="169" formatCode="#,##0.0_%"/></numFmts>
  <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs><xf/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
  <xf numFmtId="166"/><xf numFmtId="167"/><xf numFmtId="2"/><xf numFmtId="20"/>
  <xf numFmtId="168"/><xf numFmtId="169"/><xf numFmtId="3"/></cellXfs>
  <dxfs><dxf><numFmt numFmtId="164" formatCode="yyyy"/></dxf></dxfs></styleSheet>)";
constexpr const char* kStrings = R"(<x:sst xmlns:x="x"><x:si><x:t> None </x:t></x:si>
  <x:si><x:r><x:t xml:space="preserve">Iron </x:t></x:r> <x:r><x:t>剣</x:t></x:r>
  <x:rPh><x:t>けん</x:t></x:rPh></x:si></x:sst>)";

struct TestSheet {
  std::string name;
  std::string rows;
  std::vector<std::string> merges;
  bool hidden = false;
};

std::string link(std::string_view id, std::string_view kind, std::string_view target) {
  return fmt::format(R"(<Relationship Id="{}" Target="{}"
    Type="http://purl.oclc.org/ooxml/officeDocument/relationships/{}"/>)",
                     id, target, kind);
}

Parts parts_of(const std::vector<TestSheet>& sheets, std::string_view settings = "") {
  Parts parts = {{"_rels/.rels", "<r>" + link("a", "officeDocument", "xl/book.xml") + "</r>"},
                 {"xl/styles.xml", kStyles},
                 {"xl/Strings.xml", kStrings}};
  std::string links =
      link("b", "styles", "styles.xml") + link("c", "sharedStrings", "/xl/strings.xml");
  std::string list;
  for (const TestSheet& sheet : sheets) {
    const std::string id = fmt::format("sheet{}.xml", parts.size());
    links += link(id, "worksheet", id);
    list += fmt::format(R"(<sheet name="{}" r:id="{}" state="{}"/>)", sheet.name, id,
                        sheet.hidden ? "hidden" : "visible");
    std::string merges;
    for (const std::string& range : sheet.merges) merges += "<mergeCell ref='" + range + "'/>";
    parts["xl/" + id] =
        fmt::format("<worksheet><sheetData>{}</sheetData>{}</worksheet>", sheet.rows, merges);
  }
  parts["xl/_rels/book.xml.rels"] = "<r>" + links + "</r>";
  parts["xl/book.xml"] = fmt::format("<workbook>{}<sheets>{}</sheets></workbook>", settings, list);
  return parts;
}

// Each cell is text, or its own XML.
std::string row(const std::vector<std::string>& cells) {
  std::string xml = "<row>";
  for (const std::string& cell : cells) {
    xml += cell.starts_with('<') ? cell : "<c t='inlineStr'><is><t>" + cell + "</t></is></c>";
  }
  return xml + "</row>";
}

std::string number(std::string_view stored, int style = 0) {
  return fmt::format("<c s='{}'><v>{}</v></c>", style, stored);
}

std::string read_file(const TableSpec& spec, const std::string& name, std::string_view bytes) {
  const Scratch scratch;
  put_file(name, bytes);
  put_file("~$t.xlsx", "the marker of an open workbook");
  Workers workers(1);
  return outcome(spec, [&] { return read_table_file(spec, name, {}, workers); });
}

std::string read_book(const TableSpec& spec, const std::vector<TestSheet>& sheets,
                      std::string_view settings = "") {
  return read_file(spec, "t.xlsx", zipped(parts_of(sheets, settings)));
}

std::string read_cell(const std::string& type, const std::string& cell,
                      std::string_view settings = "", const FileOptions& options = {}) {
  return read_book(declare("x: " + type, options), {{"Units", row({"id", "x"}) + row({"a", cell})}},
                   settings);
}

std::string refusal(const std::string& rest) { return "t.xlsx, Units!B2: `x` " + rest; }
std::string as_date(const std::string& shown) {
  return refusal("has the date or time `" + shown + "`, and Tare has no type for dates");
}

TEST_CASE("a workbook's cell is read as its column's type") {
  const std::string never = refusal("has the formula `=A1*2`, which was never calculated");
  const std::vector<std::array<std::string, 3>> cases = {
      {"text", "<c t='s'><v>0</v></c>", R"(["None"])"},
      {"text", "<c t='s'><v>1</v></c>", R"(["Iron 剣"])"},
      {"text", "a_x000D_b_x005F_x0041_ _xD83D__xDE00_", R"(["a\rb_x0041_ 😀"])"},
      {"text", "007", R"(["007"])"},
      {"text", number("7", 3), R"(["007"])"},
      {"text", number("1.1", 7), R"(["1.10"])"},
      {"text", number("1.2E+20"), R"(["120000000000000000000"])"},
      {"text", number("-1E-7"), R"(["-0.0000001"])"},
      {"text", number("0.30000000000000004"), R"(["0.3"])"},
      {"text", number("9007199254740993"), R"(["9007199254740993"])"},
      {"text", number("0.07", 1), R"(["7%"])"},
      {"int", number("9007199254740993"),
       refusal("has `9007199254740993`, which is too large to be held exactly")},
      {"int", number("110.00000000000001"), "[110]"},
      {"number", number("1.125", 7), "[1.125]"},
      {"number", number("3", 5), "[3]"},
      {"number", "1.234,5", "[1234.5]"},
      {"dice", number("1.125"), read_csv(declare("x: dice"), "id,x\na,1.125")},
      {"percent", number("1.5", 1), "[1.5]"},
      {"bool", "<c t='b'><v>0</v></c>", "[false]"},
      {"bool", number("1", 7), "[true]"},
      {"number", "<c t='b'><v>1</v></c>", refusal("needs a number, not `TRUE`")},
      {"number", "<c s='1'/>", refusal("needs a number, but this cell is blank")},
      {"number", "<c><f>A1*2</f><v>4</v></c>", "[4]"},
      {"number", "<c><f>A1*2</f><v>0</v></c>", "[0]"},
      {"number?", "<c t='str'><f>A1</f><v></v></c>", "[null]"},
      {"number?", "<c><f>A1*2</f></c>", never},
      {"text", "<c><f>A1*2</f><v/></c>", never},
      {"number?", "<c t='e'><v>#DIV/0!</v></c>", refusal("has the spreadsheet error `#DIV/0!`")},
      {"number", number("44197", 2), as_date("2021-01-01")},
      {"text", number("45358.5", 4), as_date("2024-03-07 12:00:00")},
      {"number", number("0.25", 6), as_date("6:00:00")},
      {"number", number("0.0625", 8), as_date("1:30:00")},
      {"text", "<c t='d'><v>2021-03-07</v></c>", as_date("2021-03-07")},
  };
  for (const auto& [type, cell, expected] : cases) {
    CAPTURE(type, cell);
    CHECK(read_cell(type, cell) == expected);
  }
  CHECK(read_cell("number", number("42735", 2), "<workbookPr date1904='1'/>") ==
        as_date("2021-01-01"));
  CHECK(read_cell("number", "<c><f>A1*2</f><v>0</v></c>", "<calcPr fullCalcOnLoad='1'/>") == never);
  CHECK(read_cell("number?", number("-1", 7), "", {.missing = {"-1"}}) == "[null]");
}

TEST_CASE("a format that makes a number look like something else is refused") {
  for (const int style : {5, 9}) {
    CHECK(read_cell("percent", number("0.5", style)) ==
          refusal("is a percentage, and this cell shows `0.5%` but holds the bare number `0.5`"));
  }
  CHECK(read_cell("percent", number("0.5", 10)) == "[0.5]");
  TableSpec scaled = declare("x: percent");
  scaled.columns[0].scale = 0.01;
  CHECK(read_book(scaled, {{"Units", row({"x"}) + row({number("0.5", 9)})}}) == "[0.005]");

  CHECK(
      read_cell("list of number", number("100200300", 11)) ==
      refusal("has `100200300`, which may be a list that the spreadsheet turned into one number"));
  CHECK_THAT(read_cell("list of number", number("100200", 10)), Catch::Contains("may be a list"));
  CHECK(read_cell("list of number", number("999", 11)) == "[[999]]");
  CHECK(read_cell("list of number", number("1500")) == "[[1500]]");
  CHECK(read_cell("number", number("1500", 11)) == "[1500]");
}

TEST_CASE("`skip:` counts the rows that a merged name reaches into") {
  const TestSheet sheet{
      "Units",
      row({"id", "hp"}) + row({"", "(points)"}) + row({"a", "1"}) + row({"b", "2"}),
      {"A1:A2"}};
  CHECK(read_book(declare("hp: int, id"), {sheet}) == R"([1, 2] ["a", "b"])");
  CHECK(read_book(declare("hp: int, id", {.skip = 1}), {sheet}) == R"([1, 2] ["a", "b"])");
  CHECK(read_book(declare("hp: int, id", {.skip = 2}), {sheet}) == R"([2] ["b"])");
}

TEST_CASE("a hidden sheet does not win by a column that has a default") {
  TableSpec spec = declare("hp: int, armor: int");
  spec.columns[1].fallback = 0.0;
  std::vector<TestSheet> sheets = {{"Units", row({"hp"}) + row({"100"})},
                                   {"Old", row({"hp", "armor"}) + row({"1", "2"}), {}, true}};
  CHECK(read_book(spec, sheets) ==
        "`t.xlsx` has several sheets with the columns of `t`: `Units` and `Old`");
  sheets[0].rows = row({"notes"});
  CHECK(read_book(spec, sheets) == "[1] [2]");
}

TEST_CASE("two visible sheets that fit are an error whatever their defaulted columns") {
  TableSpec spec = declare("hp: int, armor: int");
  spec.columns[1].fallback = 0.0;
  std::vector<TestSheet> sheets = {{"Units", row({"hp"}) + row({"100"})},
                                   {"Old", row({"hp", "armor"}) + row({"1", "2"})}};
  CHECK(read_book(spec, sheets) ==
        "`t.xlsx` has several sheets with the columns of `t`: `Units` and `Old`");
  sheets[0].hidden = true;
  CHECK(read_book(spec, sheets) == "[1] [2]");
}

std::string formula(std::string_view text, std::string_view result,
                    std::string_view settings = "") {
  return fmt::format("<c><f {}>{}</f><v>{}</v></c>", settings, text, result);
}

TEST_CASE("a zero is no result where the workbook asks to be calculated") {
  const std::string never = refusal("has the formula `=A1*2`, which was never calculated");
  const std::string zero = formula("A1*2", "0");
  const std::string asks = "<calcPr fullCalcOnLoad='1'/>";
  for (const char* settings :
       {"<calcPr calcCompleted='0'/>", "<calcPr calcMode='manual' calcOnSave='0'/>"}) {
    CHECK(read_cell("number", zero, settings) == never);
  }
  CHECK(read_cell("number", zero, "<calcPr calcMode='manual' calcCompleted='1'/>") == "[0]");
  CHECK(read_cell("number", formula("A1*2", "0.0"), asks) == never);
  CHECK(read_cell("number?", "<c t='str'><f>A1*2</f><v/></c>", asks) == never);
  CHECK(read_cell("bool", "<c t='b'><f>A1=2</f><v>0</v></c>", asks) == "[false]");

  const TableSpec spec = declare("x: number");
  const std::string top = row({"id", "x", "y"}) + row({"a", zero, formula("1+1", "2")});
  Parts parts = parts_of({{"Units", top}});
  std::string& sheet = parts["xl/sheet3.xml"];
  sheet.insert(sheet.find("</worksheet>"), "<sheetCalcPr fullCalcOnLoad='1'/>");
  CHECK(read_file(spec, "t.xlsx", zipped(parts)) == never);

  const std::string more = row({"b", formula("2+2", "4"), formula("1+2", "3")});
  CHECK(read_book(spec, {{"Units", top + more}}, asks) == never);
  CHECK(read_book(spec, {{"Units", top + more + more}}, asks) == "[0, 4, 4]");
}

TEST_CASE("the cells that an array formula fills are formulas too") {
  const std::string never = refusal("has the formula `=F()`, which was never calculated");
  const std::string asks = "<calcPr fullCalcOnLoad='1'/>";
  const auto read = [](const char* first, const std::string& rest, std::string_view settings) {
    const std::string cells = formula("F()", first, "t='array' ref='A2:C2'") + rest;
    return read_book(declare("x: number?"), {{"Units", row({"w", "x", "y"}) + row({cells})}},
                     settings);
  };
  CHECK(read("0", number("0"), asks) == never);
  CHECK(read("7", number("0"), asks) == never);
  CHECK(read("0", "", asks) == never);
  CHECK(read("", "", "") == never);
  CHECK(read("", number("5"), "") == never);
  CHECK(read("7", number("0") + number("8"), asks) == "[0]");
  CHECK(read("0", number("0"), "") == "[0]");
  CHECK(read("7", "", "") == "[null]");
  CHECK(read_cell("number", formula("F()", "", "t='array' ref='B2:XFD1048576'")) ==
        "the sheet `Units` of `t.xlsx` has more than 30,000,000 cells");
}

// The addresses of the cells that have the flag.
std::string flagged(const Parts& parts, bool io::Cell::* flag) {
  const Scratch scratch;
  put_file("t.xlsx", zipped(parts));
  const std::vector<io::FoundTable> found = io::sample_file("t.xlsx", {}, 100);
  std::string addresses;
  size_t line = 0;
  for (const std::vector<io::Cell>& cells : found.at(0).cells.rows) {
    ++line;
    for (size_t column = 0; column < cells.size(); ++column) {
      if (cells[column].*flag) addresses += fmt::format("{}{} ", io::column_letters(column), line);
    }
  }
  return addresses;
}

TEST_CASE("a formula that only sums up the cells above it is marked") {
  const std::string top = row({"id", "hp", "mp"}) + row({"a", "1", "2"}) + row({"b", "3", "4"});
  const auto marked = [&](const std::string& rows) {
    return flagged(parts_of({{"Units", top + rows}}), &io::Cell::aggregates);
  };
  const auto under_hp = [](const char* text) { return row({"c", formula(text, "4")}); };
  for (const char* text : {"SUM(B2:B3)", "average($B$2:$B$3)", "SUBTOTAL(109,B2:B3)",
                           "_xlfn.STDEV.S(B2:B3)", "IFERROR(ROUND(MEDIAN(B2:B3),1),\")\")",
                           "SUM(B2:B3)/COUNTA(A2:A3)", "SUMPRODUCT(C2:C3, B2:B3)"}) {
    CAPTURE(text);
    CHECK(marked(under_hp(text)) == "B4 ");
  }
  for (const char* text : {"SUM(C2:C3)", "SUM(B2:B4)", "SUM(B3:B3)", "SUM(B2:C3)", "SUM(B:B)",
                           "SUM(Old!B2:B3)", "MAX(B2:B3)*2", "INDEX(B2:B3,1)", "SUM(B2:B3"}) {
    CAPTURE(text);
    CHECK(marked(under_hp(text)).empty());
  }
  const std::string follower = formula("", "6", "t='shared' si='0'");
  const auto shared = [](const char* text) { return formula(text, "4", "t='shared' si='0'"); };
  CHECK(marked(row({"c", shared("SUM(B2:B3)"), follower})) == "B4 C4 ");
  CHECK(marked(row({"c", shared("SUM($B2:$B3)"), follower})) == "B4 ");
  CHECK(marked(under_hp("SUM(B2:B3)") + under_hp("AVERAGE(B2:B3)")) == "B4 B5 ");
  CHECK(marked(row({"c", shared("SUM(B$2:B3)")}) + row({"d", follower})).empty());

  Parts parts = parts_of({{"Units", top +
                                        row({"All", formula("SUBTOTAL(109,[hp])", "4"),
                                             formula("SUM(Units[hp])", "4"), "note"}) +
                                        row({"", "", formula("MAX(units[mp '#])", "4")})}});
  parts["xl/_rels/sheet3.xml.rels"] = "<r>" + link("a", "table", "table.xml") + "</r>";
  parts["xl/table.xml"] = R"(<table displayName="Units" ref="A1:C4" totalsRowCount="1">
    <tableColumn name="id"/><tableColumn name="hp"/><tableColumn name="mp #"/></table>)";
  CHECK(flagged(parts, &io::Cell::aggregates) == "B4 C5 ");
  CHECK(flagged(parts, &io::Cell::in_totals_row) == "A4 B4 C4 ");
  parts["xl/table.xml"] = "<table displayName='Units' ref='A1:C4'/>";
  CHECK(flagged(parts, &io::Cell::in_totals_row).empty());
}

TEST_CASE("the section of a format that suits the value applies") {
  const std::vector<std::array<std::string, 3>> cases = {
      {R"([=0]"-";0%)", "0.15", "15%"},
      {R"([=0]"-";0%)", "0", "0%"},
      {R"([>=1]"max;";0%)", "1.5", "150%"},
      {"[&lt;1]0%;0.0", "0.5", "50%"},
      {"[&lt;1]0%;0.0", "15", "15.0"},
      {"[&lt;=1]0%", "15", "15"},
      {"[&lt;>2]0%;00", "2", "02"},
      {"0.0;[Red]-0%", "-0.5", "-50%"},
      {"0.0;[Red]-0%", "0", "0.0"},
      {"0%;-0%;000;@", "0", "000"},
      {"0%;@", "-0.5", "-50%"},
      {"0%;;", "-0.5", "-50%"},
      {"[>100]d/m;General", "7", "7"},
  };
  for (const auto& [code, stored, shown] : cases) {
    CAPTURE(code, stored);
    Parts parts = parts_of({{"Units", row({"x"}) + row({number(stored)})}});
    parts["xl/styles.xml"] = "<s><numFmts><numFmt numFmtId='164' formatCode='" + code +
                             "'/></numFmts><cellXfs><xf numFmtId='164'/></cellXfs></s>";
    CHECK(read_file(declare("x"), "t.xlsx", zipped(parts)) == "[\"" + shown + "\"]");
  }
}

std::string alternatives(const std::string& choice, const std::string& fallback) {
  return "<mc:AlternateContent><mc:Choice Requires='hs'>" + choice + "</mc:Choice><mc:Fallback>" +
         fallback + "</mc:Fallback></mc:AlternateContent>";
}

TEST_CASE("of alternate content only the fallback is read") {
  const std::string cells = alternatives(number("9"), number("0.15", 1)) + "<c t='s'><v>0</v></c>";
  Parts parts = parts_of({{"Units", row({"x", "y"}) + row({cells})}},
                         alternatives("<sheet name='Other' r:id='none'/>", ""));
  parts["xl/styles.xml"] = "<s><cellXfs>" + alternatives(alternatives("<xf/>", "<xf/>"), "<xf/>") +
                           "<xf numFmtId='9'/></cellXfs></s>";
  parts["xl/Strings.xml"] = "<s><si>" + alternatives("<t>new</t>", "<t>old</t>") + "</si></s>";
  CHECK(read_file(declare("x, y"), "t.xlsx", zipped(parts)) == R"(["15%"] ["old"])");
}

TEST_CASE("a workbook may have backslashes in its names, and links to absent parts") {
  Parts parts;
  for (const auto& [name, bytes] : parts_of({{"Units", row({"x"}) + row({number("5")})}})) {
    std::string backslashed = name;
    std::ranges::replace(backslashed, '/', '\\');
    parts[backslashed] = bytes;
  }
  CHECK(read_file(declare("x: int"), "t.xlsx", zipped(parts)) == "[5]");
  REQUIRE(parts.erase("xl\\Strings.xml") + parts.erase("xl\\styles.xml") == 2);
  CHECK(read_file(declare("x: int"), "t.xlsx", zipped(parts)) == "[5]");
}

TEST_CASE("merged cells each take the value") {
  const std::string two_rows = row({"Name", "Damage"}) + row({"", "Min", "Max"}) +
                               row({"orc", number("1"), number("2")}) +
                               row({"hidden", number("3"), number("4")});
  const TestSheet sheet{"Units", two_rows, {"A1:A2", "B1:C1", "A3:A1048576"}};
  CHECK(read_book(declare("name, damage_max: int", {.header = FileOptions::Rows{1, 2}}), {sheet}) ==
        R"(["orc", "orc"] [2, 4])");
  CHECK(read_book(declare("name, min: int"), {sheet}) == R"(["orc", "orc"] [1, 3])");
  CHECK(read_book(declare("name"), {sheet}) == R"(["orc", "orc"])");

  const TestSheet wide{"Units", row({"id"}) + row({"a"}), {"A1:B1", "A2:B2"}};
  CHECK(read_book(declare("id"), {wide}) ==
        "t.xlsx, Units, row 1: `id` could be column 1 (`id`) or column 2 (`id`)");

  const std::string titled = row({"Cost"}) + row({"id", "cost"}) + row({"a", number("5")}) +
                             "<row r='1048576'><c r='XFD1048576' s='1'/></row>";
  CHECK(read_book(declare("cost: int"), {{"Units", titled, {"A1:XFD1", "C9:XFD1048576"}}}) ==
        "[5]");
}

TEST_CASE("the sheet is found by its columns or by its name") {
  const std::vector<TestSheet> sheets = {{"Notes", row({"id"})},
                                         {"Old units ", row({"id", "hp"}) + row({"a", "?"})},
                                         {"Units", row({"id", "hp", "mp"}) + row({"b", "2", "3"})}};
  CHECK(read_book(declare("id, mp: int"), sheets) == R"(["b"] [3])");
  CHECK(read_book(declare("id, hp"), sheets) ==
        "`t.xlsx` has several sheets with the columns of `t`: `Old units ` and `Units`");
  CHECK(read_book(declare("hp: int", {.sheet = "old units"}), sheets) ==
        "t.xlsx, 'Old units '!B2: `hp` needs a whole number, not `?`");
  CHECK(read_book(declare("id", {.sheet = "Unist"}), sheets) == "`t.xlsx` has no sheet `Unist`");
  CHECK(read_book(declare("id, mp, xp"), sheets) ==
        "t.xlsx, Units, row 1: the sheet `Units` of `t.xlsx` has no column `xp`");

  const Scratch scratch;
  put_file("t.xlsm", zipped(parts_of(sheets)));
  const std::vector<io::FoundTable> found = io::sample_file("t.xlsm", {}, 1);
  REQUIRE(found.size() == 3);
  CHECK(found[2].options.sheet == "Units");
  REQUIRE(found[2].cells.rows.size() == 1);
  CHECK(found[2].cells.rows[0][2].text == "mp");
}

TEST_CASE("tables share one opening of a workbook until it changes") {
  const auto book = [](const char* hp) {
    return zipped(parts_of({{"Units", row({"hp"}) + row({number(hp)})},
                            {"Items", row({"name"}) + row({"<c t='s'><v>1</v></c>"})},
                            {"Broken", "<row>"}}));
  };
  const Scratch scratch;
  Workers workers(1);
  io::SharedFiles shared;
  const auto read = [&](const TableSpec& spec) {
    return outcome(spec, [&] { return read_table_file(spec, "t.xlsx", {}, workers, {}, &shared); });
  };
  const TableSpec units = declare("hp: int", {.sheet = "Units"});
  const TableSpec items = declare("name", {.sheet = "Items"});
  for (int table = 0; table < 6; ++table) shared.expect("t.xlsx");
  put_file("t.xlsx", book("1"));
  CHECK(read(units) == "[1]");
  CHECK(read(declare("x", {.sheet = "Broken"})) == "cannot read `t.xlsx`: the workbook is damaged");
  spoil_unseen("t.xlsx");
  CHECK(read(items) == R"(["Iron 剣"])");
  CHECK(read(units) == "[1]");
  put_file("t.xlsx", book("12345"));
  CHECK(read(units) == "[12345]");
  spoil_unseen("t.xlsx");
  CHECK(read(units) == "[12345]");
  // That was the last table, so nothing is kept.
  CHECK(read(units) == "cannot read `t.xlsx`: it is not an Excel workbook");
}

TEST_CASE("a file that is no readable workbook is refused with the cause") {
  using namespace std::string_literals;
  const std::string whole = zipped(parts_of({{"Units", row({"x"})}}));
  Parts with_entity = parts_of({{"Units", row({"x"})}});
  with_entity["xl/Strings.xml"] = "<!DOCTYPE s [<!ENTITY a 'b'>]><s><si><t>&a;</t></si></s>";
  const std::string damaged = "the workbook is damaged";
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "it is empty"},
      {"x\n1\n", "it is not an Excel workbook"},
      {"\xD0\xCF\x11\xE0", "it is an Excel 97-2003 workbook (`.xls`)"},
      {"\xD0\xCF\x11\xE0 E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e"s,
       "it is protected by a password"},
      {zipped({{"mimetype", ""}, {"content.xml", "<a/>"}}), "the workbook is damaged"},
      {zipped({{"t.csv", "x"}}), "it is a zip archive with no Excel workbook in it"},
      {whole.substr(0, whole.size() / 2), damaged},
      {zipped(with_entity), damaged},
      {zipped(parts_of({{"Units", "<row>"}})), damaged},
      {zipped(parts_of({{"Units", row({"<c t='s'><v>2</v></c>"})}})), damaged},
      {zipped(parts_of({{"Units", row({"<c r='A9999999'><v>2</v></c>"})}})), damaged},
  };
  for (const auto& [bytes, cause] : cases) {
    CHECK(read_file(declare("x"), "t.xlsx", bytes) == "cannot read `t.xlsx`: " + cause);
  }
}

TEST_CASE("a sheet too wide to hold is refused") {
  std::string rows;
  for (int at = 1; at <= 2'000; ++at) rows += fmt::format("<c r='XFD{}'><v>1</v></c>", at);
  CHECK(read_book(declare("x"), {{"Units", rows}}) ==
        "the sheet `Units` of `t.xlsx` has more than 30,000,000 cells");
}

TEST_CASE("SYLK is read") {
  const std::string top = "ID;PWXL\r\nP;PGeneral\r\nP;P0%\r\nP;Pd/m\r\nC;X1;Y1;K\"x\"\r\n";
  const std::vector<std::array<std::string, 3>> cases = {
      {"text", "C;Y2;K\"a;;b\"\nC;Y3;K\"007\"\nC;X2;K1\nC;X1;Y4;K1E+5",
       R"(["a;b", "007", "100000"])"},
      {"text", "C;Y2;K\"\x1bNBepée\x1b :2\"", R"(["épée\n2"])"},
      {"text", "C;Y2;K\"caf\xe9\"", "t.slk, A2: `x` has `caf\uFFFD`, which is not UTF-8 text"},
      {"text", "C;Y2;K\"Kel\x1b)2s \x1b(0\x1b.9\"", R"(["Kel’s €é"])"},
      {"int", "P;P0\xa4\nC;Y1;X2;K\"n\xe9\"\nC;Y2;K\"\xe9\x1b(1\"\nC;X1;K5", "[5]"},
      {"bool", "C;Y2;KTRUE", "[true]"},
      {"percent", "F;P1;Y2\nC;K1.5;ER1C1", "[1.5]"},
      {"number", "F;P2;C1\nC;Y2;K61",
       "t.slk, A2: `x` has the date or time `1900-03-01`, and Tare has no type for dates"},
      {"number", "C;Y2;K#VALUE!", "t.slk, A2: `x` has the spreadsheet error `#VALUE!`"},
      {"number?", "C;Y2;E1+1", "t.slk, A2: `x` has the formula `=1+1`, which was never calculated"},
      {"text", "C;Y2;K\"two\nlines\"",
       "t.slk:6: the quote that opens `\"two` is not closed on its line"},
      {"number", "C;Y0;K1", "t.slk:6: `Y0` is not a row or column of a sheet"},
  };
  for (const auto& [type, records, expected] : cases) {
    CHECK(read_file(declare("x: " + type), "t.slk", top + records + "\nE\n") == expected);
  }
  CHECK(read_file(declare("x"), "t.slk", top) ==
        "cannot read `t.slk`: it stops before the `E` line that ends a SYLK file");
  CHECK(read_file(declare("x"), "t.slk", "") == "cannot read `t.slk`: it is empty");
  CHECK(read_file(declare("x"), "t.slk", "x\n1") == "cannot read `t.slk`: it is not a SYLK file");
}

}  // namespace
}  // namespace tare::test
