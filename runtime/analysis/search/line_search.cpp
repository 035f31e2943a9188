// Steps outwards on both sides, and halves every stretch in which a comparison changes sides or
// the gap dips.
#include "runtime/analysis/search/line_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/kernel/portable_math.h"
#include "support/values/tolerance.h"

namespace tare::search {
namespace {

// All of these are relative to the dial's scale, or to the value.
constexpr double kFirstMove = 1.0 / 64;
constexpr double kNearby = 16;
constexpr double kFairlyFar = 1e4;
constexpr double kFarthest = 1e15;
constexpr double kNoise = 1e-9;
// A stretch whose ends differ by more than this factor is halved by its number of digits.
constexpr double kVastRatio = 1e3;
// Tried beside 0, to learn whether anything lies between it and the values near it.
constexpr double kLeastValue = 1e-300;

// The number with the fewest digits that is within `leeway` of `value`.
double shortest_near(double value, double leeway) {
  if (leeway <= 0 || !std::isfinite(value)) return value;
  const double fine = portable::pow(10.0, std::floor(portable::log10(leeway)));
  for (const double unit : {fine * 100, fine * 10}) {
    const double rounded = std::round(value / unit) * unit;
    if (std::fabs(rounded - value) <= leeway) return rounded;
  }
  return std::round(value / fine) * fine;
}

std::vector<double> ladder_of(const Dial& dial, const Effort& effort) {
  std::vector<double> values{dial.today, dial.allowed(0)};
  const auto add = [&](double value, double leeway) {
    values.push_back(dial.allowed(shortest_near(value, leeway)));
  };
  for (int steps = 0; dial.step > 0 && steps <= effort.single_steps; ++steps) {
    add(dial.today + (steps * dial.step), 0);
    add(dial.today - (steps * dial.step), 0);
  }
  const double reach = std::max(dial.today - dial.range.low, dial.range.high - dial.today);
  const double scale = std::min(dial.scale(), reach);
  for (double move = kFirstMove; move < (effort.goes_far ? kFarthest : kFairlyFar);) {
    const double stride = move < kNearby ? effort.stride : portable::pow(effort.stride, 6);
    const double leeway = scale * move * (effort.stride - 1) / 4;
    add(dial.today + (scale * move), leeway);
    add(dial.today - (scale * move), leeway);
    if (scale * move >= reach) break;
    move *= stride;
  }
  // Idle games go far beyond the rest.
  for (double move = scale * kFarthest; effort.goes_far && move > 0 && move < reach;) {
    move = std::min(move * kFarthest, reach);
    add(dial.today + move, move / 2);
    add(dial.today - move, move / 2);
  }
  for (const double fraction : {1e-1, 1e-2, 1e-4}) add(dial.today * fraction, scale * fraction / 4);
  return values;
}

}  // namespace

LineSearch::LineSearch(const Dial& dial, double start, double may_fail, const Effort& effort)
    : dial_(&dial), may_fail_(may_fail), effort_(effort), ladder_(ladder_of(dial, effort)) {
  std::ranges::sort(ladder_, std::greater{},
                    [&](double value) { return std::pair(away(value), value); });
  ladder_.erase(std::unique(ladder_.begin(), ladder_.end()), ladder_.end());
  ladder_.push_back(start);
}

LineSearch::Distance LineSearch::away(double value) const {
  const auto [low, high] = std::minmax(value, dial_->today);
  const double rounded = high - low;
  return {rounded,
          std::fabs(high) >= std::fabs(low) ? (high - rounded) - low : high - (rounded + low)};
}

void LineSearch::record(double value, const Reading& reading) {
  const Sample sample{value, reading};
  const auto rank = [&](const Sample& one) {
    if (passes(one)) return std::tuple(false, 0.0, away(one.value));
    // Among equal misses on a continuous dial, the first that was tried has the fewest digits.
    return std::tuple(true, one.reading.gap, dial_->step > 0 ? away(one.value) : Distance());
  };
  if (value == 0 && !samples_.empty() && reading.is_boundless() && !best_.reading.is_boundless())
    put_off_other_sign();
  // The ends of the scale are tried only to point the way.
  const bool is_outermost =
      !samples_.empty() && (value < samples_.front().value || value > samples_.back().value);
  const bool is_extreme =
      std::fabs(value) == kLeastValue ||
      (!passes(sample) && is_outermost && away(value).first > kFarthest * dial_->scale());
  if (samples_.empty() || (!is_extreme && rank(sample) < rank(best_))) best_ = sample;
  found_ = passes(best_);
  const auto place = std::ranges::lower_bound(samples_, value, {}, &Sample::value);
  if (place != samples_.begin()) std::prev(place)->settled = false;
  samples_.insert(place, sample);
}

// Beyond a division by 0, a cooldown of -0.001 passes a cap on damage, but nobody wants it.
void LineSearch::put_off_other_sign() {
  const auto others = std::ranges::stable_partition(
      ladder_, [&](double value) { return value * dial_->today >= 0; });
  last_resorts_.assign(others.begin(), others.end());
  ladder_.erase(others.begin(), others.end());
}

bool LineSearch::is_valley(size_t at) const {
  if (at == 0 || at + 1 == samples_.size()) return false;
  if (effort_.is_noisy && samples_[at - 1].reading.side != samples_[at + 1].reading.side)
    return false;
  const double gap = samples_[at].reading.gap * (1 + kNoise);
  const bool below_left = gap < samples_[at - 1].reading.gap;
  const bool below_right = gap < samples_[at + 1].reading.gap;
  // The edge of a flat stretch is worth finding only when nothing else is left.
  const bool is_last_hope = ladder_.empty() && !found_ && samples_[at].value == best_.value;
  return (below_left && below_right) || (is_last_hope && (below_left || below_right));
}

bool LineSearch::is_promising(size_t left) const {
  const Sample& low = samples_[left];
  const Sample& high = samples_[left + 1];
  if (low.settled) return false;
  return passes(low) != passes(high) || low.reading.side != high.reading.side || is_valley(left) ||
         is_valley(left + 1);
}

bool LineSearch::is_edge_found(const Sample& left, const Sample& right) const {
  if (dial_->step > 0 || (!passes(left) && !passes(right))) return false;
  const double size = std::max(std::fabs(left.value), std::fabs(right.value));
  // A whole number is found to its last digit.
  const double widest = size < kLargestWhole ? 0.5 : size;
  return right.value - left.value <= std::min(effort_.precision * size, widest);
}

std::optional<double> LineSearch::between(const Sample& left, const Sample& right) const {
  if (is_edge_found(left, right)) return {};
  const auto is_inside = [&](double value) { return value > left.value && value < right.value; };
  const double width = right.value - left.value;
  const double middle = left.value + (width / 2);
  const double least = std::min(std::fabs(left.value), std::fabs(right.value));
  const double most = std::max(std::fabs(left.value), std::fabs(right.value));
  if (least == 0 && dial_->step == 0 && most <= effort_.precision * dial_->scale()) {
    return most > kLeastValue ? std::optional(std::copysign(kLeastValue, middle)) : std::nullopt;
  }
  if (least > 0 && most > kVastRatio * least && (left.value > 0) == (right.value > 0)) {
    const double mean = std::copysign(std::sqrt(least) * std::sqrt(most), middle);
    const double value = dial_->allowed(shortest_near(mean, std::fabs(mean) / 2));
    if (is_inside(value)) return value;
  }
  for (const double guess : {shortest_near(middle, width * 0.4), middle}) {
    if (const double value = dial_->allowed(guess); is_inside(value)) return value;
  }
  // A steep formula needs the last digits too.
  return dial_->step == 0 && is_inside(middle) ? std::optional(middle) : std::nullopt;
}

// A value in the promising stretch nearest to today, if that begins within `reach`.
std::optional<double> LineSearch::look_closer(Distance reach) {
  while (true) {
    std::optional<size_t> nearest;
    Distance least = reach;
    for (size_t left = 0; left + 1 < samples_.size(); ++left) {
      const Distance begins = std::min(away(samples_[left].value), away(samples_[left + 1].value));
      if (begins >= least || !is_promising(left)) continue;
      nearest = left;
      least = begins;
    }
    if (!nearest) return {};
    if (const auto value = between(samples_[*nearest], samples_[*nearest + 1])) return value;
    samples_[*nearest].settled = true;
  }
}

std::vector<double> LineSearch::crossings() const {
  std::vector<double> values;
  for (size_t at = 1; at < samples_.size(); ++at) {
    const Sample& left = samples_[at - 1];
    const Sample& right = samples_[at];
    if (passes(left) || passes(right) || left.reading.side == right.reading.side) continue;
    const double value = left.reading.gap <= right.reading.gap ? left.value : right.value;
    if (!found_ || away(value) < away(best_.value)) values.push_back(value);
  }
  std::ranges::sort(values, {}, [&](double value) { return std::pair(away(value), value); });
  return values;
}

std::optional<double> LineSearch::next() {
  const Distance reach =
      found_ ? away(best_.value) : Distance(std::numeric_limits<double>::infinity(), 0);
  // Those beyond the answer still close the last stretch on their side.
  const auto is_wanted = [&](double value) {
    if (std::ranges::binary_search(samples_, value, {}, &Sample::value)) return false;
    if (away(value) < reach) return true;
    return value > dial_->today ? samples_.back().value < dial_->today + reach.first
                                : samples_.front().value > dial_->today - reach.first;
  };
  while (!ladder_.empty()) {
    const double value = ladder_.back();
    ladder_.pop_back();
    if (is_wanted(value)) return value;
  }
  if (const auto value = samples_.size() < effort_.trials ? look_closer(reach) : std::nullopt)
    return value;
  if (found_ || last_resorts_.empty()) return std::nullopt;
  ladder_ = std::exchange(last_resorts_, {});
  return next();
}

}  // namespace tare::search
