// Reads a declared table. Each function gives the whole table, or throws `Error` with every bad
// cell and every blank or repeated key (the first 20, and a count).
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "grammar/syntax.h"
#include "runtime/tables/table_data.h"
#include "runtime/tables/table_spec.h"
#include "support/platform/file_access.h"
#include "support/platform/workers.h"

namespace tare {

class HostTable;
namespace io {
class SharedFiles;
}  // namespace io

// A table's `where`: given all rows, in which only the columns that have `filters` can be trusted,
// it answers 1 for each row to keep.
using RowFilter = std::function<Buffer<uint8_t>(const TableData& all_rows)>;

// `path` is opened and named in messages as it is given; "-" is standard input. The rows of
// the files that a glob matches are joined in name order.
TableData read_table_file(const TableSpec& spec, const std::string& path, const RowFilter& filter,
                          Workers& workers, const FileAccess& files = {},
                          io::SharedFiles* shared = nullptr);

// The result may borrow the host's columns, and keeps `host` alive.
TableData read_host_table(const TableSpec& spec, std::shared_ptr<const HostTable> host,
                          const RowFilter& filter, Workers& workers);

// The first row is the header.
TableData read_written_rows(const TableSpec& spec, std::span<const syntax::WrittenRow> rows);

// One value typed outside a table, as for `--set`: read as a cell is, with a decimal point and
// without `scale`, and left in the declared measure. `none` or nothing is missing where that is
// allowed. Throws `Error`, with `place` as its `data_place`.
Value read_value(const ColumnSpec& column, std::string_view text, const std::string& place);

}  // namespace tare
