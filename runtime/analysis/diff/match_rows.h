// Finds which old row each new row is.
#pragma once

#include <cstddef>
#include <limits>
#include <map>
#include <string_view>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/held_rows.h"

namespace tare::diff {

inline constexpr size_t kNoRow = std::numeric_limits<size_t>::max();

// One version of a table.
struct Side {
  Side(const Table& declared, const HeldRows& read);

  // Null if there is no such column, or it holds the runs of a sim.
  const columnar::Cells* cells_of(std::string_view column) const;
  // Without a key, a row goes by its number.
  RowName name_of(size_t row) const;
  // Nothing if it has none, or is known not to have moved.
  std::optional<double> mean(const std::string& column) const;

  const Table& table;
  const columnar::Columns& columns;
  const std::optional<HeldRows::Excerpt>& excerpt;
  std::map<std::string_view, const columnar::Cells*> by_name;
  std::vector<const columnar::Cells*> keys;
  const columnar::Cells* names = nullptr;
};

// For each new row the old one, or `kNoRow`.
std::vector<size_t> match_rows(const Side& before, const Side& after);

}  // namespace tare::diff
