// The more pieces of a kind there are to choose from, the better the best looks by chance, so each
// kind pays for its numbers.
#include "runtime/analysis/suggest/search/pieces.h"

#include <algorithm>
#include <set>

#include "compiler/kernel/portable_math.h"

namespace tare::suggest {
namespace {

constexpr size_t kMostStatsInQuantity = 3;
constexpr double kMostUnlikeInSum = 2.5;

// Surprises. A stat that is joined to another pays this many times for the choice of it.
constexpr double kJoinedStat = 1.5;
constexpr double kProductWithZeros = 4;
constexpr double kCurve = 4;
constexpr double kGrowth = 3;
constexpr double kLevel = 0.5;
constexpr double kStatUsedAgain = 4;
constexpr double kNegativeAmount = 6;
constexpr double kFallingFactor = 3;
constexpr double kSumTimesPowers = 8;
// Among so few rows, to miss a weak stat costs more than to let a false one in. Among more, the
// true ones show, so every piece is asked for more evidence.
constexpr double kFewRows = 40;
constexpr double kFewStats = 10;

bool is_of_a_flag(const Roster& roster, const Piece& piece) {
  return piece.quantity.size() == 1 && roster.stats[piece.quantity.over.front()].is_flag;
}

// A power of a product that is mostly 0 would only pick out a few rows.
bool takes_powers(const Roster& roster, const Quantity& quantity) {
  if (quantity.size() > 1 && !quantity.is_sum && roster.may_be_zero(quantity)) return false;
  return std::ranges::none_of(quantity.over,
                              [&](int stat) { return roster.stats[stat].lowest < 0; });
}

// Health and shields add up, but health and a die's bonus would only shift a curve.
bool are_alike_in_size(const Roster& roster, const Quantity& sum) {
  const auto [least, most] =
      std::ranges::minmax(sum.over, {}, [&](int stat) { return roster.stats[stat].typical; });
  return roster.stats[most].typical <= kMostUnlikeInSum * roster.stats[least].typical;
}

void add_pieces_of(const Roster& roster, const Quantity& quantity, std::vector<Piece>& pieces) {
  pieces.push_back({PieceKind::Rate, quantity});
  if (!roster.by_ratio) return;
  const bool is_flag = roster.stats[quantity.over.front()].is_flag;
  if (!is_flag && takes_powers(roster, quantity)) pieces.push_back({PieceKind::Power, quantity});
  if (quantity.size() == 1) pieces.push_back({PieceKind::Growth, quantity});
}

void add_extensions(const Roster& roster, const Quantity& quantity, std::span<const int> stats,
                    std::set<Quantity>& found) {
  if (quantity.size() == 0 || quantity.size() >= kMostStatsInQuantity) return;
  const auto reads = [&](int column) {
    const auto clashes = [&](int stat) {
      return roster.stats[stat].column == column || roster.stats[stat].is_flag;
    };
    return std::ranges::any_of(quantity.over, clashes) ||
           std::ranges::any_of(quantity.under, clashes);
  };
  for (const int stat : stats) {
    if (roster.stats[stat].is_flag || reads(roster.stats[stat].column)) continue;
    const auto add = [&](std::vector<int> Quantity::* side, bool is_sum) {
      Quantity longer = quantity;
      longer.is_sum = is_sum;
      (longer.*side).insert(std::ranges::upper_bound(longer.*side, stat), stat);
      found.insert(std::move(longer));
    };
    if (quantity.is_sum || (quantity.size() == 1 && quantity.under.empty()))
      add(&Quantity::over, true);
    if (quantity.is_sum) continue;
    add(&Quantity::over, false);
    if (roster.stats[stat].lowest > 0) add(&Quantity::under, false);
  }
}

// The sum of all the stats that are like this one, as in a creature's stat total.
Quantity total_around(const Roster& roster, int stat, std::span<const int> stats) {
  Quantity total{.over = {stat}, .is_sum = true};
  for (const int other : stats) {
    const Quantity pair{.over = {stat, other}, .is_sum = true};
    const bool is_read = std::ranges::any_of(total.over, [&](int one) {
      return roster.stats[one].column == roster.stats[other].column;
    });
    if (!is_read && are_alike_in_size(roster, pair) &&
        (!roster.makes_sense || roster.makes_sense(pair)))
      total.over.push_back(other);
  }
  std::ranges::sort(total.over);
  return total;
}

}  // namespace

std::vector<Piece> simple_pieces(const Roster& roster) {
  std::vector<Piece> pieces(1);
  for (int stat = 0; stat < std::ssize(roster.stats); ++stat) {
    add_pieces_of(roster, {.over = {stat}}, pieces);
  }
  for (int grouping = 0; grouping < std::ssize(roster.groupings); ++grouping) {
    pieces.push_back({.kind = PieceKind::Offsets, .grouping = grouping});
    if (roster.by_ratio) pieces.push_back({.kind = PieceKind::Factors, .grouping = grouping});
  }
  return pieces;
}

std::vector<Piece> compound_pieces(const Roster& roster, std::span<const int> stats,
                                   const Form& form) {
  std::set<Quantity> found;
  for (const int stat : stats) add_extensions(roster, {.over = {stat}}, stats, found);
  for (const Piece& piece : form) add_extensions(roster, piece.quantity, stats, found);
  for (const int stat : stats) {
    if (Quantity total = total_around(roster, stat, stats); total.size() > 2)
      found.insert(std::move(total));
  }
  std::vector<Piece> pieces;
  for (const Quantity& quantity : found) {
    if (quantity.is_sum && !are_alike_in_size(roster, quantity)) continue;
    if (!roster.makes_sense || roster.makes_sense(quantity))
      add_pieces_of(roster, quantity, pieces);
  }
  return pieces;
}

Form with_piece(Form form, const Piece& piece) {
  const std::vector<int> own = piece.quantity.stats();
  // A stat may have a rate and also be part of a product, as in `hp` and `hp * armor`.
  const auto is_product = [](const Piece& one) {
    return one.is_amount() && one.quantity.size() > 1 && !one.quantity.is_sum;
  };
  std::erase_if(form, [&](const Piece& other) {
    if (other.grouping == piece.grouping && other.quantity == piece.quantity) return true;
    const std::vector<int> theirs = other.quantity.stats();
    return other.is_amount() == piece.is_amount() && !is_product(other) && !is_product(piece) &&
           std::ranges::find_first_of(own, theirs) != own.end();
  });
  form.push_back(piece);
  return form;
}

bool may_bend(const Roster& roster, const Piece& piece) {
  return piece.kind == PieceKind::Rate && !is_of_a_flag(roster, piece) &&
         takes_powers(roster, piece.quantity);
}

double surprise_of(const Roster& roster, const Piece& piece) {
  const Quantity& quantity = piece.quantity;
  double surprise = piece.kind == PieceKind::Curve ? kCurve : 0;
  if (piece.kind == PieceKind::Growth && !is_of_a_flag(roster, piece)) surprise += kGrowth;
  if (quantity.size() < 2) return surprise;
  const double choice = 2 * portable::log(static_cast<double>(roster.stats.size() + 1));
  // There are fewer sums than products and ratios, and only one total.
  if (quantity.is_sum) return surprise + kJoinedStat * choice * (quantity.size() == 2 ? 1 : 1.25);
  // What is often 0 cancels whatever it multiplies, which is seldom meant.
  if (roster.may_be_zero(quantity)) surprise += kProductWithZeros;
  return surprise + kJoinedStat * choice * static_cast<double>(quantity.size() - 1);
}

double surprise_of(const Roster& roster, const Pricing& pricing, size_t rows) {
  // Among many stats, some look good by chance.
  const double crowd = std::max(static_cast<double>(rows) / kFewRows, 1.0) *
                       std::max(static_cast<double>(roster.stats.size()) / kFewStats, 1.0);
  double surprise = kLevel * static_cast<double>(pricing.fitted_levels) +
                    2 * portable::log(crowd) * static_cast<double>(size_of(pricing.form));
  bool adds = false;
  bool multiplies = false;
  std::set<int> used;

  for (size_t at = 0; at < pricing.form.size(); ++at) {
    const Piece& piece = pricing.form[at];
    surprise += surprise_of(roster, piece);
    for (const int stat : piece.quantity.stats())
      surprise += used.insert(stat).second ? 0 : kStatUsedAgain;

    if (!piece.has_levels() && pricing.params[at][0] < 0)
      surprise += piece.is_amount() ? kNegativeAmount : kFallingFactor;
    if (piece.kind == PieceKind::Base || piece.kind == PieceKind::Factors) continue;
    if (piece.is_amount() || !is_of_a_flag(roster, piece))
      (piece.is_amount() ? adds : multiplies) = true;
  }
  return surprise + (adds && multiplies ? kSumTimesPowers : 0);
}

}  // namespace tare::suggest
