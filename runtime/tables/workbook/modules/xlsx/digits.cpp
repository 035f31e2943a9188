// Rewrites the cells of a packed sheet whose numbers lost their last digit.
#include "runtime/tables/workbook/modules/xlsx/digits.h"

#include <xlsxwriter.h>
#include <zip.h>

#include <array>
#include <charconv>
#include <memory>
#include <stdexcept>

namespace tare::xlsx {
namespace {

constexpr int kDigitsWritten = 16;
constexpr size_t kLongestNumber = 32;
constexpr zip_uint32_t kCompressionLevel = 6;

struct Repair {
  lxw_row_t row;
  lxw_col_t column;
  double number;
};

template <class... Style>
std::string digits_of(double number, Style... style) {
  std::array<char, kLongestNumber> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, style...).ptr};
}

bool loses_a_digit(double number) {
  const std::string text = digits_of(number, std::chars_format::general, kDigitsWritten);
  double read = 0;
  std::from_chars(text.data(), text.data() + text.size(), read);
  return read != number;
}

std::vector<Repair> repairs_for(const Sheet& sheet) {
  std::vector<Repair> repairs;
  for (lxw_row_t row = 0; row < sheet.rows.size(); ++row) {
    const std::vector<CellValue>& cells = sheet.rows[row].cells;
    for (size_t column = 0; column < cells.size(); ++column) {
      const auto* number = std::get_if<double>(&cells[column]);
      if (number != nullptr && loses_a_digit(*number))
        repairs.push_back({row + 1, static_cast<lxw_col_t>(column), *number});
    }
  }
  return repairs;
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error(kIncomplete);
}

// Takes all up to and including `mark` off `rest`.
std::string_view take_through(std::string_view& rest, std::string_view mark) {
  const size_t found = rest.find(mark);
  require(found != std::string_view::npos);
  const std::string_view taken = rest.substr(0, found + mark.size());
  rest.remove_prefix(taken.size());
  return taken;
}

std::string repaired(std::string_view rest, const std::vector<Repair>& repairs) {
  std::string xml;
  xml.reserve(rest.size() + repairs.size());
  for (const Repair& repair : repairs) {
    std::array<char, LXW_MAX_CELL_NAME_LENGTH> name{};
    lxw_rowcol_to_cell(name.data(), repair.row, repair.column);
    xml += take_through(rest, "<c r=\"" + std::string(name.data()) + '"');
    xml += take_through(rest, "<v>");
    take_through(rest, "</v>");
    xml += digits_of(repair.number) + "</v>";
  }
  xml += rest;
  return xml;
}

std::string read_part(zip_t* archive, const zip_stat_t& part) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen_index(archive, part.index, 0), zip_fclose);
  std::string xml(part.size, '\0');
  require(file && zip_fread(file.get(), xml.data(), xml.size()) == std::ssize(xml));
  return xml;
}

}  // namespace

void restore_digits(const std::string& path, const Sheet& sheet, size_t number) {
  const std::string name = "xl/worksheets/sheet" + std::to_string(number) + ".xml";
  const std::vector<Repair> repairs = repairs_for(sheet);
  std::unique_ptr<zip_t, decltype(&zip_discard)> archive(zip_open(path.c_str(), 0, nullptr),
                                                         zip_discard);
  zip_stat_t part{};
  require(archive && zip_stat(archive.get(), name.c_str(), 0, &part) == 0);
  std::string xml = read_part(archive.get(), part);
  // The library does not notice when a full disk cuts its rows short.
  require(xml.find("</row></sheetData>") != std::string::npos &&
          xml.find("</worksheet>") != std::string::npos);
  if (repairs.empty()) return;
  xml = repaired(xml, repairs);
  zip_source_t* source = zip_source_buffer(archive.get(), xml.data(), xml.size(), 0);
  const bool is_taken =
      source != nullptr && zip_file_replace(archive.get(), part.index, source, 0) == 0;
  if (!is_taken) zip_source_free(source);
  require(is_taken &&
          zip_set_file_compression(archive.get(), part.index, ZIP_CM_DEFLATE, kCompressionLevel) ==
              0 &&
          zip_file_set_mtime(archive.get(), part.index, part.mtime, 0) == 0 &&
          zip_close(archive.get()) == 0);
  // Closing has freed it.
  static_cast<void>(archive.release());
}

}  // namespace tare::xlsx
