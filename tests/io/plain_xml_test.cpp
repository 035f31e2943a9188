// Holds the quick reader of a workbook's XML to expat, on sound and damaged parts.
#include "runtime/tables/workbook/plain_xml.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

namespace tare::test {
namespace {

// Every event, or that the XML is broken.
template <class Parser>
std::string xml_events(std::string_view xml, size_t piece_bytes) {
  std::string told;
  const auto open = [&](std::string_view name, const io::XmlAttributes& attributes) {
    told += fmt::format("{{open {}", name);
    for (const auto& [full_name, local, value] : attributes.all())
      told += fmt::format(" {} {} ({})", full_name, local, value);
    told += '}';
  };
  const io::XmlEvents events{
      .open = open,
      .text = [&](std::string_view text) { told += text; },
      .close = [&](std::string_view name) { told += fmt::format("{{close {}}}", name); }};
  Parser parser(events);
  for (size_t at = 0; at < xml.size(); at += piece_bytes) {
    if (!parser.feed(xml.substr(at, piece_bytes), false)) return "broken";
  }
  return parser.feed({}, true) ? told : "broken";
}

TEST_CASE("plain XML gives the events that expat gives, and breaks where it does") {
  const std::string sound =
      "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\r\n<x:sheet xmlns:x='urn'>"
      "<row r=\"1\" x:h=\"a &quot;b&quot;\"><c r=\"A1\" t=\"s\" "
      "/><c><f>A1&lt;2</f><v>12</v></c></row>\r\n"
      "<si><t xml:space=\"preserve\"> Épée [1] 'of' \"ice\"</t></si></x:sheet>\n";
  const std::vector<std::string> slips = {"<",
                                          ">",
                                          "/",
                                          "&",
                                          "\"",
                                          "'",
                                          "=",
                                          ":",
                                          " ",
                                          "\t",
                                          "\r",
                                          "\r\n",
                                          "]]>",
                                          "]]",
                                          "-",
                                          "1",
                                          "é",
                                          "\xff",
                                          "\x01",
                                          "\x7f",
                                          {'\0'},
                                          "\xef\xbf\xbf",
                                          "\xef\xbb\xbf",
                                          "\xed\xa0\x80",
                                          "😀",
                                          "&amp;",
                                          "&nbsp;",
                                          "&#10;",
                                          "&#13;",
                                          "&#x1F600;",
                                          "&#X41;",
                                          "&#0;",
                                          "&#xD800;",
                                          "&#99999999999;",
                                          "&#;",
                                          " r=\"2\"",
                                          " q = '1'",
                                          "<a/>",
                                          "<a>",
                                          "</c>",
                                          "<!-- x -->",
                                          "<![CDATA[<&]]>",
                                          "<?p?>",
                                          "<!DOCTYPE a>",
                                          "<m:Choice><v>1</v></m:Choice>"};
  int sound_files = 0;
  constexpr int kFiles = 8'000;
  std::mt19937 random(1);
  for (int file = 0; file < kFiles; ++file) {
    std::string xml = sound;
    for (int slip = 0; slip < file % 3; ++slip) {
      const size_t at = random() % xml.size();
      const size_t lost = random() % 4 == 0 ? random() % 3 : 0;
      xml.replace(at, lost, lost == 2 ? "" : slips[random() % slips.size()]);
    }
    if (file % 50 == 0) xml.resize(random() % xml.size());
    const std::string expected = xml_events<io::XmlParser>(xml, xml.size() + 1);
    const size_t piece_bytes = file % 2 == 0 ? 1000 : 1 + random() % 150;
    CAPTURE(xml, piece_bytes);
    REQUIRE(xml_events<io::PlainXmlParser>(xml, piece_bytes) == expected);
    sound_files += expected != "broken" ? 1 : 0;
  }
  CHECK(sound_files > kFiles / 3);
}

}  // namespace
}  // namespace tare::test
