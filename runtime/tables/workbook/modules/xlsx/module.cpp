// Packs sheets as a workbook with libxlsxwriter, which can only write to a file with a name.
#include <xlsxwriter.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <memory>
#include <stdexcept>

#include "runtime/tables/workbook/modules/xlsx/digits.h"
#include "runtime/tables/workbook/xlsx_module.h"

namespace tare::xlsx {
namespace {

namespace fs = std::filesystem;

constexpr lxw_color_t kHeaderFill = 0xE7E6E6;
// Without it, LibreOffice shows some bools as 1 and 0.
constexpr const char* kTruthPattern = R"("TRUE";"TRUE";"FALSE")";
// The start of 2000, so that the same table always gives the same bytes.
constexpr time_t kCreated = 946'684'800;

void require(lxw_error outcome) {
  if (outcome == LXW_NO_ERROR) return;
  if (outcome == LXW_ERROR_MEMORY_MALLOC_FAILED) throw std::bad_alloc();
  // All from the first to the last of these are about its files.
  const bool unwritten = outcome >= LXW_ERROR_CREATING_XLSX_FILE && outcome <= LXW_ERROR_ZIP_CLOSE;
  throw std::runtime_error(unwritten ? kIncomplete : lxw_strerror(outcome));
}

template <class Part>
Part* made(Part* part) {
  if (part == nullptr) require(LXW_ERROR_MEMORY_MALLOC_FAILED);
  return part;
}

class Packer {
 public:
  Packer(const std::string& path, std::string folder) : folder_(std::move(folder)) {
    lxw_workbook_options options{.constant_memory = LXW_TRUE, .tmpdir = folder_.data()};
    book_.reset(made(workbook_new_opt(path.c_str(), &options)));
  }

  void pack(const std::vector<Sheet>& sheets) {
    lxw_doc_properties properties{.created = kCreated};
    require(workbook_set_properties(book_.get(), &properties));
    for (const Sheet& sheet : sheets) {
      sheet_ = &sheet;
      page_ = made(workbook_add_worksheet(book_.get(), sheet.name.c_str()));
      quote_name();
      write_header();
      for (lxw_row_t row = 0; row < sheet.rows.size(); ++row) write_row(row + 1, sheet.rows[row]);
    }
    require(workbook_close(book_.release()));
  }

 private:
  // In defined names, Excel rejects a bare `r2` or `c1_units`, which start like a cell's address.
  // The library leaves those bare, and quotes are never wrong.
  void quote_name() {
    char* quoted = made(lxw_strdup(("'" + sheet_->name + "'").c_str()));
    std::free(const_cast<char*>(page_->quoted_name));
    page_->quoted_name = quoted;
  }

  void write_header() {
    lxw_col_t at = 0;
    for (const Column& column : sheet_->columns) {
      lxw_format* format = made(workbook_add_format(book_.get()));
      format_set_bold(format);
      format_set_bg_color(format, kHeaderFill);
      format_set_bottom(format, LXW_BORDER_THIN);
      if (column.numeric) {
        format_set_align(format, LXW_ALIGN_RIGHT);
        // Clear of the filter's button.
        format_set_indent(format, 2);
      }
      require(worksheet_set_column(page_, at, at, column.width, nullptr));
      require(worksheet_write_string(page_, 0, at++, column.name.c_str(), format));
    }
    worksheet_freeze_panes(page_, 1, 0);
    // On paper, a row stays in one piece and every page has the header.
    worksheet_set_landscape(page_);
    worksheet_fit_to_pages(page_, 1, 0);
    require(worksheet_repeat_rows(page_, 0, 0));
    if (at > 0) require(worksheet_autofilter(page_, 0, 0, sheet_->rows.size(), at - 1));
  }

  void write_row(lxw_row_t at, const Row& row) {
    lxw_col_t column = 0;
    for (const CellValue& cell : row.cells) {
      const auto own = sheet_->own_formats.find({at - 1, column});
      const std::string& pattern =
          own != sheet_->own_formats.end() ? own->second : sheet_->columns[column].number_format;
      if (const auto* number = std::get_if<double>(&cell)) {
        require(worksheet_write_number(page_, at, column, *number, format_for(pattern, row.fill)));
      } else if (const auto* truth = std::get_if<bool>(&cell)) {
        require(worksheet_write_boolean(page_, at, column, int{*truth},
                                        format_for(kTruthPattern, row.fill)));
      } else if (const auto* text = std::get_if<std::string>(&cell)) {
        // Formatted as text, it stays text when someone edits it.
        require(worksheet_write_string(
            page_, at, column, text->c_str(),
            format_for(sheet_->columns[column].numeric ? pattern : "@", row.fill)));
      } else {
        require(worksheet_write_blank(page_, at, column, format_for(pattern, row.fill)));
      }
      ++column;
    }
  }

  lxw_format* format_for(const std::string& pattern, uint32_t fill) {
    if (pattern.empty() && fill == 0) return nullptr;
    lxw_format*& format = formats_[{pattern, fill}];
    if (format != nullptr) return format;
    format = made(workbook_add_format(book_.get()));
    if (!pattern.empty()) format_set_num_format(format, pattern.c_str());
    if (fill != 0) format_set_bg_color(format, fill);
    return format;
  }

  std::string folder_;
  const Sheet* sheet_ = nullptr;
  std::unique_ptr<lxw_workbook, decltype(&lxw_workbook_free)> book_{nullptr, lxw_workbook_free};
  lxw_worksheet* page_ = nullptr;
  std::map<std::pair<std::string, uint32_t>, lxw_format*> formats_;
};

std::string packed(const std::vector<Sheet>& sheets, const std::string& folder) {
  const std::string path = folder + "/table.xlsx";
  Packer(path, folder).pack(sheets);
  for (size_t at = 0; at < sheets.size(); ++at) restore_digits(path, sheets[at], at + 1);
  std::string bytes(fs::file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("its temporary file could not be read");
  return bytes;
}

}  // namespace

void tare_xlsx_pack(const std::vector<Sheet>& sheets, const std::string& folder, std::string& bytes,
                    std::string& problem) noexcept {
  try {
    bytes = packed(sheets, folder);
  } catch (const std::bad_alloc&) {
    problem = "there is not enough memory, or no room for a temporary file";
  } catch (const std::exception& failure) {
    problem = failure.what();
  }
}

}  // namespace tare::xlsx
