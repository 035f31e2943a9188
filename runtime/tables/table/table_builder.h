// Joins the batches that any format supplies into one checked table.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <shared_mutex>

#include "runtime/tables/layout/totals.h"
#include "runtime/tables/read_table.h"
#include "runtime/tables/table/batch.h"

namespace tare::io {

class TableBuilder;

// Names a row by its origin, or the cell of that row which a declared column reads.
using PlaceNamer = std::function<Place(uint64_t origin, std::optional<size_t> column)>;

// More than the cells of any sheet, and than the lines of any file or the origins of its sheets.
inline constexpr uint64_t kOriginsInSheet = uint64_t{1} << 26;
inline constexpr uint64_t kOriginsInFile = uint64_t{1} << 42;

// What a format supplies.
struct RowSource {
  Setting setting = Setting::File;
  DecimalMark decimal;
  bool point_if_unsure = true;
  bool is_workbook = false;
  bool has_formulas = false;
  // It is kept with the table, so it must own what it uses.
  PlaceNamer place;
  // Adds every row. It is called again if the decimal mark was guessed wrongly.
  std::function<void(TableBuilder& table)> fill;
  // Rows that `fill` leaves out for summing up the others, and the cell that each column would
  // read.
  std::vector<TotalsRow> totals;
  std::vector<std::optional<size_t>> positions;
  // What this file lacks, which is a mistake unless another file of the table has it: its records
  // as a whole, or in all of them the field for a declared column.
  std::optional<Diagnostic> no_records;
  std::map<size_t, Diagnostic> absent_columns;
};

// Throws `Error` if no table can have so many.
void require_room_for(size_t count, const TableSpec& spec, std::string_view noun = "row");

class TableBuilder {
 public:
  // How many rows, items, stored texts and bytes a column has.
  using Extent = std::array<size_t, 4>;

  // Room in the table for one batch, which cannot move while this is held.
  struct Slot {
    std::vector<Extent> starts;
    std::shared_lock<std::shared_mutex> lock;
  };

  static std::unique_ptr<TableBuilder> read(const TableSpec& spec, const RowSource& source,
                                            const RowFilter& filter);
  // The rows of one or more unfinished tables, in their order.
  static std::unique_ptr<TableBuilder> join(const TableSpec& spec,
                                            std::vector<std::unique_ptr<TableBuilder>> parts,
                                            uint64_t origins_in_part = kOriginsInFile);
  TableBuilder(const TableSpec& spec, RowSource source, const RowFilter& filter);

  Batch make_batch() const { return {spec_, source_.decimal, filter_ != nullptr, notes_signs_}; }
  // A column that already has all its rows, and that the batches leave out.
  void take_whole(size_t column, ColumnData data);
  // One call at a time, in the order of the rows. The batch's origins count from `first_origin`,
  // and `progress` is the share of all rows that there are with it.
  Slot reserve(Batch& batch, uint64_t first_origin, double progress);
  // Any number of calls at a time.
  void store(const Batch& batch, Slot slot);
  void add_only_batch(Batch& batch) { store(batch, reserve(batch, 0, 1)); }

  // Before it is joined to the parts from other files.
  void name_file(const std::string& path);

  // Applies the filter and checks the keys. Throws `Error` with the mistakes.
  TableData finish(Workers& workers);

 private:
  void add_rows(Mistakes& mistakes, const Origins& origins, uint64_t first_origin);
  void append(TableBuilder& part, uint64_t first_origin, double progress);
  void fit_columns();
  void require_declared_parts() const;
  void take_mistakes(Mistakes& more, uint64_t first_origin);
  void make_room(size_t column, double progress);
  Buffer<uint8_t> apply_filter();
  // Nothing if the `where` cannot be worked out, which `finish` reports.
  std::optional<Buffer<uint8_t>> rows_kept();
  std::optional<std::vector<DecimalEvidence>> evidence_of_kept_rows() const;
  void note_totals();

  const TableSpec& spec_;
  RowSource source_;
  const RowFilter& filter_;
  TableData data_;
  std::vector<Extent> extents_;
  std::set<size_t> whole_columns_;
  std::shared_mutex growing_;
  std::shared_ptr<Origins> origins_ = std::make_shared<Origins>();
  Mistakes mistakes_;
  size_t firm_mistakes_ = 0;
  std::set<Flaw> met_once_;
  std::vector<DecimalEvidence> evidence_;
  bool notes_signs_ = false;
  std::vector<Batch::Sign> signs_;
};

}  // namespace tare::io
