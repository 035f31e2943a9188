// Names the formats that can be written, and picks the writer for one.
#include "runtime/tables/write_table.h"

#include <array>

#include "runtime/tables/write/writers.h"
#include "support/text/strings.h"

namespace tare {
namespace {

constexpr std::array<std::pair<std::string_view, TableFormat>, 5> kWrittenFormats = {
    {{"csv", TableFormat::Csv},
     {"tsv", TableFormat::Tsv},
     {"json", TableFormat::Json},
     {"xlsx", TableFormat::Xlsx},
     {"markdown", TableFormat::Markdown}}};

}  // namespace

std::optional<TableFormat> table_format_named(std::string_view name) {
  const std::string folded = io::fold_case(name);
  if (folded == "md") return TableFormat::Markdown;
  for (const auto& [known, format] : kWrittenFormats) {
    if (known == folded) return format;
  }
  return {};
}

std::vector<std::string> table_format_names() {
  std::vector<std::string> names;
  names.reserve(kWrittenFormats.size());
  for (const auto& [name, format] : kWrittenFormats) names.emplace_back(name);
  return names;
}

std::unique_ptr<BookWriter> make_book_writer(TableFormat format, const Record& params,
                                             OutputFile& file) {
  return format == TableFormat::Xlsx ? io::make_xlsx_book_writer(params, file)
                                     : io::make_json_book_writer(params, file);
}

std::unique_ptr<TableWriter> make_table_writer(const WriteOptions& options,
                                               std::vector<ResultColumn> columns,
                                               OutputFile& file) {
  if (options.format == TableFormat::Json) return io::make_json_writer(columns, file);
  if (options.format == TableFormat::Xlsx)
    return io::make_xlsx_writer(options, std::move(columns), file);
  if (options.format == TableFormat::Markdown)
    return io::make_markdown_writer(std::move(columns), file);
  return io::make_delimited_writer(options.format == TableFormat::Tsv ? '\t' : ',', options.raw,
                                   std::move(columns), file);
}

}  // namespace tare
