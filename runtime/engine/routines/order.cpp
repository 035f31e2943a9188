// Selects from lists of numbers and searches them, without sorting more than it must.
#include "runtime/engine/routines/order.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "support/values/tolerance.h"

namespace tare::routines {
namespace {

bool is_share(double fraction) {
  return !std::isnan(fraction) && !clearly_less(fraction, 0) && !clearly_less(1, fraction);
}

// From 0, and between two items if it is not whole.
double place_among(size_t count, double fraction) {
  const double place = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(count - 1);
  return nearly_whole(place) ? std::nearbyint(place) : place;
}

// Reorders `numbers`, which are at least one and hold no NaN.
double select_percentile(std::span<double> numbers, double fraction) {
  const double place = place_among(numbers.size(), fraction);
  const auto low = numbers.begin() + static_cast<ptrdiff_t>(place);
  std::nth_element(numbers.begin(), low, numbers.end());
  const double beyond = place - std::floor(place);
  return beyond == 0 ? *low : blend(*low, *std::min_element(low + 1, numbers.end()), beyond);
}

double percentile_of(std::span<const double> numbers, double fraction) {
  const auto is_nan = [](double number) { return std::isnan(number); };
  if (numbers.empty() || !is_share(fraction) || std::ranges::any_of(numbers, is_nan)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  std::array<double, 32> few;
  if (numbers.size() > few.size()) return select_percentile(Buffer(numbers).span(), fraction);
  std::ranges::copy(numbers, few.begin());
  return select_percentile(std::span(few).first(numbers.size()), fraction);
}

// Counts the leading items for which `holds` does, with no branch that the items decide.
template <class Item, class Holds>
Word count_leading(std::span<const Item> items, Holds holds) {
  if (items.empty()) return 0;
  size_t first = 0;
  for (size_t count = items.size(); count > 1; count -= count / 2) {
    __builtin_prefetch(&items[first + count / 4]);
    __builtin_prefetch(&items[first + count / 2 + count / 4]);
    first += static_cast<size_t>(holds(items[first + count / 2])) * (count / 2);
  }
  return static_cast<Word>(first) + (holds(items[first]) ? 1 : 0);
}

}  // namespace

void percentile(const Lane& lane) {
  lane.give_number(percentile_of(lane.list<double>(0), lane.number(2)));
}

void sorted_percentile(const Lane& lane) {
  const std::span<const double> sorted = lane.list<double>(0);
  if (sorted.empty() || !is_share(lane.number(2)))
    return lane.give_number(std::numeric_limits<double>::quiet_NaN());
  const double place = place_among(sorted.size(), lane.number(2));
  const auto low = static_cast<size_t>(place);
  const double beyond = place - std::floor(place);
  lane.give_number(beyond == 0 ? sorted[low] : blend(sorted[low], sorted[low + 1], beyond));
}

void count_up_to(const Lane& lane) {
  const double x = lane.number(2);
  lane.give_word(
      count_leading(lane.list<double>(0), [x](double item) { return !clearly_less(x, item); }));
}

void count_below(const Lane& lane) {
  const Word x = lane.word(2);
  lane.give_word(count_leading(lane.list(0), [x](Word item) { return item < x; }));
}

void interpolate(RoutineContext& context, const RoutineBatch& batch) {
  // An address stands for the same items only within one call, since the arena is used again.
  std::optional<std::span<const double>> last_xs;
  for_each_lane(context, batch, [&](const Lane& lane) {
    const std::span<const double> xs = lane.list<double>(0);
    if (!last_xs || last_xs->data() != xs.data() || last_xs->size() != xs.size()) {
      context.curve.set_xs(xs);
      last_xs = xs;
    }
    lane.give_number(context.curve.y_at(lane.number(4), lane.list<double>(2)));
  });
}

}  // namespace tare::routines
