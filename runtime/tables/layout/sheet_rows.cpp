// Walks the rows under a header: each is one record, or in a grid one for each inner cell.
#include "runtime/tables/layout/sheet_rows.h"

#include "runtime/tables/layout/column_sources.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/layout/row_judge.h"
#include "runtime/tables/reading_watch.h"

namespace tare::io {
namespace {

// A grid's three columns, in the order of their names.
enum GridPart : uint8_t { kGridRow, kGridColumn, kGridValue };

// Where the records are. A record's origin is `row * stride + column`, where the column is that
// of the inner cell in a grid, and otherwise 0.
struct Layout {
  bool grid = false;
  size_t header_row = 0;
  size_t label_column = 0;
  size_t stride = 1;
  ColumnSources sources;

  // The row and column of the cell that has a record's `source`.
  std::pair<size_t, size_t> locate(uint64_t origin, size_t source) const {
    const size_t row = origin / stride;
    if (!grid) return {row, source};
    return {source == kGridColumn ? header_row : row,
            source == kGridRow ? label_column : origin % stride};
  }
};

class SheetRows {
 public:
  SheetRows(const Sheet& sheet, const TableSpec& spec)
      : spec_(spec), view_(sheet, spec), header_(require_header(view_, spec)) {
    if (!spec.options.grid) {
      layout_.sources = match_columns(view_, header_, spec);
      if (!spec.is_one_value) totals_ = totals_in_view();
      return;
    }
    const Header parts{header_.first_row, header_.end_row, {"$row", "$column", "$value"}};
    layout_ = {.grid = true,
               .header_row = header_.end_row - 1,
               .label_column = std::min(view_.leftmost_filled(header_.first_row).value_or(SIZE_MAX),
                                        header_.names.size()),
               .stride = std::max<size_t>(header_.names.size(), 1),
               .sources = match_columns(view_, parts, spec)};
  }

  PlaceNamer places() const {
    return
        [layout = layout_, place = view_.places()](uint64_t origin, std::optional<size_t> column) {
          std::optional<size_t> source = column ? layout.sources[*column] : std::nullopt;
          if (layout.grid && !source) source = kGridValue;
          if (!source) return place(origin, {});
          const auto [row, cell] = layout.locate(origin, *source);
          return place(row, cell);
        };
  }

  const ColumnSources& sources() const { return layout_.sources; }
  const std::vector<TotalsRow>& totals() const { return totals_; }

  void fill(TableBuilder& table) const {
    Batch batch = table.make_batch();
    const RowJudge judge = make_judge();

    for (size_t row = first_row(); row < view_.height(); ++row) {
      ReadingWatch::report_row(row, view_.height());
      const std::vector<Cell> cells = view_.row(row);
      if (is_passed_over(row, cells)) continue;
      const RowJudge::Verdict verdict = judge.judge(cells);

      if (verdict.repeats_header) continue;
      if (verdict.flaw != Flaw::None) {
        batch.refuse_row(row * layout_.stride, verdict.flaw, verdict.text);
        // The rows of the other table would only add puzzling mistakes.
        if (verdict.flaw == Flaw::OtherHeader) break;
      } else if (layout_.grid) {
        add_grid_row(row, batch);
      } else {
        add_record(row, batch);
      }
    }
    table.add_only_batch(batch);
  }

  std::vector<size_t> record_rows() const {
    std::vector<size_t> rows;
    const RowJudge judge = make_judge();
    for (size_t row = first_row(); row < view_.height(); ++row) {
      const std::vector<Cell> cells = view_.row(row);
      if (is_passed_over(row, cells)) continue;
      const RowJudge::Verdict verdict = judge.judge(cells);
      if (verdict.flaw == Flaw::OtherHeader) break;
      if (!verdict.repeats_header) rows.push_back(view_.rows_before() + row);
    }
    return rows;
  }

 private:
  // Where every column is worked out, a row of formulas that show nothing today is a row too.
  bool is_passed_over(size_t row, const std::vector<Cell>& cells) const {
    if (is_among(totals_, row)) return true;
    if (!is_empty_or_comment(cells, margin(), spec_.options)) return false;
    if (layout_.grid || !std::ranges::all_of(cells, &Cell::blank)) return true;
    bool has_formula = false;
    for (size_t column = 0; column < layout_.sources.size(); ++column) {
      const std::optional<size_t>& source = layout_.sources[column];
      if (source && !spec_.columns[column].overridable) return true;
      has_formula = has_formula || (source && view_.holds_formula(row, *source));
    }
    return !has_formula;
  }

  size_t first_row() const { return header_.end_row + spec_.options.skip; }
  size_t margin() const { return layout_.grid ? layout_.label_column : header_.margin; }

  RowJudge make_judge() const {
    return {view_, header_, spec_, layout_.grid ? ColumnSources{} : layout_.sources};
  }

  std::vector<TotalsRow> totals_in_view() const {
    return find_totals(first_row(), view_.height(), [&, judge = make_judge()](size_t row) {
      std::vector<Cell> cells = view_.row(row);
      if (is_empty_or_comment(cells, margin(), spec_.options) || judge.judge(cells).repeats_header)
        cells.clear();
      return cells;
    });
  }

  void add_grid_row(size_t row, Batch& batch) const {
    for (size_t column = layout_.label_column + 1; column < header_.names.size(); ++column) {
      if (header_.names[column].empty() && view_.at(row, column).blank()) continue;
      add_record(row * layout_.stride + column, batch);
    }
  }

  void add_record(uint64_t origin, Batch& batch) const {
    const size_t row = batch.origins().rows();
    batch.add_rows(origin, 1);
    for (size_t column = 0; column < layout_.sources.size(); ++column) {
      const std::optional<size_t>& source = layout_.sources[column];
      const ColumnSpec& declared = spec_.columns[column];
      if (source) {
        const auto [line, cell] = layout_.locate(origin, *source);
        const bool is_worked_out = declared.overridable && view_.holds_formula(line, cell);
        batch.read(column, row, is_worked_out ? Cell{} : cell_of(origin, *source));
      } else if (declared.header == kRowColumn) {
        const size_t number = view_.rows_before() + origin + 1;
        batch.read(column, row,
                   {std::to_string(number), CellType::Number, static_cast<double>(number)});
      } else {
        batch.read(column, row,
                   declared.header == kSheetColumn ? Cell{view_.sheet().title} : Cell{});
      }
    }
  }

  Cell cell_of(uint64_t origin, size_t source) const {
    const auto [row, column] = layout_.locate(origin, source);
    const bool joined = row == layout_.header_row && header_.end_row - header_.first_row > 1;
    return layout_.grid && joined ? Cell{header_.names[column]} : view_.at(row, column);
  }

  const TableSpec& spec_;
  View view_;
  Header header_;
  Layout layout_;
  std::vector<TotalsRow> totals_;
};

}  // namespace

bool is_empty_or_comment(std::span<const Cell> row, size_t margin, const FileOptions& options) {
  const size_t first = std::ranges::find_if_not(row, &Cell::blank) - row.begin();
  return first == row.size() || (first <= margin && is_comment(row[first].text, options));
}

bool is_empty_or_comment(const View& view, size_t row, size_t margin, const FileOptions& options) {
  return is_empty_or_comment(view.row(row), margin, options);
}

std::vector<size_t> record_rows(const Sheet& sheet, const TableSpec& spec) {
  return SheetRows(sheet, spec).record_rows();
}

RowSource rows_of_sheet(const Sheet& sheet, const TableSpec& spec, RowSource source) {
  const SheetRows rows(sheet, spec);
  source.place = rows.places();
  source.totals = rows.totals();
  source.positions = rows.sources();
  source.fill = [rows](TableBuilder& table) { rows.fill(table); };
  return source;
}

}  // namespace tare::io
