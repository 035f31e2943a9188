// The steps from bytes to a table: encoding, separator, header, rows.
#include "runtime/tables/delimited/read_delimited.h"

#include <algorithm>

#include "runtime/tables/delimited/closing_rows.h"
#include "runtime/tables/encoding.h"
#include "runtime/tables/layout/column_sources.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

// A wrong guess only costs time.
char guess_decimal_mark(const Sheet& top, char separator) {
  if (separator == ',') return '.';
  int lead_of_commas = 0;
  for (size_t row = 0; row < std::min(top.rows.size(), kHeaderSearchRows); ++row) {
    for (const Cell& cell : top.rows[row]) {
      lead_of_commas += parse_number(cell.text, ',') ? 1 : 0;
      lead_of_commas -= parse_number(cell.text, '.') ? 1 : 0;
    }
  }
  // Spreadsheets separate with semicolons where the comma is the decimal mark.
  return lead_of_commas > 0 || (lead_of_commas == 0 && separator == ';') ? ',' : '.';
}

RowSource source_for(const Sheet& top, const FileOptions& options, char separator) {
  return {.decimal = options.decimal
                         ? DecimalMark{*options.decimal}
                         : DecimalMark{guess_decimal_mark(top, separator), DecimalMark::Guessed},
          .point_if_unsure = separator == ','};
}

class DelimitedReading {
 public:
  DelimitedReading(const TableSpec& spec, const DelimitedFile& from, const RowFilter& filter,
                   Workers& workers)
      : spec_(spec),
        from_(from),
        filter_(filter),
        workers_(workers),
        file_(from.file, spec.declared) {}

  std::unique_ptr<TableBuilder> run() {
    decode(file_, spec_);
    std::unique_ptr<TableBuilder> table = read_rows();

    file_.require_unchanged();
    return table;
  }

 private:
  std::unique_ptr<TableBuilder> read_rows() {
    const DelimitedText text(file_, spec_, from_.usual_separator);
    const FileOptions& options = spec_.options;
    return options.cells || options.transpose || options.grid ? read_as_sheet(text)
                                                              : read_in_chunks(text);
  }

  std::unique_ptr<TableBuilder> read_as_sheet(const DelimitedText& text) {
    const TextSheet all = text.first_rows(cell_range(spec_).bottom);
    if (all.fault) throw Error(*all.fault);
    const RowSource source = source_for(all.sheet, spec_.options, text.separator());
    return TableBuilder::read(spec_, rows_of_sheet(all.sheet, spec_, source), filter_);
  }

  std::unique_ptr<TableBuilder> read_in_chunks(const DelimitedText& text) {
    const size_t skip = std::max(spec_.options.skip, 0);
    const TextSheet top = text.first_rows(text.header_rows() + skip + kHeaderSearchRows);
    Body body = find_body(top, skip, text.separator());
    RowSource source = source_for(top.sheet, spec_.options, text.separator());
    source.totals = take_totals(body);
    source.positions = body.sources;
    source.place = [name = file_.name(), sources = body.sources](uint64_t line,
                                                                 std::optional<size_t> column) {
      const size_t position = column ? sources[*column].value_or(kNoPosition) : kNoPosition;
      return Place{.name = line_place(name, line),
                   .cell = {.address = {static_cast<size_t>(line), position}}};
    };
    source.fill = [&](TableBuilder& table) { read_chunks(body, table, workers_); };
    return TableBuilder::read(spec_, source, filter_);
  }

  Body find_body(const TextSheet& top, size_t skip, char separator) const {
    const View view(top.sheet, spec_);
    // A broken quote hides the rows after it, and the header may be among them.
    const Header likely = find_header(view, spec_);
    if (top.fault && (likely.matches == 0 || likely.end_row + skip > view.height())) {
      throw Error(*top.fault);
    }
    const Header header = require_header(view, spec_);
    const ColumnSources sources = match_columns(view, header, spec_);
    return {.file = file_,
            .options = spec_.options,
            .separator = separator,
            .start = top.starts[std::min(header.end_row + skip, view.height())],
            .header_width = header.names.size(),
            .margin = header.margin,
            .sources = sources,
            .judge = RowJudge(view, header, spec_, sources),
            .chunk_bytes = from_.chunk_bytes};
  }

  const TableSpec& spec_;
  const DelimitedFile& from_;
  const RowFilter& filter_;
  Workers& workers_;
  FileBytes file_;
};

}  // namespace

std::unique_ptr<TableBuilder> read_delimited(const TableSpec& spec, const DelimitedFile& from,
                                             const RowFilter& filter, Workers& workers) {
  return DelimitedReading(spec, from, filter, workers).run();
}

std::vector<FoundTable> sample_delimited(const DelimitedFile& from, const FileOptions& options,
                                         size_t most_rows) {
  const TableSpec spec{.options = options};
  FileBytes file(from.file, {});
  decode(file, spec);
  TextSheet text = DelimitedText(file, spec, from.usual_separator).first_rows(most_rows);

  if (text.fault) throw Error(*text.fault);
  std::vector<FoundTable> tables;
  tables.push_back({.options = options, .cells = std::move(text.sheet)});
  return tables;
}

}  // namespace tare::io
