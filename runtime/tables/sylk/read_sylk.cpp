// Follows SYLK's records, each of which says only what has changed since the one before.
#include "runtime/tables/sylk/read_sylk.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "runtime/tables/encoding.h"
#include "runtime/tables/layout/read_sheet.h"
#include "runtime/tables/layout/sheet_builder.h"
#include "runtime/tables/sylk/sylk_text.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

// In the address of a format that a whole row or column has.
constexpr size_t kEvery = SIZE_MAX;

using SylkRecord = std::vector<std::string>;

std::optional<std::string_view> field(const SylkRecord& record, char letter) {
  for (size_t at = 1; at < record.size(); ++at) {
    if (record[at].starts_with(letter)) return std::string_view(record[at]).substr(1);
  }
  return {};
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  take(text, "\r");
  take(text, "\n");
  return trim_ascii(line);
}

class SylkReader {
 public:
  SylkReader(const FileBytes& file, Span declared)
      : file_(file), declared_(declared), sheet_(file.title(), file.name() + ", ") {}

  Sheet run(std::string_view text) {
    if (text.empty()) fail("it is empty", "save it again");
    if (split_record(take_line(text)).front() != "ID") {
      fail("it is not a SYLK file",
           "add `(format: \"csv\")` after the file's name if it is plain text");
    }
    while (!text.empty()) {
      ++line_;
      const SylkRecord record = split_record(take_line(text));
      const std::string& kind = record.front();
      if (kind == "E") return sheet_.finish();
      if (kind == "C") read_cell(record);
      if (kind == "F") read_format(record);
      if (const auto code = kind == "P" ? field(record, 'P') : std::nullopt) {
        formats_.push_back(parse_format_code(*code));
      }
      if (kind == "O") from_1904_ = field(record, 'V').value_or("0") != "0";
    }
    fail("it stops before the `E` line that ends a SYLK file",
         "it may have been saved or copied only in part; get a fresh copy");
  }

 private:
  void read_cell(const SylkRecord& record) {
    move_to(record);
    const std::string_view value = field(record, 'K').value_or("");
    if (value.empty()) {
      if (field(record, 'E') || field(record, 'S')) {
        sheet_.put(
            at_, {fmt::format("={}", field(record, 'E').value_or("...")), CellType::Uncalculated});
      }
    } else if (value.starts_with('#')) {
      sheet_.put(at_, {value, CellType::Error});
    } else if (value.starts_with('"') && !value.substr(1).ends_with('"')) {
      fail_at_line(
          fmt::format("the quote that opens `{}` is not closed on its line", excerpt(value)));
    } else if (!sheet_.put_number(at_, value, format_here())) {
      sheet_.put(at_, {sylk_text(value)});
    }
  }

  void read_format(const SylkRecord& record) {
    move_to(record);
    const std::optional<size_t> format = parse_count(field(record, 'P').value_or(""));
    // With a `D` it is the default of the whole sheet.
    if (!format || field(record, 'D')) return;
    const bool whole_line = field(record, 'R') || field(record, 'C');
    const Address line{position(record, 'R', kSheetRows).value_or(kEvery),
                       position(record, 'C', kSheetColumns).value_or(kEvery)};
    format_at_[whole_line ? line : at_] = *format;
  }

  FormatCode format_here() const {
    for (const Address address : {at_, Address{at_.row, kEvery}, Address{kEvery, at_.column}}) {
      const auto found = format_at_.find(address);
      if (found == format_at_.end() || found->second >= formats_.size()) continue;
      FormatCode format = formats_[found->second];
      format.from_1904 = from_1904_;
      return format;
    }
    return {};
  }

  void move_to(const SylkRecord& record) {
    at_ = {position(record, 'Y', kSheetRows).value_or(at_.row),
           position(record, 'X', kSheetColumns).value_or(at_.column)};
  }

  std::optional<size_t> position(const SylkRecord& record, char letter, size_t most) const {
    const std::optional<std::string_view> text = field(record, letter);
    if (!text) return {};
    const size_t number = parse_count(*text).value_or(0);
    if (number >= 1 && number <= most) return number - 1;
    fail_at_line(fmt::format("`{}{}` is not a row or column of a sheet", letter, excerpt(*text)));
  }

  [[noreturn]] void fail_at_line(std::string problem) const {
    throw Error(error(std::move(problem))
                    .in_data(line_place(file_.name(), line_))
                    .suggest("open the file in a spreadsheet and save it again"));
  }

  [[noreturn]] void fail(std::string_view cause, std::string help) const {
    throw Error(cannot_read(file_.title(), cause).at(declared_).suggest(std::move(help)));
  }

  const FileBytes& file_;
  Span declared_;
  SheetBuilder sheet_;
  size_t line_ = 1;
  Address at_;
  std::vector<FormatCode> formats_;
  std::map<Address, size_t> format_at_;
  bool from_1904_ = false;
};

Sheet sheet_of(const DataFile& from, const TableSpec& spec) {
  FileBytes file(from, spec.declared);
  return SylkReader(file, spec.declared).run(whole_text(file, spec));
}

}  // namespace

std::unique_ptr<TableBuilder> read_sylk(const FileToRead& from) {
  return read_sheet(sheet_of(from.file, from.spec), from);
}

std::vector<FoundTable> sample_sylk(const DataFile& source, const FileOptions& options,
                                    size_t most_rows) {
  std::vector<FoundTable> tables(1);
  Sheet& sheet = tables.front().cells = sheet_of(source, {.options = options});
  sheet.rows.resize(std::min(sheet.rows.size(), most_rows));
  return tables;
}

}  // namespace tare::io
