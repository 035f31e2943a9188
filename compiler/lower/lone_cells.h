// Works out one cell of a stored column without the others.
#pragma once

#include <map>
#include <optional>

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

// A row that is the same throughout a question. `count` is 1 where its cells are wanted, else 0.
struct LoneRow {
  Term row = nullptr;
  Term count = nullptr;

  auto operator<=>(const LoneRow&) const = default;
};

class LoneCells {
 public:
  // How many more the question being planned may have.
  void allow(int count) { left_ = count; }
  // Nothing if the cell is to be read from its stored column.
  std::optional<Scalars> cell(Lowering& context, ColumnId id, Term row, Term is_row);

 private:
  int left_ = 0;
  std::map<ColumnId, std::map<LoneRow, Scalars>> known_;
};

}  // namespace tare::plan
