// Matches a host's columns to the declared ones, borrows those it can, and reads the rest.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <span>
#include <utility>
#include <vector>

#include "runtime/tables/host/host_cells.h"
#include "runtime/tables/layout/column_sources.h"
#include "runtime/tables/layout/header.h"
#include "runtime/tables/table/table_builder.h"
#include "support/text/strings.h"

namespace tare {
namespace {

using namespace io;

constexpr size_t kBatchRows = size_t{1} << 14;
constexpr size_t kBatchesForEachWorker = 4;

std::string title_of(const TableSpec& spec) {
  return fmt::format("the data bound to `{}`", spec.name);
}

// The options that lay out a file do not apply, and only a file has a `$file` or a `$row`.
ColumnSources match_names(TableSpec spec, const HostTable& host) {
  Header header;
  for (const HostTable::Column& column : host.columns) header.names.emplace_back(trim(column.name));
  spec.options = {};
  for (ColumnSpec& column : spec.columns) {
    if (column.header && column.header->starts_with('$') &&
        std::ranges::count(header.names, *column.header) == 0) {
      column.header.reset();
    }
  }
  Sheet sheet;
  sheet.name = title_of(spec);
  sheet.place = [&](std::optional<size_t>, std::optional<size_t>) { return Place{sheet.name}; };
  return match_columns(View(sheet, spec), header, spec);
}

void require_readable(const TableSpec& spec, const HostTable& host, const ColumnSources& sources) {
  Diagnostics problems;
  for (size_t index = 0; index < sources.size(); ++index) {
    const std::optional<size_t>& source = sources[index];
    if (!source) continue;
    const ColumnSpec& declared = spec.columns[index];
    const HostTable::Column& column = host.columns[*source];
    const auto refuse = [&](const std::string& contents, const std::string& help) {
      problems.push_back(
          error(fmt::format("the column `{}` of {} holds {}, which `{}` cannot take",
                            excerpt(column.name), title_of(spec), contents, declared.name))
              .at(declared.declared, "declared here")
              .suggest(help));
    };
    if (!column.unreadable.empty()) {
      refuse(column.unreadable, "turn it into numbers, bools or text before you bind it");
    } else if (column.lists && !declared.list) {
      refuse("lists", fmt::format("declare `{}` with `list of`", declared.name));
    }
  }
  if (!problems.empty()) throw Error(std::move(problems));
}

std::vector<TotalsRow> totals_in(const HostTable& host) {
  std::vector<size_t> starts = {0};
  for (const HostTable::Chunk& chunk : host.chunks) starts.push_back(starts.back() + chunk.rows);
  std::vector<std::string> spellings(host.columns.size());
  return find_totals(0, starts.back(), [&](size_t row) {
    const size_t part = std::ranges::upper_bound(starts, row) - starts.begin() - 1;
    const HostTable::Chunk& chunk = host.chunks[part];
    std::vector<Cell> cells(chunk.gaps.at(row - starts[part]) ? 0 : host.columns.size());
    for (size_t column = 0; column < cells.size(); ++column) {
      const auto [array, index] = chunk.arrays[column].locate(row - starts[part]);
      if (array != nullptr && !array->holds_lists())
        cells[column] = array->cell(index, spellings[column]);
    }
    return cells;
  });
}

class HostReading {
 public:
  HostReading(const TableSpec& spec, const HostTable& host, Workers& workers)
      : sources(match_names(spec, host)), host_(host), workers_(workers) {
    require_readable(spec, host, sources);
    totals = totals_in(host);
    for (size_t column = 0; column < sources.size(); ++column) {
      const std::optional<size_t>& source = sources[column];
      columns_.emplace_back(spec, column, source, source && host.columns[*source].percentages);
    }
    auto next_totals = totals.begin();
    for (size_t above = 0; const HostTable::Chunk& chunk : host.chunks) {
      require_room_for(above + chunk.rows, spec);
      for (size_t first = 0; first < chunk.rows;) {
        const size_t stop = next_totals == totals.end() ? SIZE_MAX : next_totals->origin - above;
        const size_t count = std::min({kBatchRows, chunk.rows - first, stop - first});
        if (count == 0) {
          ++next_totals;
          ++first;
          continue;
        }
        pieces_.push_back({&chunk, first, count});
        origins_.push_back(above + first);
        rows_ += count;
        first += count;
      }
      above += chunk.rows;
    }
  }

  ColumnSources sources;
  std::vector<TotalsRow> totals;

  void fill(TableBuilder& table) const {
    std::vector<const HostCells*> copied;
    for (size_t column = 0; column < columns_.size(); ++column) {
      if (usable_in_place(columns_[column])) {
        table.take_whole(column, columns_[column].borrow(host_.chunks.front()));
      } else {
        copied.push_back(&columns_[column]);
      }
    }
    if (!copied.empty()) return copy(copied, table);
    Batch batch = table.make_batch();
    batch.add_rows(0, rows_);
    table.add_only_batch(batch);
  }

 private:
  bool usable_in_place(const HostCells& column) const {
    if (host_.chunks.size() != 1 || pieces_.empty() || !totals.empty()) return false;
    std::atomic<bool> usable = true;
    workers_.run(pieces_.size(), [&](size_t piece, int) {
      if (usable && !column.usable_in_place(pieces_[piece])) usable = false;
    });
    return usable;
  }

  // A few batches are read at once, given their room in order, and then stored at once.
  void copy(const std::vector<const HostCells*>& columns, TableBuilder& table) const {
    const size_t at_once = std::min(pieces_.size(), workers_.size() * kBatchesForEachWorker);
    std::vector<Batch> batches;
    while (batches.size() < at_once) batches.push_back(table.make_batch());
    std::vector<TableBuilder::Slot> slots(at_once);
    size_t done = 0;
    for (std::span rest(pieces_); !rest.empty();) {
      const size_t count = std::min(at_once, rest.size());
      workers_.run(count, [&](size_t piece, int) {
        batches[piece].clear();
        batches[piece].add_rows(0, rest[piece].count);
        for (const HostCells* column : columns) column->read(rest[piece], batches[piece]);
      });
      for (size_t piece = 0; piece < count; ++piece) {
        const size_t first_row = origins_[&rest[piece] - pieces_.data()];
        done += rest[piece].count;
        const double progress = static_cast<double>(done) / static_cast<double>(rows_);
        slots[piece] = {table.reserve(batches[piece], first_row, progress).starts};
      }
      workers_.run(
          count, [&](size_t piece, int) { table.store(batches[piece], std::move(slots[piece])); });
      rest = rest.subspan(count);
    }
  }

  const HostTable& host_;
  Workers& workers_;
  std::vector<HostCells> columns_;
  std::vector<HostRows> pieces_;
  std::vector<size_t> origins_;  // of each piece
  size_t rows_ = 0;
};

}  // namespace

TableData read_host_table(const TableSpec& spec, std::shared_ptr<const HostTable> host,
                          const RowFilter& filter, Workers& workers) {
  const HostReading reading(spec, *host, workers);
  const RowSource source{
      .setting = spec.options.decimal ? Setting::File : Setting::Host,
      .decimal = {spec.options.decimal.value_or('.')},
      .place =
          [title = title_of(spec)](uint64_t row, std::optional<size_t>) {
            return Place{fmt::format("row {} (index {}) of {}", row + 1, row, title)};
          },
      .fill = [&](TableBuilder& table) { reading.fill(table); },
      .totals = reading.totals,
      .positions = reading.sources};
  TableData data = TableBuilder::read(spec, source, filter)->finish(workers);
  data.lender = std::move(host);
  return data;
}

}  // namespace tare
