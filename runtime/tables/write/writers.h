// The writer for each format.
#pragma once

#include "runtime/tables/write_table.h"

namespace tare::io {

std::unique_ptr<TableWriter> make_delimited_writer(char separator, bool raw,
                                                   std::vector<ResultColumn> columns,
                                                   OutputFile& file);
std::unique_ptr<TableWriter> make_json_writer(const std::vector<ResultColumn>& columns,
                                              OutputFile& file);
std::unique_ptr<TableWriter> make_markdown_writer(std::vector<ResultColumn> columns,
                                                  OutputFile& file);
std::unique_ptr<TableWriter> make_xlsx_writer(const WriteOptions& options,
                                              std::vector<ResultColumn> columns, OutputFile& file);

std::unique_ptr<BookWriter> make_json_book_writer(const Record& params, OutputFile& file);
std::unique_ptr<BookWriter> make_xlsx_book_writer(const Record& params, OutputFile& file);

}  // namespace tare::io
