// Remembers where each row came from, in almost no memory when rows follow each other.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace tare::io {

// An origin is a number that grows from row to row and that the format can name, such as a line.
class Origins {
 public:
  size_t rows() const { return rows_; }

  // Adds `count` rows with consecutive origins.
  void add(uint64_t origin, size_t count = 1) {
    if (runs_.empty() || runs_.back().at(rows_) != origin) runs_.push_back({rows_, origin});
    rows_ += count;
  }

  // Calls `visit(origin, count)` for each run of consecutive origins.
  template <class Visit>
  void for_each_run(Visit visit) const {
    for (size_t run = 0; run < runs_.size(); ++run) {
      const size_t end = run + 1 < runs_.size() ? runs_[run + 1].row : rows_;
      visit(runs_[run].origin, end - runs_[run].row);
    }
  }

  uint64_t operator[](size_t row) const {
    return std::prev(std::ranges::upper_bound(runs_, row, {}, &Run::row))->at(row);
  }

 private:
  struct Run {
    size_t row;
    uint64_t origin;

    uint64_t at(size_t later_row) const { return origin + (later_row - row); }
  };

  std::vector<Run> runs_;
  size_t rows_ = 0;
};

}  // namespace tare::io
