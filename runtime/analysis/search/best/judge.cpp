// Only a trial in the evaluation itself can become the best, since lanes add up in another order.
#include "runtime/analysis/search/best/judge.h"

#include <algorithm>
#include <cmath>

#include "compiler/model/build.h"
#include "runtime/analysis/search/best/lanes.h"
#include "runtime/analysis/search/penalty.h"

namespace tare::search {
namespace {

constexpr double kRounding = 1e-12;
// Among answers of equal cost, a change that is smaller by less than this is no reason to move.
constexpr double kNoticeableChange = 1e-4;
constexpr double kWorkInTrial = 50'000;
constexpr double kWorkInFit = 3'000'000;
constexpr double kWorkForDial = 30;
constexpr double kWorkInLane = 300;
// Fewer points than this are tried one by one.
constexpr size_t kFewestInLanes = 16;
// A trial that takes more fills the lanes with its own rows.
constexpr double kMostWorkForLanes = 1e6;

enum Total : uint8_t { kFailing, kGap, kCost };

std::set<int> params_moved_by(const Model& model, const SavedFits* fits) {
  std::set<int> params;
  if (fits == nullptr) return params;
  for (const Setting& param : fits->at_start()) params.insert(param_behind(model, param.dial.knob));
  return params;
}

// The last cost of all is one that is missing, infinite or a fault.
ExprPtr readable_cost(const ExprPtr& cost) {
  const ExprPtr endless = build::number(kEndless);
  const ExprPtr plain = build::convert(cost, Type::number().or_missing(cost->type.optional));
  return build::choose(build::faulted(plain), endless, build::fallback(plain, endless));
}

double cost_in(Word word) { return std::isfinite(number_in(word)) ? number_in(word) : kEndless; }

}  // namespace

bool is_clearly_below(double one, double other) {
  return one < other && (other == kEndless || other - one > kRounding * std::fabs(other));
}

bool is_progress(const Score& one, const Score& other) {
  if (one.passes() != other.passes()) return one.passes();
  if (one.passes()) return is_clearly_below(one.cost, other.cost);
  return is_clearly_below(one.gap, other.gap) ||
         (one.gap <= other.gap && one.failing < other.failing);
}

Judge::Judge(Inquiry& inquiry, Panel& panel, Pace& pace, Aim aim, SavedFits* fits)
    : inquiry_(inquiry),
      panel_(panel),
      pace_(pace),
      aim_(std::move(aim)),
      fits_(fits),
      shapes_(inquiry.model(), panel, params_moved_by(inquiry.model(), fits)),
      matters_(size()),
      is_dear_(fits != nullptr) {
  build_questions();
  best_.point = today();
}

void Judge::build_questions() {
  const Model& model = inquiry_.model();
  const auto follows_dials = [&](const Reads& reads) {
    const bool follows_fits = fits_ != nullptr && fits_->feed(reads);
    bool follows = false;
    for (size_t at = 0; at < size(); ++at) {
      const Knob& knob = dial(at).knob;
      if (!reads.includes(knob) && !(follows_fits && fits_->depend_on(knob))) continue;
      matters_[at] = true;
      follows = true;
    }
    is_dear_ = is_dear_ || (follows && reads.plays);
    return follows;
  };
  ExprPtr failing = build::number(0);
  ExprPtr gap = failing;
  for (const auto& [check, weight] : panel_.checks()) {
    if (!follows_dials(panel_.reads_of(*check))) continue;
    const ExprPtr penalty = penalties(model, *check);
    const PenaltyTotals totals = totals_of(penalty, !read_penalties(inquiry_, penalty).empty());
    failing = build::arithmetic(
        Op::Add,
        {failing, build::arithmetic(Op::Multiply, {totals.failing, build::number(weight)})});
    gap = build::arithmetic(Op::Add, {gap, totals.gap});
    std::ranges::move(excess_lists(model, *check, shapes_), std::back_inserter(lists_));
  }
  const ExprPtr none = build::number(0);
  ExprPtr cost = none;
  if (aim_.cost) {
    follows_dials(reads_of(model, aim_.cost, panel_.replaced()));
    has_additive_cost_ = shapes_.is_additive(aim_.cost);
    cost = readable_cost(aim_.cost);
  }
  totals_ = {.name = "distance from holding", .formulas = {failing, gap, cost}};
  all_measures_ = {.name = "distance from failing", .formulas = {cost}};
  additive_measures_ = {.name = all_measures_.name, .formulas = {has_additive_cost_ ? cost : none}};
  std::ranges::stable_partition(lists_, &ExcessList::is_additive);
  for (const ExcessList& list : lists_) {
    all_measures_.formulas.push_back(list.formula);
    if (list.is_additive) additive_measures_.formulas.push_back(list.formula);
  }
}

Point Judge::today() const {
  Point point(size());
  for (size_t at = 0; at < size(); ++at) point[at] = dial(at).today;
  return point;
}

bool Judge::has_additive_checks() const {
  return std::ranges::any_of(lists_, &ExcessList::is_additive);
}

bool Judge::is_additive() const {
  return has_additive_cost_ && std::ranges::all_of(lists_, &ExcessList::is_additive);
}

void Judge::add_work(double operations) {
  own_work_ += operations;
  pace_.heed();
}

std::optional<std::vector<Answer>> Judge::ask_at(const Point& point, const plan::Query& query) {
  add_work(kWorkInTrial + (kWorkForDial * static_cast<double>(size())) +
           (fits_ != nullptr ? kWorkInFit : 0));
  for (size_t at = 0; at < size(); ++at) panel_.settings[at].value = point[at];
  try {
    panel_.apply();
    if (fits_ != nullptr) fits_->refit();
    return inquiry_.ask(query);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    return {};
  }
}

Score Judge::scored(std::span<const double> point, double failing, double gap, double cost) const {
  double change = 0;
  double changes = 0;
  for (size_t at = 0; at < point.size(); ++at) {
    if (point[at] == dial(at).today) continue;
    change += dial(at).relative_change(point[at]);
    ++changes;
  }
  if (changes > aim_.most_changes) return {};
  return {failing, gap, aim_.cost ? cost : change, change};
}

bool Judge::outranks_best(const Score& score) const {
  const Score& best = best_.score;
  if (score.failing != best.failing) return score.failing < best.failing;
  if (!score.passes() || !aim_.cost) return is_clearly_below(score.change, best.change);
  return is_clearly_below(score.cost, best.cost) ||
         (!is_clearly_below(best.cost, score.cost) &&
          score.change < best.change - kNoticeableChange);
}

Trial Judge::trial(Point point) {
  const double before = work();
  const auto answers = ask_at(point, totals_);
  trial_work_ += work() - before;
  ++trials_;
  Trial tried{std::move(point)};
  if (!answers || std::ranges::any_of(*answers, &Answer::fault)) return tried;
  const auto total = [&](Total which) { return (*answers)[which].words.front(); };
  tried.score = scored(tried.point, number_in(total(kFailing)), number_in(total(kGap)),
                       cost_in(total(kCost)));
  if (outranks_best(tried.score)) best_ = tried;
  return tried;
}

std::optional<Measures> Judge::measure(const Point& point, bool only_additive) {
  const auto answers = ask_at(point, only_additive ? additive_measures_ : all_measures_);
  if (!answers) return {};
  Measures measures{cost_in(answers->front().words.front())};
  for (size_t list = 0; list + 1 < answers->size(); ++list) {
    lists_[list].read((*answers)[list + 1], measures.excesses);
    if (lists_[list].is_additive) measures.additive = measures.excesses.size();
  }
  own_work_ += kWorkForDial * static_cast<double>(measures.excesses.size());
  return measures;
}

bool Judge::has_lanes() {
  if (std::exchange(has_tried_lanes_, true)) return in_lanes_.has_value();
  if (is_dear_ || size() == 0 || trial_work_ > trials_ * kMostWorkForLanes) return false;
  in_lanes_ = over_lanes(inquiry_, panel_, shapes_, totals_.formulas);
  if (!in_lanes_) return false;
  // The second time, the stages that no dial changes have been run.
  constexpr size_t kSamples = 256;
  Point samples;
  for (size_t copy = 0; copy < kSamples; ++copy)
    samples.insert(samples.end(), best_.point.begin(), best_.point.end());
  try {
    scores_in_lanes(std::span(samples).first(size()));
    const double before = work();
    scores_in_lanes(samples);
    lane_work_ = (work() - before) / kSamples;
    if (lane_work_ * trials_ > trial_work_) in_lanes_.reset();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    // With its columns in their places, a formula may pass a limit.
    in_lanes_.reset();
  }
  return in_lanes_.has_value();
}

double Judge::work_for_point() {
  return has_lanes() ? lane_work_ : trial_work_ / std::max(trials_, 1.0);
}

std::vector<Score> Judge::scores_in_lanes(std::span<const double> points) {
  const size_t count = points.size() / size();
  add_work((kWorkInLane * static_cast<double>(count)) +
           (kWorkForDial * static_cast<double>(points.size())));
  std::vector<Word> lists;
  lists.reserve(2 * count);
  for (size_t at = 0; at < count; ++at)
    lists.insert(lists.end(), {word_of(&points[at * size()]), static_cast<Word>(size())});
  // Each total's array is followed by that of its faults.
  const std::vector<const Word*> arrays = inquiry_.ask_arrays(*in_lanes_, std::move(lists), count);
  std::vector<Score> all(count);
  for (size_t at = 0; at < count; ++at) {
    const auto total = [&](Total which) { return arrays[size_t{2} * which][at]; };
    if (arrays[1][at] != 0 || arrays[3][at] != 0) continue;
    all[at] = scored(points.subspan(at * size(), size()), number_in(total(kFailing)),
                     number_in(total(kGap)), cost_in(total(kCost)));
  }
  return all;
}

std::vector<Score> Judge::scores(std::span<const double> points) {
  const size_t count = points.size() / size();
  const auto score_alone = [&](size_t at) {
    const std::span<const double> point = points.subspan(at * size(), size());
    return trial({point.begin(), point.end()}).score;
  };
  if (count < kFewestInLanes || !has_lanes()) {
    std::vector<Score> alone(count);
    for (size_t at = 0; at < count; ++at) alone[at] = score_alone(at);
    return alone;
  }
  std::vector<Score> all = scores_in_lanes(points);
  std::vector<size_t> hopefuls;
  for (size_t at = 0; at < count; ++at) {
    if (outranks_best(all[at])) hopefuls.push_back(at);
  }
  std::ranges::stable_sort(hopefuls, {}, [&](size_t at) {
    return std::tuple(all[at].failing, all[at].passes() ? all[at].cost : 0, all[at].change);
  });
  for (const size_t at : hopefuls) {
    if (outranks_best(all[at])) all[at] = score_alone(at);
  }
  return all;
}

}  // namespace tare::search
