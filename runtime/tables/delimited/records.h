// Splits a stretch of delimited text into records and cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "runtime/tables/cells/column_items.h"
#include "runtime/tables/cells/flaw.h"
#include "support/platform/file_bytes.h"

namespace tare::io {

// A quote opens a quoted cell only at the cell's start, after any spaces; elsewhere it is text.
// A cell that goes on after its closing quote, like `"Big" Joe`, is taken as typed, unless its
// quotes hold a separator or a line break: then one of them is probably a stray. So are quotes
// around lines that read as rows.
class Records {
 public:
  // This many bytes may be read past the end of any cell.
  static constexpr size_t kPadding = 80;

  // A record whose cells cannot be trusted.
  struct Fault {
    size_t record;
    uint64_t line;
    Flaw flaw;
    std::string text;
  };

  Records(const FileBytes& file, char separator) : file_(file), separator_(separator) {}

  // Takes the records that start in [begin, limit), given that one starts at `begin`.
  void split(uint64_t begin, uint64_t limit);
  // The same, but it gives up if the last record ends far past `limit`, as a wrong `begin` causes.
  bool try_split(uint64_t begin, uint64_t limit);

  size_t size() const { return count_; }
  // In the file. After a fault that nothing can be read past, it is the file's end.
  uint64_t end() const { return end_; }
  // In the file.
  uint64_t offset_of(size_t record) const { return begin_ + starts_[first_cells_[record]]; }
  // Counting from 0. For `size()`, it is the line after the last.
  uint64_t line_of(size_t record) const {
    return record + (inner_breaks_.empty() ? 0 : inner_breaks_before(record));
  }
  // In order, at most one for a record. One that ends the reading has the record `size()`.
  const std::vector<Fault>& faults() const { return faults_; }

  // Cells are numbered through all records. For `size()`, it is the number of cells.
  uint32_t first_cell(size_t record) const { return first_cells_[record]; }
  // Cell `n` is from `starts()[n]` up to the byte before `starts()[n + 1]`.
  const uint32_t* starts() const { return starts_; }
  const char* bytes() const { return bytes_; }
  std::string_view raw(size_t cell) const {
    return {bytes_ + starts_[cell], starts_[cell + 1] - starts_[cell] - 1};
  }
  // Without its quotes, spaces and guard. It may point into `scratch`.
  std::string_view text(size_t cell, std::string& scratch) const;

 private:
  // Line breaks inside quotes, up to and including those of `record`.
  struct InnerBreaks {
    size_t record;
    uint64_t total;
  };

  bool split_within(uint64_t begin, uint64_t limit, uint64_t slack);
  void load(uint64_t begin, size_t size);
  void scan(size_t limit);
  size_t pass_quote(size_t quote);
  bool hides_rows(size_t quote, size_t closing) const;
  void add_fault(Flaw flaw, size_t quote);
  uint64_t inner_breaks_before(size_t record) const;

  const FileBytes& file_;
  char separator_;
  Pile<char> byte_room_;
  Pile<uint32_t> start_room_;
  Pile<uint32_t> first_cell_room_;
  char* bytes_ = nullptr;
  uint32_t* starts_ = nullptr;
  uint32_t* first_cells_ = nullptr;
  size_t byte_count_ = 0;
  size_t cell_count_ = 0;
  size_t count_ = 0;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
  std::vector<InnerBreaks> inner_breaks_;
  std::vector<Fault> faults_;
};

// One record's cells at a time, valid until the next.
class RecordCells {
 public:
  std::span<const Cell> of(const Records& records, size_t record);

 private:
  std::vector<Cell> cells_;
  std::vector<std::string> unquoted_;
};

// The first place at or soon after `offset`, which is not 0, that follows a line end.
std::optional<uint64_t> next_line_start(const FileBytes& file, uint64_t offset);

}  // namespace tare::io
