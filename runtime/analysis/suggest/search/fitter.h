// Fits forms to a roster's costs. It is the sum that a `fit` would do, but with exact slopes, since
// a search fits thousands.
#pragma once

#include <optional>

#include "runtime/analysis/suggest/search/form.h"
#include "runtime/analysis/suggest/search/tangent.h"

namespace tare::suggest {

// Enough steps to compare forms by, and enough to settle every digit that is shown.
inline constexpr int kQuickRounds = 12;
inline constexpr int kThoroughRounds = 200;
// A smaller share of the costs' spread is no error at all.
inline constexpr double kExact = 1e-12;

class Fitter {
 public:
  // The roster must outlive it.
  explicit Fitter(const Roster& roster);

  size_t rows() const { return rows_.size(); }
  // The mean square of the costs' errors if every price were their mean.
  double spread() const { return spread_; }
  // Whether any level has enough rows for a param of its own.
  bool has_levels(int grouping) const { return !levels_[grouping].empty(); }

  // Starts from the params of the pieces that `from` shares. Nothing if the rows cannot determine
  // it, or it leaves any row without a price. `rounds` bounds the steps.
  std::optional<Pricing> fit(const Form& form, const Pricing& from, int rounds);
  // For every row, whether it has a cost or not.
  std::vector<double> prices(const Pricing& pricing);
  // About how much of the squared error each piece would remove, as a share, if it were added.
  std::vector<double> promise(const Pricing& pricing, std::span<const Piece> pieces);

 private:
  // Each row's amounts added up, and the logarithm of its factors.
  struct Parts {
    std::vector<double> sums;
    std::vector<double> logs;
  };

  // What a piece's param multiplies, in every row; for a curve, the quantity's logarithm.
  const std::vector<double>& column(const Piece& piece);
  Parts parts_of(const Pricing& pricing);
  // Empty unless every row has a price.
  std::vector<double> errors_of(const Parts& parts) const;
  Pricing start_of(const Form& form, const Pricing& from) const;
  void share_evenly(Pricing& pricing);
  // The params that are free to move, in the order of the tangent's.
  std::vector<double*> free_params(Pricing& pricing) const;
  Tangent tangent_at(const Pricing& pricing, const Parts& parts);
  double promise_of_levels(const Piece& piece, const Parts& parts,
                           const std::vector<double>& errors) const;

  const Roster& roster_;
  std::vector<size_t> rows_;     // those with a cost
  std::vector<double> targets_;  // their costs, or the logarithms of those
  double typical_cost_ = 1;
  double spread_ = 0;
  // For each grouping, the levels that have a param, and each level's place among those or -1.
  std::vector<std::vector<int>> levels_;
  std::vector<std::vector<int>> places_;
  std::map<std::pair<int, Quantity>, std::vector<double>> columns_;
};

}  // namespace tare::suggest
