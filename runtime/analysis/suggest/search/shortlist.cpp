// Cross-validates the whole search, since a form that was chosen on the same rows flatters itself.
#include "runtime/analysis/suggest/search/shortlist.h"

#include <algorithm>
#include <atomic>
#include <numeric>

#include "compiler/kernel/portable_math.h"
#include "runtime/analysis/suggest/search/beam.h"
#include "runtime/analysis/suggest/search/fitter.h"

namespace tare::suggest {
namespace {

constexpr size_t kMostRowsSearched = 1000;
// Few rows need many folds, so that each search has nearly all of them, and can afford them.
constexpr size_t kMostRowsForTenFolds = 200;
constexpr size_t kMostRowsToDealTwice = 80;
constexpr size_t kMostCandidates = 6;
// In standard errors: what a formula must gain on unseen rows over a simpler one, and over one
// price for all, where it must also lower the score by so much.
constexpr double kLeadOverSimpler = 0.5;
constexpr double kLeadOverNone = 1;
constexpr double kEvidenceOverNone = 8;
constexpr double kBeyondDoubt = 12;
// No one row's loss, as a logarithm, may drown the rest.
constexpr double kWorstLoss = 5;

bool is_rounding(double price, double cost) {
  return std::fabs(price - cost) <= 1e-9 * (cost == 0 ? 1 : std::fabs(cost));
}

double loss_of(double price, double cost, bool by_ratio) {
  if (is_rounding(price, cost)) return 0;

  if (!by_ratio) return std::fabs(price - cost);
  return price > 0 ? std::min(std::fabs(portable::log(price / cost)), kWorstLoss) : kWorstLoss;
}

// The standard library's shuffle differs between systems.
void shuffle_alike(std::span<size_t> items, uint64_t& state) {
  for (size_t left = items.size(); left > 1; --left) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    std::swap(items[left - 1], items[static_cast<size_t>((state >> 33) % left)]);
  }
}

// Every fold gets cheap rows and dear ones.
std::vector<std::vector<size_t>> deal_folds(const Roster& roster) {
  std::vector<size_t> rows = roster.rows_with_costs();
  std::ranges::stable_sort(rows, {}, [&](size_t row) { return roster.costs[row]; });
  const size_t count = std::min<size_t>(rows.size(), rows.size() <= kMostRowsForTenFolds ? 10 : 5);
  std::vector<std::vector<size_t>> folds(
      rows.size() <= kMostRowsToDealTwice && rows.size() > count ? 2 * count : count);
  uint64_t state = 1;
  for (size_t first_fold = 0; first_fold < folds.size(); first_fold += count) {
    for (size_t first = 0; first < rows.size(); first += count) {
      const std::span<size_t> hand(&rows[first], std::min(count, rows.size() - first));
      shuffle_alike(hand, state);
      for (size_t at = 0; at < hand.size(); ++at) folds[first_fold + at].push_back(hand[at]);
    }
  }
  return folds;
}

std::vector<size_t> rows_to_search(const Roster& roster) {
  std::vector<size_t> with_costs;
  std::vector<size_t> blank;
  for (size_t row = 0; row < roster.costs.size(); ++row)
    (std::isnan(roster.costs[row]) ? blank : with_costs).push_back(row);
  uint64_t state = 1;
  std::vector<size_t> rows;
  for (std::vector<size_t>* some : {&with_costs, &blank}) {
    if (some->size() > kMostRowsSearched) shuffle_alike(*some, state);
    some->resize(std::min(some->size(), kMostRowsSearched));
    rows.insert(rows.end(), some->begin(), some->end());
  }
  std::ranges::sort(rows);
  return rows;
}

// How the search of one size did on the rows that it did not see.
struct Trial {
  std::vector<std::pair<double, double>> priced;
  std::vector<double> losses;  // by row
};

struct Lead {
  double mean = 0;
  double error = 0;
};

// By how much `better` beats `other`, row by row.
Lead lead_of(const Trial& better, const Trial& other, std::span<const size_t> rows) {
  const auto count = static_cast<double>(rows.size());
  Lead lead;
  for (const size_t row : rows) lead.mean += (other.losses[row] - better.losses[row]) / count;
  for (const size_t row : rows) {
    const double off = other.losses[row] - better.losses[row] - lead.mean;
    lead.error += off * off / (count * (count - 1));
  }
  lead.error = std::sqrt(lead.error);
  return lead;
}

class Judge {
 public:
  explicit Judge(const Roster& roster)
      : roster_(roster),
        rows_(roster.rows_with_costs()),
        folds_(deal_folds(roster)),
        prices_(folds_.size()) {}

  void search(Workers& workers, const std::function<void(double)>& report) {
    std::atomic<size_t> done = 0;
    workers.run(folds_.size() + 1, [&](size_t fold, int worker) {
      const auto pause = [&] {
        if (worker == 0) report(static_cast<double>(done) / static_cast<double>(folds_.size() + 1));
      };
      if (fold == folds_.size()) {
        found_ = best_forms(roster_, pause);
      } else {
        Roster blanked = roster_;
        for (const size_t row : folds_[fold])
          blanked.costs[row] = std::numeric_limits<double>::quiet_NaN();
        Fitter fitter(blanked);
        for (const Finding& found : best_forms(blanked, pause))
          prices_[fold].push_back(fitter.prices(found.pricing));
      }
      ++done;
    });
  }

  Shortlist verdict() const {
    std::vector<const Finding*> found;
    std::vector<Trial> trials;
    size_t best = 0;
    for (size_t size = 0; size <= kLargestForm; ++size) {
      if (size > 0 && found_[size].pricing.form == found.back()->pricing.form) continue;
      found.push_back(&found_[size]);
      trials.push_back(trial_of(size));
      if (lead_of(trials.back(), trials[best], rows_).mean > 0) best = trials.size() - 1;
    }
    const auto beats = [&](size_t one, size_t other, double standard_errors) {
      const Lead lead = lead_of(trials[one], trials[other], rows_);
      return lead.mean > standard_errors * lead.error;
    };
    const auto evidence = [&](size_t one, size_t other) {
      return found[other]->score - found[one]->score;
    };
    // Searches that end far apart blur a gain that all the rows together show beyond doubt.
    for (size_t at = best + 1; at < found.size(); ++at) {
      if (evidence(at, best) > kBeyondDoubt && !beats(best, at, kLeadOverNone)) best = at;
    }
    if (!beats(best, 0, kLeadOverNone) || evidence(best, 0) < kEvidenceOverNone) best = 0;
    Shortlist list{.searched_rows = rows_.size()};
    while (beats(best, list.chosen, kLeadOverSimpler) || evidence(best, list.chosen) > kBeyondDoubt)
      ++list.chosen;
    for (size_t at = 0; at <= best; ++at)
      list.candidates.push_back(
          {found[at]->pricing, *errors_of(trials[at].priced, roster_.by_ratio)});
    return list;
  }

 private:
  Trial trial_of(size_t size) const {
    Trial trial{.losses = std::vector<double>(roster_.costs.size())};
    for (size_t fold = 0; fold < folds_.size(); ++fold) {
      for (const size_t row : folds_[fold]) {
        const auto [price, cost] =
            trial.priced.emplace_back(prices_[fold][size][row], roster_.costs[row]);
        trial.losses[row] += loss_of(price, cost, roster_.by_ratio);
      }
    }
    return trial;
  }

  const Roster& roster_;
  std::vector<size_t> rows_;
  std::vector<std::vector<size_t>> folds_;
  std::vector<std::vector<std::vector<double>>> prices_;  // by fold, size and row
  std::vector<Finding> found_;
};

// Drops those that gain least on the one before, and any that lose, but not the first, the last or
// the chosen.
void thin_out(Shortlist& list) {
  std::vector<Candidate>& all = list.candidates;
  while (all.size() > (list.chosen > 0 && list.chosen + 1 < all.size() ? 3U : 2U)) {
    const auto gain = [&](size_t at) {
      return all[at - 1].errors.average - all[at].errors.average;
    };
    size_t least = list.chosen == 1 ? 2 : 1;
    for (size_t at = least; at + 1 < all.size(); ++at) {
      if (at != list.chosen && gain(at) < gain(least)) least = at;
    }
    if (all.size() <= kMostCandidates && gain(least) > 0) return;
    all.erase(all.begin() + static_cast<ptrdiff_t>(least));
    if (least < list.chosen) --list.chosen;
  }
}

}  // namespace

std::optional<Errors> errors_of(std::span<const std::pair<double, double>> priced, bool by_ratio) {
  std::vector<double> misses;
  double loss = 0;
  for (const auto& [price, cost] : priced) {
    if (by_ratio && cost <= 0) continue;
    const double miss = std::fabs(price - cost) / (by_ratio ? cost : 1);
    misses.push_back(std::isnan(miss)           ? std::numeric_limits<double>::infinity()
                     : is_rounding(price, cost) ? 0
                                                : miss);
    loss += loss_of(price, cost, by_ratio);
  }
  if (misses.empty()) return {};
  loss /= static_cast<double>(misses.size());
  return Errors{median_of(misses), by_ratio ? portable::exp(loss) - 1 : loss};
}

Shortlist shortlist(const Roster& roster, Workers& workers,
                    const std::function<void(double)>& report) {
  const Roster searched = roster.part(rows_to_search(roster));
  Judge judge(searched);
  judge.search(workers, report);
  Shortlist list = judge.verdict();
  thin_out(list);
  Fitter fitter(roster);
  for (Candidate& candidate : list.candidates) {
    if (auto settled = fitter.fit(candidate.pricing.form, candidate.pricing, kThoroughRounds))
      candidate.pricing = std::move(*settled);
  }
  list.prices = fitter.prices(list.candidates[list.chosen].pricing);
  return list;
}

}  // namespace tare::suggest
