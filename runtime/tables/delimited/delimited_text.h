// A file of delimited text whose separator has been found, and its raw cells.
#pragma once

#include <optional>

#include "runtime/tables/layout/sheet.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/file_bytes.h"

namespace tare::io {

// Where a record starts.
struct TextPosition {
  uint64_t offset = 0;
  uint64_t line = 1;
};

// The first rows of a file.
struct TextSheet {
  Sheet sheet;
  // Of each row, and then of what follows the last.
  std::vector<TextPosition> starts;
  // A broken quote, before which the rows stop.
  std::optional<Diagnostic> fault;
};

class DelimitedText {
 public:
  // The file must read as UTF-8. The spec helps to find the separator, but needs no columns.
  // `usual_separator` is taken where the file shows none.
  DelimitedText(const FileBytes& file, const TableSpec& spec, char usual_separator);

  char separator() const { return separator_; }
  TextSheet first_rows(size_t count) const { return first_rows(count, separator_); }
  // How many rows hold the header, wherever it is found.
  size_t header_rows() const;

 private:
  std::optional<char> pass_preamble();
  char find_separator(char usual) const;
  TextSheet first_rows(size_t count, char separator) const;

  const FileBytes& file_;
  const TableSpec& spec_;
  TextPosition start_;
  char separator_;
};

}  // namespace tare::io
