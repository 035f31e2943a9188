// Builds the archive in memory with libzip.
#include "tests/fuzz/targets/workbook_parts.h"

#include <fmt/format.h>
#include <zip.h>

#include <cstdint>
#include <map>
#include <memory>

#include "tests/fuzz/targets/targets.h"

namespace tare::fuzz {
namespace {

using Parts = std::map<std::string, std::string>;

Parts plain_parts(std::string_view rows) {
  return {
      {"xl/workbook.xml", "<workbook><sheets><sheet name='Units' r:id='a'/></sheets></workbook>"},
      {"xl/_rels/workbook.xml.rels",
       "<r><Relationship Id='a' Type='worksheet' Target='a.xml'/>"
       "<Relationship Id='b' Type='worksheet' Target='b.xml'/>"
       "<Relationship Type='styles' Target='styles.xml'/>"
       "<Relationship Type='sharedStrings' Target='strings.xml'/></r>"},
      {"xl/styles.xml", "<cellXfs><xf/><xf numFmtId='9'/><xf numFmtId='14'/></cellXfs>"},
      {"xl/strings.xml", "<sst><si><t>id</t></si><si><t>x</t></si></sst>"},
      {"xl/a.xml", fmt::format("<worksheet><sheetData>{}</sheetData></worksheet>", rows)}};
}

std::string archive_of(const Parts& parts) {
  const std::unique_ptr<zip_source_t, decltype(&zip_source_free)> memory(
      zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
  zip_source_keep(memory.get());
  zip_t* zip = zip_open_from_source(memory.get(), ZIP_TRUNCATE, nullptr);
  for (const auto& [name, xml] : parts) {
    zip_source_t* bytes = zip_source_buffer(zip, xml.data(), xml.size(), 0);
    const zip_int64_t index = zip_file_add(zip, name.c_str(), bytes, 0);
    if (index < 0) {
      zip_source_free(bytes);
    } else {
      zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
    }
  }
  zip_stat_t status;
  require(zip_close(zip) == 0 && zip_source_stat(memory.get(), &status) == 0 &&
              zip_source_open(memory.get()) == 0,
          "the parts can be zipped");
  std::string archive(status.size, '\0');
  zip_source_read(memory.get(), archive.data(), archive.size());
  zip_source_close(memory.get());
  return archive;
}

}  // namespace

std::string open_document_of(std::string_view text) {
  return archive_of(
      {{"mimetype", "application/vnd.oasis.opendocument.spreadsheet"},
       {"content.xml", fmt::format("<document><spreadsheet>{}</spreadsheet></document>", text)}});
}

std::string workbook_of(std::string_view text) {
  if (text.starts_with("PK")) return std::string(text);
  Parts parts = plain_parts(take_until('\f', text));
  while (!text.empty()) {
    std::string_view part = take_until('\f', text);
    const std::string name(take_until('\n', part).substr(0, UINT8_MAX));
    parts[name] = part;
  }
  return archive_of(parts);
}

}  // namespace tare::fuzz
