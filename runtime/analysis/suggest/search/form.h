// The shape of a price formula: some amounts that are added up, times some factors.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "runtime/analysis/suggest/search/roster.h"

namespace tare::suggest {

// `q` is a quantity over its typical value, and `a` and `b` are params.
enum class PieceKind : uint8_t {
  // Amounts.
  Base,   // a
  Rate,   // a * q
  Curve,  // a * q ^ b
  // Factors.
  Power,   // q ^ a, or (1 + q) ^ a if q may be 0
  Growth,  // exp(a * q)
  // A param for each level of a grouping.
  Offsets,  // an amount
  Factors,  // exp(a)
};

struct Piece {
  PieceKind kind = PieceKind::Base;
  Quantity quantity;
  int grouping = -1;

  bool is_amount() const { return kind <= PieceKind::Curve || kind == PieceKind::Offsets; }
  bool has_levels() const { return grouping >= 0; }
  auto operator<=>(const Piece&) const = default;
};

// In order, and the first is an amount without levels.
using Form = std::vector<Piece>;

// Beside those of levels.
inline size_t plain_params(const Form& form) {
  size_t count = 0;
  for (const Piece& piece : form)
    count += piece.kind == PieceKind::Curve ? 2 : piece.has_levels() ? 0 : 1;
  return count;
}

// How much there is to read. A grouping counts as one. Stats that share a rate or a power count as
// two, or a small form would tie any stats together to get two for the price of one.
inline size_t size_of(const Form& form) {
  size_t count = 0;
  for (const Piece& piece : form) {
    const bool is_shared =
        piece.quantity.is_sum || (piece.kind == PieceKind::Power && piece.quantity.size() > 1);
    count += 1 + (piece.kind == PieceKind::Curve ? 1 : 0) + (is_shared ? 1 : 0);
  }
  return count;
}

struct Pricing {
  Form form;
  // For each piece, its params; for a grouping, one for each level, and 0 where it has none.
  std::vector<std::vector<double>> params;
  // The mean square of each row's error, had it been left out of the fit.
  double left_out_square = 0;
  size_t fitted_levels = 0;
};

}  // namespace tare::suggest
