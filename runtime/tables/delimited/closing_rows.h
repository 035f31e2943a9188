// Looks for rows of totals in delimited text, without going through a file that ends in none.
#pragma once

#include "runtime/tables/delimited/chunks.h"
#include "runtime/tables/layout/totals.h"

namespace tare::io {

// Their origins are lines. Also tells `body` where they start.
std::vector<TotalsRow> take_totals(Body& body);

}  // namespace tare::io
