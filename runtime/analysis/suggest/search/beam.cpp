// A beam search that adds, drops and bends pieces. The work that it does depends only on the data.
#include "runtime/analysis/suggest/search/beam.h"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "compiler/kernel/portable_math.h"
#include "runtime/analysis/suggest/search/fitter.h"
#include "runtime/analysis/suggest/search/pieces.h"

namespace tare::suggest {
namespace {

// Of each size and family.
constexpr size_t kBeamWidth = 2;
constexpr int kMostExpansions = 120;
// Of each sort of piece, how many of the most promising are really fitted.
constexpr size_t kTriesOfEachSort = 2;
// Only so many stats are combined with each other, which keeps wide tables quick.
constexpr size_t kMostStatsCombined = 16;
constexpr size_t kRowsForEachParam = 3;

// Sums and products seldom turn into each other a piece at a time, so each has a beam of its own.
int family_of(const Form& form) {
  const auto is = [&](PieceKind one, PieceKind other) {
    return std::ranges::any_of(
        form, [&](const Piece& piece) { return piece.kind == one || piece.kind == other; });
  };
  return !is(PieceKind::Rate, PieceKind::Curve)   ? 0
         : is(PieceKind::Power, PieceKind::Power) ? 2
                                                  : 1;
}

size_t sort_of(const Piece& piece) {
  return (piece.is_amount() ? 0 : 3) + (piece.has_levels() ? 2 : piece.quantity.size() > 1 ? 1 : 0);
}

class Beam {
 public:
  explicit Beam(const Roster& roster)
      : roster_(roster),
        fitter_(roster),
        simple_(simple_pieces(roster)),
        most_plain_(std::clamp<size_t>(fitter_.rows() / kRowsForEachParam, 2, kMostPlainParams)) {
    std::erase_if(simple_, [&](const Piece& piece) {
      return piece.has_levels() && !fitter_.has_levels(piece.grouping);
    });
  }

  std::vector<Finding> run(const std::function<void()>& pause) {
    consider({Piece{}}, {});
    // Costs near the largest number have no squares.
    if (beams_.empty())
      first_.pricing = {Form(1), {{roster_.costs[roster_.rows_with_costs().front()]}}};

    for (int left = kMostExpansions, before = 0; left > 0 && std::exchange(before, left) != left;) {
      for (auto& [place, rivals] : beams_) {
        for (size_t at = 0; at < rivals.size() && left > 0; ++at) {
          if (!is_worth_expanding(rivals[at]) || !expanded_.insert(rivals[at].pricing.form).second)
            continue;
          pause();
          expand(Pricing(rivals[at].pricing));
          --left;
        }
      }
    }
    std::vector<Finding> best(kLargestForm + 1, first_);
    for (const auto& [place, rivals] : beams_) {
      for (const Finding& found : rivals) {
        if (plain_params(found.pricing.form) > most_plain_) continue;
        for (size_t size = place.first; size <= kLargestForm; ++size) {
          if (found.score < best[size].score) best[size] = found;
        }
      }
    }
    return best;
  }

 private:
  double rows() const { return static_cast<double>(fitter_.rows()); }

  // Not if one that is two params smaller does as well.
  bool is_worth_expanding(const Finding& found) const {
    const size_t size = size_of(found.pricing.form);
    const int family = family_of(found.pricing.form);
    return std::ranges::none_of(beams_, [&](const auto& beam) {
      return beam.first.first + 2 <= size && beam.first.second == family &&
             beam.second.front().score <= found.score;
    });
  }

  void consider(Form form, const Pricing& from) {
    std::ranges::sort(form);
    const bool is_whole = !form.empty() && form.front().kind <= PieceKind::Curve;
    // One more than may be kept lets a piece be swapped for another.
    if (!is_whole || plain_params(form) > most_plain_ + 1 || size_of(form) > kLargestForm ||
        !tried_.insert(form).second)
      return;
    std::optional<Pricing> pricing = fitter_.fit(form, from, kQuickRounds);
    if (!pricing) return;
    const double score =
        rows() * portable::log(pricing->left_out_square + kExact * fitter_.spread() + 1e-300) +
        surprise_of(roster_, *pricing, fitter_.rows());
    Finding found{std::move(*pricing), score};
    if (beams_.empty()) first_ = found;
    std::vector<Finding>& rivals = beams_[{size_of(form), family_of(form)}];
    rivals.insert(std::ranges::upper_bound(rivals, score, {}, &Finding::score), std::move(found));
    rivals.resize(std::min(rivals.size(), kBeamWidth));
  }

  // Those that the form has, and then those that promise most by themselves.
  std::vector<int> stats_to_combine(const Form& form, std::span<const Piece> pieces,
                                    std::span<const double> shares) const {
    std::vector<double> interest(roster_.stats.size(), -1);
    for (size_t at = 0; at < pieces.size(); ++at) {
      for (const int stat : pieces[at].quantity.over)
        interest[stat] = std::max(interest[stat], shares[at]);
    }
    for (const Piece& piece : form) {
      for (const int stat : piece.quantity.stats()) interest[stat] = 1;
    }
    std::vector<int> stats;
    for (int stat = 0; stat < std::ssize(interest); ++stat) {
      if (!roster_.stats[stat].is_flag) stats.push_back(stat);
    }
    std::ranges::stable_sort(stats, std::greater(), [&](int stat) { return interest[stat]; });
    stats.resize(std::min(stats.size(), kMostStatsCombined));
    return stats;
  }

  void add_promising(const Pricing& from, std::span<const Piece> pieces,
                     std::span<const double> shares) {
    std::vector<std::pair<double, size_t>> ranked;
    for (size_t at = 0; at < pieces.size(); ++at) {
      if (shares[at] > -1 && std::ranges::count(from.form, pieces[at]) == 0)
        ranked.emplace_back(
            rows() * portable::log(1 - shares[at]) + surprise_of(roster_, pieces[at]), at);
    }
    std::ranges::sort(ranked);
    std::array<size_t, 6> tries{};
    for (const auto& [score, at] : ranked) {
      if (tries[sort_of(pieces[at])]++ < kTriesOfEachSort)
        consider(with_piece(from.form, pieces[at]), from);
    }
  }

  // Gives each stat of a sum or a power a param of its own. A rate's stat is tried as a power too.
  void take_apart(Form rest, const Piece& whole, const Pricing& from) {
    const Quantity& quantity = whole.quantity;
    if (whole.kind == PieceKind::Rate && roster_.by_ratio && may_bend(roster_, whole))
      consider(with_piece(rest, {PieceKind::Power, quantity}), from);
    if (quantity.size() < 2 || (whole.is_amount() && !quantity.is_sum)) return;
    const PieceKind kind = whole.is_amount() ? PieceKind::Rate : PieceKind::Power;
    for (const int stat : quantity.stats())
      rest = with_piece(std::move(rest), {kind, {.over = {stat}}});
    consider(std::move(rest), from);
  }

  void expand(const Pricing& from) {
    for (size_t at = 0; at < from.form.size(); ++at) {
      Form form = from.form;
      if (may_bend(roster_, form[at])) {
        form[at].kind = PieceKind::Curve;
        consider(form, from);
      }
      form.erase(form.begin() + static_cast<ptrdiff_t>(at));
      consider(form, from);
      take_apart(std::move(form), from.form[at], from);
    }
    if (plain_params(from.form) > most_plain_) return;
    const std::vector<double> shares = fitter_.promise(from, simple_);
    add_promising(from, simple_, shares);
    const std::vector<Piece> compound =
        compound_pieces(roster_, stats_to_combine(from.form, simple_, shares), from.form);
    add_promising(from, compound, fitter_.promise(from, compound));
  }

  const Roster& roster_;
  Fitter fitter_;
  std::vector<Piece> simple_;
  size_t most_plain_;
  Finding first_;
  std::map<std::pair<size_t, int>, std::vector<Finding>> beams_;  // by size and family
  std::set<Form> tried_;
  std::set<Form> expanded_;
};

}  // namespace

std::vector<Finding> best_forms(const Roster& roster, const std::function<void()>& pause) {
  return Beam(roster).run(pause);
}

}  // namespace tare::suggest
