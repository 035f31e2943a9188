// Tells the records under a header from further headers, and from rows that a separator has
// shifted.
#pragma once

#include <bitset>
#include <set>
#include <span>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/layout/column_sources.h"
#include "runtime/tables/layout/header.h"

namespace tare::io {

class RowJudge {
 public:
  struct Verdict {
    // It is the header over again, and is passed over.
    bool repeats_header = false;
    Flaw flaw = Flaw::None;
    std::string text;
  };

  // The view needs only the first rows. `sources` is empty for a grid.
  RowJudge(const View& view, const Header& header, const TableSpec& spec,
           const ColumnSources& sources);

  // For a row that is neither empty nor a comment.
  Verdict judge(std::span<const Cell> row) const;

  // A row is surely a record if it has no more cells than the header, and a digit starts this one.
  std::optional<size_t> telling_column() const { return telling_column_; }

 private:
  bool may_be_header(std::span<const Cell> row) const;
  bool is_other_header(const std::vector<std::string>& loose) const;

  size_t header_width_;
  // With the blank cells that most rows end in. Nothing where cells cannot shift.
  std::optional<size_t> usual_width_;
  std::optional<size_t> telling_column_;
  // All by their loose names.
  std::vector<std::vector<std::string>> header_rows_;
  std::set<std::string, std::less<>> names_;
  std::bitset<1024> name_ends_;
  bool names_are_ascii_ = false;
  std::vector<size_t> number_columns_;
  bool knows_other_headers_;
};

}  // namespace tare::io
