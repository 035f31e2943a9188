// Works out totals with sums and products of positive numbers only, so that tails keep their
// digits.
#include "support/values/dice_totals.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <numeric>
#include <utility>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare {
namespace {

constexpr double kRarestExplosion = 0x1p-100;
// What it costs to hold one more total, so that memory is bounded along with time.
constexpr double kWorkToHold = 100;

double real(int64_t number) { return static_cast<double>(number); }

// The chance of each number of hits in `tries`, from the odds of one: `hits` to `misses`.
std::vector<double> binomial(int64_t tries, double hits, double misses) {
  std::vector<double> chances(static_cast<size_t>(tries) + 1);
  const auto likeliest =
      std::min(static_cast<int64_t>(real(tries + 1) * hits / (hits + misses)), tries);
  double* chance = chances.data();
  chance[likeliest] = 1;
  for (int64_t n = likeliest; n < tries; ++n)
    chance[n + 1] = chance[n] * (real(tries - n) * hits) / (real(n + 1) * misses);
  for (int64_t n = likeliest; n > 0; --n)
    chance[n - 1] = chance[n] * (real(n) * misses) / (real(tries - n + 1) * hits);
  const double all = std::accumulate(chances.begin(), chances.end(), 0.0);
  for (double& one : chances) one /= all;
  return chances;
}

void add_scaled(double* to, const std::vector<double>& from, double factor) {
  if (factor == 0) return;
  for (const double chance : from) *to++ += chance * factor;
}

int64_t hitting_faces(const DiceTerm& term) { return term.sides - term.target + 1; }

class Totaller {
 public:
  explicit Totaller(const DiceTerms& terms) : terms_(terms) {}

  // Whether or not it is subtracted.
  Totals of(const DiceTerm& term) {
    if (term.kept != 0) return of_kept(term);
    if (term.target != 0)
      return {0, binomial(term.count, real(hitting_faces(term)), real(term.target - 1))};
    Totals all;
    Totals doubled = of_one_die(term);
    for (int64_t left = term.count; left > 0; left /= 2) {
      if (left % 2 == 1) all = sum(all, doubled);
      if (left > 1) doubled = sum(doubled, doubled);
    }
    return all;
  }

  Totals sum(const Totals& a, const Totals& b) {
    const double wide = real(std::ssize(a.chances));
    const double high = real(std::ssize(b.chances));
    spend((wide * high) + (kWorkToHold * (wide + high)));
    Totals both{a.least + b.least, std::vector<double>(a.chances.size() + b.chances.size() - 1)};
    for (size_t at = 0; at < a.chances.size(); ++at)
      add_scaled(&both.chances[at], b.chances, a.chances[at]);
    // Far out, chances are too small for a float.
    while (both.chances.back() == 0) both.chances.pop_back();
    const auto first = std::ranges::find_if(both.chances, [](double chance) { return chance > 0; });
    both.least += first - both.chances.begin();
    both.chances.erase(both.chances.begin(), first);
    return both;
  }

 private:
  static Totals of_one_die(const DiceTerm& term) {
    Totals die{1, {}};
    const auto sides = static_cast<size_t>(term.sides);
    double chance = 1 / real(term.sides);
    die.chances.assign(sides, chance);
    while (term.explodes && chance > kRarestExplosion) {
      die.chances.back() = 0;
      chance /= real(term.sides);
      die.chances.insert(die.chances.end(), sides, chance);
    }
    if (term.explodes) die.chances.pop_back();
    return die;
  }

  // Goes down the faces. The dice that are not yet placed show this face or a lower one, all alike.
  Totals of_kept(const DiceTerm& term) {
    const int64_t kept = std::abs(term.kept);
    const double width = real(kept) * real(term.sides);
    spend((width * width * real(kept) / 6) +
          (width * (real(kept) + (20 * real(term.count)) + kWorkToHold)));
    // By how many dice are placed: the chance of each sum of their faces, counted from 0.
    std::vector<std::vector<double>> placed;
    for (int64_t dice = 0; dice <= kept; ++dice)
      placed.emplace_back(static_cast<size_t>((dice * (term.sides - 1)) + 1));
    placed[0][0] = 1;
    for (int64_t face = term.sides - 1; face >= 0; --face) {
      for (int64_t dice = kept - 1; dice >= 0; --dice) {
        std::vector<double>& sums = placed[static_cast<size_t>(dice)];
        std::vector<double> showing = binomial(term.count - dice, 1, real(face));
        const auto enough = showing.begin() + static_cast<ptrdiff_t>(kept - dice);
        *enough = std::accumulate(enough, showing.end(), 0.0);
        for (int64_t more = 1; dice + more <= kept; ++more) {
          add_scaled(placed[static_cast<size_t>(dice + more)].data() + (more * face), sums,
                     showing[static_cast<size_t>(more)]);
        }
        for (double& chance : sums) chance *= showing[0];
      }
    }
    if (term.kept < 0) std::ranges::reverse(placed.back());
    return {kept, std::move(placed.back())};
  }

  void spend(double work) {
    work_ += work;
    if (work_ <= limits::kDiceTotalsWork) return;
    throw Error(error(fmt::format("the exact odds of `{}` would take more than {} steps to find, "
                                  "which is the limit",
                                  terms_text(terms_), with_commas(limits::kDiceTotalsWork)))
                    .suggest("roll fewer dice, or dice with fewer sides"));
  }

  const DiceTerms& terms_;
  double work_ = 0;
};

DiceSummary summary_of_kept(const DiceTerm& term, const Totals& totals) {
  const double kept = real(std::abs(term.kept));
  DiceSummary summary{.least = kept, .greatest = kept * real(term.sides)};
  double total = real(totals.least);
  for (const double chance : totals.chances) summary.mean += chance * total++;
  double away = real(totals.least) - summary.mean;
  for (const double chance : totals.chances) {
    summary.variance += chance * away * away;
    ++away;
  }
  return summary;
}

DiceSummary summary_of_all(const DiceTerm& term) {
  const double count = real(term.count);
  const double sides = real(term.sides);
  if (term.target != 0) {
    const double hits = real(hitting_faces(term));
    return {count * hits / sides, count * hits * (sides - hits) / (sides * sides),
            hits == sides ? count : 0, hits == 0 ? 0 : count};
  }
  if (!term.explodes)
    return {count * (sides + 1) / 2, count * ((sides * sides) - 1) / 12, count, count * sides};
  // A die is `sides` for each explosion, and then one of the other faces.
  const double others = sides - 1;
  return {count * sides * (sides + 1) / (2 * others),
          count * ((sides * sides * sides / (others * others)) + (((others * others) - 1) / 12)),
          count, std::numeric_limits<double>::infinity()};
}

}  // namespace

Totals totals_of(const DiceTerms& terms) {
  Totaller totaller(terms);
  Totals all;
  for (const DiceTerm& term : terms) {
    Totals one = totaller.of(term);
    if (term.subtracted) {
      one.least = -(one.least + std::ssize(one.chances) - 1);
      std::ranges::reverse(one.chances);
    }
    all = totaller.sum(all, one);
  }
  return all;
}

DiceSummary summary_of(const DiceTerms& terms) {
  Totaller totaller(terms);
  DiceSummary all;
  for (const DiceTerm& term : terms) {
    const DiceSummary one =
        term.kept != 0 ? summary_of_kept(term, totaller.of(term)) : summary_of_all(term);
    all.mean += term.subtracted ? -one.mean : one.mean;
    all.variance += one.variance;
    all.least += term.subtracted ? -one.greatest : one.least;
    all.greatest += term.subtracted ? -one.least : one.greatest;
  }
  return all;
}

}  // namespace tare
