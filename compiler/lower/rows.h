// Lowers a table's rows: how many there are, their order, and finding one by its key.
#pragma once

#include "compiler/lower/items.h"
#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"
#include "compiler/terms/nest.h"

namespace tare::plan {

struct Lowering;

// Its one part is an int.
Scalars row_count(Lowering& context, int table);
Term row_at(Lowering& context, int table, Term position);
Term position_of(Lowering& context, int table, Term row);
// Null unless a `where` leaves gaps in the numbers of the table's rows.
const Collected* kept_rows(Lowering& context, int table);
void add_grid_items(Lowering& context, Items& items, int table);
std::vector<Term> grid_coordinates(Lowering& context, int table, Term row);
Scalars lower_row(Lowering& context, const Expr& expr);

}  // namespace tare::plan
