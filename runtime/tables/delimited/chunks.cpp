// A chunk has the records that start in it. Its task guesses that the first follows the first line
// end, reads them into a batch, and then waits for its turn. By then the chunk before has said
// where it really ended: if a quoted line break made the guess wrong, the task reads again.
#include "runtime/tables/delimited/chunks.h"

#include <utility>

#include "runtime/tables/delimited/quick_cells.h"
#include "runtime/tables/delimited/records.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "runtime/tables/table/turns.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

// The header, in which the cell has no digit, cannot pass.
bool starts_as_number(const char* cell) {
  return is_digit(cell[0]) ||
         ((cell[0] == '"' || cell[0] == '-' || cell[0] == ' ') && is_digit(cell[1]));
}

// One thread's working memory.
class ChunkReader {
 public:
  ChunkReader(const Body& body, const TableBuilder& table)
      : records(body.file, body.separator), batch(table.make_batch()), body_(body) {}

  // Turns the records into the batch.
  void read_records() {
    batch.clear();
    choose_rows();
    for (size_t column = 0; column < body_.sources.size(); ++column) {
      read_column(records, rows_.span(), body_.sources[column].value_or(SIZE_MAX), batch, column);
    }
  }

  Records records;
  Batch batch;

 private:
  void choose_rows() {
    rows_.clear();
    size_t record = 0;
    for (const Records::Fault& fault : records.faults()) {
      choose_rows(record, fault.record);
      batch.refuse_row(fault.line, fault.flaw, fault.text);
      record = fault.record + 1;
    }
    choose_rows(record, records.size());
  }

  void choose_rows(size_t begin, size_t end) {
    if (begin >= end) return;
    const std::vector<uint64_t>& totals = body_.totals_offsets;
    const auto next_totals = std::ranges::lower_bound(totals, records.offset_of(begin));
    const bool has_others = body_.options.comment || !body_.judge.telling_column() ||
                            (next_totals != totals.end() && *next_totals < records.end());
    const size_t telling = body_.judge.telling_column().value_or(0);
    RowCells* const out = rows_.room(records.size());
    size_t count = 0;
    // The records from here up to the present one are all rows.
    size_t run = begin;
    for (size_t record = begin; record < end; ++record) {
      const uint32_t first = records.first_cell(record);
      const RowCells cells{first, records.first_cell(record + 1) - first};
      const bool ordinary = !has_others && cells.count <= body_.header_width &&
                            telling < cells.count &&
                            starts_as_number(records.bytes() + records.starts()[first + telling]);
      if (ordinary || admit(record, cells)) {
        out[count++] = cells;
      } else {
        add_origins(std::exchange(run, record + 1), record);
      }
    }
    add_origins(run, end);
    rows_.advance(count);
  }

  void add_origins(size_t begin, size_t end) {
    if (begin >= end) return;
    const uint64_t line = records.line_of(begin);
    if (records.line_of(end - 1) - line == end - 1 - begin)
      return batch.add_rows(line, end - begin);
    for (size_t record = begin; record < end; ++record) batch.add_rows(records.line_of(record), 1);
  }

  bool admit(size_t record, RowCells cells) {
    const std::span<const Cell> row = cells_.of(records, record);
    if (is_empty_or_comment(row, body_.margin, body_.options)) {
      // In a file of one column, this is how a blank cell differs from an empty line.
      return body_.header_width == 1 && records.raw(cells.first).starts_with("\"\"") &&
             row.front().blank();
    }
    if (std::ranges::binary_search(body_.totals_offsets, records.offset_of(record))) return false;
    const RowJudge::Verdict verdict = body_.judge.judge(row);
    if (verdict.flaw != Flaw::None)
      batch.refuse_row(records.line_of(record), verdict.flaw, verdict.text);
    return verdict.flaw == Flaw::None && !verdict.repeats_header;
  }

  const Body& body_;
  Pile<RowCells> rows_;
  RecordCells cells_;
};

class ChunkedReading {
 public:
  ChunkedReading(const Body& body, TableBuilder& table)
      : body_(body), table_(table), next_(body.start) {}

  void run(Workers& workers) {
    const size_t chunks = (size() + body_.chunk_bytes - 1) / body_.chunk_bytes;
    std::vector<std::unique_ptr<ChunkReader>> readers(workers.size());
    turns_.run(workers, chunks, [&](size_t chunk, int worker) {
      if (!readers[worker]) readers[worker] = std::make_unique<ChunkReader>(body_, table_);
      read_chunk(chunk, *readers[worker]);
    });
  }

 private:
  uint64_t size() const { return body_.file.size() - body_.start.offset; }

  void read_chunk(size_t chunk, ChunkReader& reader) {
    const uint64_t begin = body_.start.offset + chunk * body_.chunk_bytes;
    const uint64_t limit = std::min(begin + body_.chunk_bytes, body_.file.size());
    const std::optional<uint64_t> guess = chunk == 0 ? begin : next_line_start(body_.file, begin);
    const bool guessed = guess && reader.records.try_split(*guess, limit);
    if (guessed) reader.read_records();

    if (!turns_.wait_for(chunk)) return;
    if (!guessed || guess != next_.offset) {
      reader.records.split(next_.offset, limit);
      reader.read_records();
    }
    const uint64_t end = reader.records.end();
    const double progress =
        static_cast<double>(end - body_.start.offset) / static_cast<double>(size());
    TableBuilder::Slot slot = table_.reserve(reader.batch, next_.line, progress);
    next_ = {end, next_.line + reader.records.line_of(reader.records.size())};
    turns_.pass(chunk);

    table_.store(reader.batch, std::move(slot));
  }

  const Body& body_;
  TableBuilder& table_;
  Turns turns_;
  // Only the task whose turn it is may touch this.
  TextPosition next_;
};

}  // namespace

void read_chunks(const Body& body, TableBuilder& table, Workers& workers) {
  ChunkedReading(body, table).run(workers);
}

}  // namespace tare::io
