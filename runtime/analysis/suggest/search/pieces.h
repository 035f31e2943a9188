// Which pieces a formula may have, and how much evidence each needs.
#pragma once

#include "runtime/analysis/suggest/search/form.h"

namespace tare::suggest {

// The base, and every piece of one stat or one grouping.
std::vector<Piece> simple_pieces(const Roster& roster);
// Pieces of two of `stats`, and those that add one of them to a quantity of the form.
std::vector<Piece> compound_pieces(const Roster& roster, std::span<const int> stats,
                                   const Form& form);

// The form with the piece, in place of any that would count the same stat twice.
Form with_piece(Form form, const Piece& piece);
bool may_bend(const Roster& roster, const Piece& piece);

// How unlikely it is before any cost is seen, as twice the logarithm of the odds against it.
double surprise_of(const Roster& roster, const Piece& piece);
double surprise_of(const Roster& roster, const Pricing& pricing, size_t rows);

}  // namespace tare::suggest
