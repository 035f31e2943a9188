// Gauss-Newton steps, halved until they gain.
#include "runtime/analysis/suggest/search/fitter.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "compiler/kernel/portable_math.h"

namespace tare::suggest {
namespace {

constexpr int kMostHalvings = 8;
// The share of the squared error that a step must remove for another to be taken.
constexpr double kLeastGain = 1e-3;
constexpr double kMostLeverage = 0.95;
// Beyond these a curve is a cliff or a flat line, and its params run away.
constexpr double kFlattestCurve = 0.15;
constexpr double kSteepestCurve = 5;
// What a row that is 0 has for a logarithm, so that any curve gives it 0.
constexpr double kLogOfZero = -1e4;

double squares_of(const std::vector<double>& errors) {
  return std::inner_product(errors.begin(), errors.end(), errors.begin(), 0.0);
}

bool has_sane_curves(const Pricing& pricing) {
  for (size_t at = 0; at < pricing.form.size(); ++at) {
    if (pricing.form[at].kind != PieceKind::Curve) continue;
    if (pricing.params[at][1] < kFlattestCurve || pricing.params[at][1] > kSteepestCurve)
      return false;
  }
  return true;
}

}  // namespace

Fitter::Fitter(const Roster& roster) : roster_(roster), rows_(roster.rows_with_costs()) {
  double total = 0;
  for (const size_t row : rows_)
    total += targets_.emplace_back(roster.by_ratio ? portable::log(roster.costs[row])
                                                   : roster.costs[row]);
  const auto count = static_cast<double>(rows());
  typical_cost_ = roster.by_ratio ? portable::exp(total / count) : total / count;
  for (const double target : targets_)
    spread_ += (target - total / count) * (target - total / count) / count;
  for (const Grouping& grouping : roster.groupings) {
    const std::vector<int>& levels = levels_.emplace_back(levels_with_params(grouping, rows_));
    std::vector<int>& places = places_.emplace_back(grouping.levels, -1);
    for (int place = 0; place < std::ssize(levels); ++place) places[levels[place]] = place;
  }
}

const std::vector<double>& Fitter::column(const Piece& piece) {
  const Quantity& quantity = piece.quantity;
  const bool is_shifted = piece.kind == PieceKind::Power && roster_.may_be_zero(quantity);
  const bool is_log = piece.kind == PieceKind::Power || piece.kind == PieceKind::Curve;
  std::vector<double>& values = columns_[{is_shifted ? 2 : is_log ? 1 : 0, quantity}];
  if (!values.empty()) return values;
  const double typical = roster_.typical(quantity);
  for (size_t row = 0; row < roster_.costs.size(); ++row) {
    const double value = roster_.value(quantity, row) / typical + (is_shifted ? 1 : 0);
    values.push_back(!is_log ? value : value == 0 ? kLogOfZero : portable::log(value));
  }
  return values;
}

Fitter::Parts Fitter::parts_of(const Pricing& pricing) {
  const size_t count = roster_.costs.size();
  Parts parts{std::vector<double>(count), std::vector<double>(count)};
  for (size_t at = 0; at < pricing.form.size(); ++at) {
    const Piece& piece = pricing.form[at];
    const std::vector<double>& params = pricing.params[at];
    std::vector<double>& total = piece.is_amount() ? parts.sums : parts.logs;
    if (piece.has_levels()) {
      for (size_t row = 0; row < count; ++row) {
        for (const int level : roster_.groupings[piece.grouping].of_row[row])
          total[row] += params[level];
      }
      continue;
    }
    const std::vector<double>& values = column(piece);
    const bool is_curve = piece.kind == PieceKind::Curve;
    for (size_t row = 0; row < count; ++row)
      total[row] += params[0] * (is_curve ? portable::exp(params[1] * values[row]) : values[row]);
  }
  return parts;
}

std::vector<double> Fitter::errors_of(const Parts& parts) const {
  if (roster_.by_ratio && !std::ranges::all_of(parts.sums, [](double sum) { return sum > 0; }))
    return {};
  std::vector<double> errors(rows());
  double sum = 1;
  double log_of_sum = 0;
  for (size_t at = 0; at < rows(); ++at) {
    // With only a base, every row has the same.
    if (std::exchange(sum, parts.sums[rows_[at]]) != sum && roster_.by_ratio)
      log_of_sum = portable::log(sum);
    errors[at] = (roster_.by_ratio ? log_of_sum + parts.logs[rows_[at]] : sum) - targets_[at];
    if (!std::isfinite(errors[at])) return {};
  }
  return errors;
}

std::vector<double> Fitter::prices(const Pricing& pricing) {
  Parts parts = parts_of(pricing);
  for (size_t row = 0; row < parts.sums.size(); ++row)
    parts.sums[row] *= portable::exp(parts.logs[row]);
  return std::move(parts.sums);
}

Pricing Fitter::start_of(const Form& form, const Pricing& from) const {
  Pricing start{form};
  for (const Piece& piece : form) {
    std::vector<double>& params = start.params.emplace_back(
        piece.has_levels() ? roster_.groupings[piece.grouping].levels : 1);
    if (piece.kind == PieceKind::Curve) params.push_back(1);
    for (size_t at = 0; at < from.form.size(); ++at) {
      const Piece& old = from.form[at];
      if (old == piece) params = from.params[at];
      const bool is_bent = piece.kind == PieceKind::Curve && old.kind == PieceKind::Rate;
      if (is_bent && old.quantity == piece.quantity) params[0] = from.params[at][0];
    }
  }
  return start;
}

// A start that gives every row a price, if any does.
void Fitter::share_evenly(Pricing& pricing) {
  const auto amounts = static_cast<double>(std::ranges::count_if(pricing.form, &Piece::is_amount));
  for (size_t at = 0; at < pricing.form.size(); ++at) {
    const Piece& piece = pricing.form[at];
    std::ranges::fill(pricing.params[at], piece.kind == PieceKind::Curve ? 1 : 0);
    if (piece.is_amount() && !piece.has_levels()) pricing.params[at][0] = typical_cost_ / amounts;
  }
}

std::vector<double*> Fitter::free_params(Pricing& pricing) const {
  std::vector<double*> free;
  for (size_t at = 0; at < pricing.form.size(); ++at) {
    std::vector<double>& params = pricing.params[at];
    if (pricing.form[at].has_levels()) {
      for (const int level : levels_[pricing.form[at].grouping]) free.push_back(&params[level]);
    } else {
      for (double& param : params) free.push_back(&param);
    }
  }
  return free;
}

Tangent Fitter::tangent_at(const Pricing& pricing, const Parts& parts) {
  std::vector<const double*> columns;
  std::vector<size_t> firsts{0};
  for (size_t at = 0; at < pricing.form.size(); ++at) {
    const Piece& piece = pricing.form[at];
    columns.push_back(piece.has_levels() ? nullptr : column(piece).data());
    firsts.push_back(firsts.back() + (piece.has_levels() ? levels_[piece.grouping].size()
                                                         : pricing.params[at].size()));
  }
  Tangent tangent(firsts.back());
  for (const size_t row : rows_) {
    const double per_amount = roster_.by_ratio ? 1 / parts.sums[row] : 1;
    for (size_t at = 0; at < columns.size(); ++at) {
      const Piece& piece = pricing.form[at];
      const double weight = piece.is_amount() ? per_amount : 1;
      if (piece.has_levels()) {
        for (const int level : roster_.groupings[piece.grouping].of_row[row]) {
          if (const int place = places_[piece.grouping][level]; place >= 0)
            tangent.add(firsts[at] + place, weight);
        }
      } else if (piece.kind == PieceKind::Curve) {
        const double slope = weight * portable::exp(pricing.params[at][1] * columns[at][row]);
        tangent.add(firsts[at], slope);
        tangent.add(firsts[at] + 1, slope * pricing.params[at][0] * columns[at][row]);
      } else {
        tangent.add(firsts[at], weight * columns[at][row]);
      }
    }
    tangent.end_row();
  }
  tangent.finish();
  return tangent;
}

std::optional<Pricing> Fitter::fit(const Form& form, const Pricing& from, int rounds) {
  Pricing pricing = start_of(form, from);
  const std::vector<double*> free = free_params(pricing);
  Parts parts = parts_of(pricing);
  std::vector<double> errors = errors_of(parts);
  if (errors.empty()) {
    share_evenly(pricing);
    errors = errors_of(parts = parts_of(pricing));
  }
  if (errors.empty() || free.size() + 2 > rows()) return {};
  Tangent tangent = tangent_at(pricing, parts);
  const size_t plain = plain_params(form);
  for (int round = 0; round < rounds; ++round) {
    if (round > 0) tangent = tangent_at(pricing, parts);
    const double before = squares_of(errors);
    std::vector<double> step = tangent.step(errors);
    std::vector<double> origin;
    for (const double* param : free) origin.push_back(*param);
    bool gains = false;
    for (int halvings = 0; halvings < kMostHalvings && !gains; ++halvings) {
      for (size_t j = 0; j < free.size(); ++j)
        *free[j] = origin[j] + std::ldexp(step[j], -halvings);
      Parts next = parts_of(pricing);
      std::vector<double> after =
          has_sane_curves(pricing) ? errors_of(next) : std::vector<double>();
      gains = !after.empty() && squares_of(after) <= before;
      if (gains) std::tie(parts, errors) = std::pair(std::move(next), std::move(after));
    }
    for (size_t j = 0; !gains && j < free.size(); ++j) *free[j] = origin[j];
    const double least_gain = rounds > kQuickRounds ? 1e-14 : kLeastGain;
    if (!(squares_of(errors) < before * (1 - least_gain))) break;
  }
  // A level that others stand in for has no param, unless it had one to start from.
  for (size_t j = 0; j < free.size(); ++j) {
    if (tangent.is_redundant(j) && (j < plain || *free[j] != 0)) return {};
    if (j >= plain && !tangent.is_redundant(j)) ++pricing.fitted_levels;
  }
  // One that stopped against a wall is not where a `fit` would end.
  if (tangent.novelty(errors) < 0.9 * squares_of(errors) &&
      squares_of(errors) > kExact * spread_ * static_cast<double>(rows()))
    return {};
  const std::vector<double> leverages = tangent.leverages();
  for (size_t at = 0; at < rows(); ++at) errors[at] /= 1 - std::min(leverages[at], kMostLeverage);
  pricing.left_out_square = squares_of(errors) / static_cast<double>(rows());
  return pricing;
}

// Each level is taken by itself, less what it would gain from noise.
double Fitter::promise_of_levels(const Piece& piece, const Parts& parts,
                                 const std::vector<double>& errors) const {
  std::vector<double> pulls(levels_[piece.grouping].size());
  std::vector<double> weights(pulls.size());
  for (size_t at = 0; at < rows(); ++at) {
    const double slope = piece.is_amount() && roster_.by_ratio ? 1 / parts.sums[rows_[at]] : 1;
    for (const int level : roster_.groupings[piece.grouping].of_row[rows_[at]]) {
      const int place = places_[piece.grouping][level];
      if (place < 0) continue;
      pulls[place] += slope * errors[at];
      weights[place] += slope * slope;
    }
  }
  double gain = 0;
  for (size_t place = 0; place < pulls.size(); ++place)
    gain += pulls[place] * pulls[place] / weights[place] -
            squares_of(errors) / static_cast<double>(rows());
  return gain;
}

std::vector<double> Fitter::promise(const Pricing& pricing, std::span<const Piece> pieces) {
  const Parts parts = parts_of(pricing);
  const std::vector<double> errors = errors_of(parts);
  const Tangent tangent = tangent_at(pricing, parts);
  const double squares = squares_of(errors);
  std::vector<double> shares;
  std::vector<double> slopes(rows());
  for (const Piece& piece : pieces) {
    double gain = 0;
    if (piece.has_levels()) {
      gain = promise_of_levels(piece, parts, errors);
    } else {
      const std::vector<double>& values = column(piece);
      const bool is_shared = piece.is_amount() && roster_.by_ratio;
      for (size_t at = 0; at < rows(); ++at)
        slopes[at] = is_shared ? values[rows_[at]] / parts.sums[rows_[at]] : values[rows_[at]];
      const double pull = std::inner_product(slopes.begin(), slopes.end(), errors.begin(), 0.0);
      const double novelty = tangent.novelty(slopes);
      gain = novelty > 0 ? pull * pull / novelty : -squares;
    }
    shares.push_back(std::isfinite(gain / squares) ? std::clamp(gain / squares, -1.0, 0.999) : -1);
  }
  return shares;
}

}  // namespace tare::suggest
