// Writes results as files that other programs read.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/tables/result_table.h"
#include "runtime/tables/row_mark.h"
#include "support/json/json.h"
#include "support/platform/output_file.h"

namespace tare {

enum class TableFormat : uint8_t { Csv, Tsv, Json, Xlsx, Markdown };

// From "csv" and the like, which is also how a file's name ends, or from "md". Any letter case.
std::optional<TableFormat> table_format_named(std::string_view name);
std::vector<std::string> table_format_names();

struct WriteOptions {
  TableFormat format = TableFormat::Csv;
  std::string table_name;
  // Leaves out the `'` that stops a spreadsheet from taking text for a formula.
  bool raw = false;
  // For a workbook: one for each check that is about the table's rows.
  std::vector<RowMark> marks;
};

class TableWriter {
 public:
  virtual ~TableWriter() = default;
  virtual void write(std::span<const ResultRow> rows) = 0;
  virtual void finish() = 0;
};

// Params and many tables, in one file.
class BookWriter {
 public:
  virtual ~BookWriter() = default;
  // Finish each table before adding the next.
  virtual std::unique_ptr<TableWriter> add_table(const WriteOptions& options,
                                                 std::vector<ResultColumn> columns) = 0;
  virtual void finish() = 0;
};

// For JSON or a workbook.
std::unique_ptr<BookWriter> make_book_writer(TableFormat format, const Record& params,
                                             OutputFile& file);

std::unique_ptr<TableWriter> make_table_writer(const WriteOptions& options,
                                               std::vector<ResultColumn> columns, OutputFile& file);

}  // namespace tare
