// The oracle's arithmetic: the language's rules, applied to both ends of each number.
#include "oracle_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>
#include <map>

#include "compiler/kernel/elementary.h"

namespace tare::test::oracle {
namespace {

namespace elementary = kernel::elementary;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kLastDigit = std::numeric_limits<double>::epsilon();
// A range any wider could hide a wrong answer, so it is not compared at all.
constexpr double kWidestRange = 1e-9;

Number narrow(double low, double high) {
  const double size = std::max(1.0, std::min(std::abs(low), std::abs(high)));
  if (low != high && !(high - low <= kWidestRange * size)) throw Unsure{};
  return {low + 0.0, high + 0.0};  // no zero is negative
}

Number widened(Number a, double by) { return narrow(a.low - by, a.high + by); }
double size_of(Number a) { return std::max(std::abs(a.low), std::abs(a.high)); }

// For a result that could fairly be worked out in several ways, from numbers of this size.
Number roughly(Number a, double size) {
  return std::isinf(a.low)
             ? a
             : widened(a, 4 * kLastDigit * size + std::numeric_limits<double>::denorm_min());
}

// Rounding keeps order, so the extremes of a result come from the ends of its operands, or from 0.
template <class Function>
Number over(Number a, Number b, const Function& function) {
  if (a.is_exact() && b.is_exact()) {
    const double result = function(a.low, b.low);
    if (std::isnan(result)) throw Fault{};
    return result + 0.0;
  }
  double low = kInfinity;
  double high = -kInfinity;
  int undefined = 0;
  for (const double x : {a.low, a.high, std::clamp(0.0, a.low, a.high)}) {
    for (const double y : {b.low, b.high, std::clamp(0.0, b.low, b.high)}) {
      const double result = function(x, y);
      undefined += std::isnan(result) ? 1 : 0;
      low = std::min(low, result);
      high = std::max(high, result);
    }
  }
  if (low > high) throw Fault{};
  if (undefined > 0) throw Unsure{};
  return narrow(low, high);
}

template <class Function>
Number over(Number a, const Function& function) {
  return over(a, 0, [&](double x, double) { return function(x); });
}

double allowance(double a, double b) {
  const double size = std::max(std::abs(a), std::abs(b));
  if (size > 0x1p53) return 1e-14 * size;
  return std::max(std::min(1e-12 * size, 0.001), std::min(4 * kLastDigit * size, 0.5));
}

bool same(double a, double b) {
  return std::isinf(a) || std::isinf(b) ? a == b : std::abs(a - b) <= allowance(a, b);
}

bool snaps_to(double x, double near) { return same(x, near) && !(std::abs(x - near) > 0.1); }
double snapped(double x) { return snaps_to(x, std::round(x)) ? std::round(x) : x; }

double rounded(double x) {
  const double half = std::floor(x) + 0.5;
  return std::round(x != std::floor(x) && snaps_to(x, half) ? half : x);
}

double on_paper(double x, double y) {
  const double total = x + y;
  if (!(std::abs(total) < std::abs(x) / 1024)) return total;
  if (same(x, -y)) return 0;
  const double size = std::max(std::abs(x), std::abs(y));
  const int places = std::clamp(11 - static_cast<int>(std::floor(std::log10(size))), 0, 22);
  const double decimal = std::strtod(fmt::format("{:.{}f}", total, places).c_str(), nullptr);
  return std::abs(decimal - total) <= 2 * kLastDigit * size ? decimal : total;
}

double bound_of(Number a) { return a.bound.value_or(a.low); }
bool is_truly_infinite(Number a) { return std::isinf(a.low) && !a.bound; }

// An infinite result is too large unless an operand was infinite, or `at_pole`. A finite one from
// an operand that is too large stands only if the least that the operand may be gives it too.
template <class Function>
Number sized(Number a, Number b, bool at_pole, const Function& function) {
  Number result = over(a, b, function);
  const double at_bounds = function(bound_of(a), bound_of(b));
  if (std::isfinite(result.low)) {
    if ((a.bound || b.bound) && !(std::abs(function(a.low, b.low) - at_bounds) <= 1e-200))
      throw Fault{};
  } else if (!at_pole && !is_truly_infinite(a) && !is_truly_infinite(b)) {
    const double most = std::numeric_limits<double>::max();
    result.bound = at_bounds * result.low > 0 ? std::clamp(at_bounds, -most, most) : std::nan("");
  }
  return result;
}

template <class Function>
Number sized(Number a, bool at_pole, const Function& function) {
  return sized(a, 0, at_pole, [&](double x, double) { return function(x); });
}

// `sign` is 1 for the greater of the two, and -1 for the less.
Number extreme(Number a, Number b, double sign) {
  const auto pick = [sign](double x, double y) {
    return std::isunordered(x, y) ? std::nan("") : sign * std::max(sign * x, sign * y);
  };
  Number result{pick(a.low, b.low), pick(a.high, b.high)};
  const double at_bounds = pick(bound_of(a), bound_of(b));
  if (!a.bound && !b.bound) return result;
  if (std::isfinite(result.low) && at_bounds != result.low) throw Fault{};
  if (std::isinf(result.low) && !std::isinf(at_bounds)) result.bound = at_bounds;
  return result;
}

template <double (*kLogarithm)(double)>
double zero_at_one(double x) {
  return std::abs(x - 1) <= 2 * kLastDigit ? 0 : kLogarithm(x);
}
double log_two(double x) { return elementary::scaled_log(x, elementary::kPerLnTwo); }
double log_ten(double x) { return elementary::scaled_log(x, elementary::kPerLnTen); }

using Unary = double (*)(double);

const std::map<std::string_view, Unary>& unary_functions() {
  static const std::map<std::string_view, Unary> functions{
      {"abs", [](double x) { return std::abs(x); }},
      {"floor", [](double x) { return std::floor(snapped(x)); }},
      {"ceil", [](double x) { return std::ceil(snapped(x)); }},
      {"trunc", [](double x) { return std::trunc(snapped(x)); }},
      {"round", rounded},
      {"raw_floor", [](double x) { return std::floor(x); }},
      {"raw_ceil", [](double x) { return std::ceil(x); }},
      {"round_even", [](double x) { return std::nearbyint(x); }},
      {"float32", [](double x) -> double { return static_cast<float>(x); }},
      {"sqrt", [](double x) { return std::sqrt(x); }},
      {"exp", elementary::exp<double>},
      {"log", zero_at_one<elementary::log<double>>},
      {"log2", zero_at_one<log_two>},
      {"log10", zero_at_one<log_ten>}};

  return functions;
}

Number least(Number a, Number b) { return {std::min(a.low, b.low), std::min(a.high, b.high)}; }
Number greatest(Number a, Number b) { return {std::max(a.low, b.low), std::max(a.high, b.high)}; }

// Holds the sum in every order. That is one float if no partial sum can need rounding.
Number sum(const Numbers& items) {
  Number total;
  double size = 0;
  size_t terms = 0;
  for (const Number item : items) {
    total = {total.low + item.low, total.high + item.high};
    if (std::isfinite(item.low)) size += size_of(item);
    terms += size_of(item) > 0 ? 1 : 0;
  }
  const auto has_sign = [&](double sign) {
    return std::ranges::any_of(items, [&](Number item) { return item.low * sign > 0; });
  };
  const bool is_endless = std::ranges::any_of(items, is_truly_infinite);
  if (std::isinf(size) && !is_endless && !(has_sign(1) && has_sign(-1))) throw Fault{};
  if (std::isinf(size)) throw Unsure{};
  if (std::isnan(total.low)) throw Fault{};
  const double grain = size > 0 ? std::ldexp(1.0, std::ilogb(size) - 51) : 1;
  const bool never_rounds = std::ranges::all_of(items, [&](Number item) {
    return item.is_exact() && item.low / grain == std::floor(item.low / grain);
  });
  const double rounding =
      never_rounds || terms <= 2 ? 0 : static_cast<double>(terms) * kLastDigit * size;
  if (is_endless) return narrow(total.low, total.high);
  const double least = std::max({total.low, -total.high, 0.0}) - rounding;
  if (least > size / 1024) return widened(total, rounding);
  // The items all but cancel, so their noise is taken out.
  const double noise = allowance(std::min(size / 2, 0x1p53), 0);
  if (size_of(total) + rounding < noise * 0.99 || size == 0) return 0;
  if (least <= noise * 1.01)
    return narrow(std::min(total.low - rounding, 0.0), std::max(total.high + rounding, 0.0));
  return widened(total, rounding + kLastDigit * size);
}

Number product(const Numbers& items) {
  double growth = 1;
  double shrinkage = 1;
  bool is_whole = true;
  for (const Number item : items) {
    const double size = size_of(item);
    if (size > 0 && std::isfinite(size)) (size > 1 ? growth : shrinkage) *= size;
    is_whole = is_whole && item.is_exact() && item.low == std::floor(item.low);
  }
  if (items.size() > 2 && (growth > 1e300 || shrinkage < 1e-300))
    throw Unsure{};  // some orders leave the floats' range
  Number total = 1;
  for (const Number item : items) total = held(multiply(total, item));
  if (items.size() <= 2 || (is_whole && growth < 0x1p53) || std::isinf(total.low)) return total;
  return widened(total, static_cast<double>(items.size()) * kLastDigit * size_of(total));
}

Number mean(const Numbers& items) { return divide(sum(items), static_cast<double>(items.size())); }

Number variance(const Numbers& items) {
  const Number middle = mean(items);
  Numbers squares;
  for (const Number item : items) {
    // Whether a difference within the tolerance counts as 0 here is not laid down.
    const Number plain = over(item, middle, std::minus());
    const Number tolerant = held(subtract(item, middle));
    const Number gap = narrow(least(plain, tolerant).low, greatest(plain, tolerant).high);
    squares.push_back(held(sized(gap, false, [](double x) { return x * x; })));
  }
  return mean(squares);
}

Number agreed(double low, double high) {
  if (low != high) throw Unsure{};
  return low;
}

}  // namespace

Number held(Number a) {
  if (a.bound) throw Fault{};
  return a;
}

Number add(Number a, Number b) {
  const Number total = sized(a, b, false, on_paper);
  const bool may_cancel = std::max({total.low, -total.high, 0.0}) < size_of(a) / 1000;
  // Taking noise out does not quite keep the order of numbers.
  return may_cancel && size_of(total) > 0 && !(a.is_exact() && b.is_exact())
             ? roughly(total, size_of(a))
             : total;
}

Number subtract(Number a, Number b) { return add(a, multiply(b, -1)); }

Number multiply(Number a, Number b) { return sized(a, b, false, std::multiplies()); }

Number divide(Number a, Number b) { return sized(a, b, b.low == 0, std::divides()); }

Number power(Number a, Number b) {
  // A negative base needs an exponent that is equal to a whole number.
  if (a.low < 0 && !b.bound) b = exactly(over(b, snapped));
  const Number result = sized(a, b, a.low == 0, elementary::power<double>);
  return result.is_exact() && result.low == 0 ? result : roughly(result, size_of(result));
}

int compare(Number a, Number b) {
  const auto is_in_doubt = [](Number one, Number other) {
    return one.bound && !(size_of(other) < std::abs(*one.bound) / 2);
  };
  if (is_in_doubt(a, b) || is_in_doubt(b, a)) throw Fault{};
  const auto order = [](double x, double y) { return same(x, y) ? 0 : x < y ? -1 : 1; };
  return static_cast<int>(agreed(order(a.low, b.high), order(a.high, b.low)).low);
}

double to_twelve_digits(Number a) {
  if (a.is_exact() && a.low == std::floor(a.low)) return a.low;
  // Which way a tie goes is not laid down, nor whether digits before the point may be lost.
  if (size_of(a) >= 1e12) throw Unsure{};
  const Number either_way = roughly(a, size_of(a));
  const auto cut = [](double x) { return std::strtod(fmt::format("{:.11e}", x).c_str(), nullptr); };
  return agreed(cut(either_way.low), cut(either_way.high)).low;
}

double exactly(Number a) { return agreed(a.low, a.high).low; }

std::optional<Number> number_function(std::string_view name, const Numbers& arguments) {
  const Number x = arguments.front();
  const Number last = arguments.back();
  if (const auto found = unary_functions().find(name); found != unary_functions().end()) {
    const auto apply = [&](Number a) {
      if (name == "float32") return over(held(a), found->second);
      return sized(a, name.starts_with("log") && a.low == 0, found->second);
    };
    return arguments.size() == 1 ? apply(x) : multiply(apply(divide(x, last)), last);
  }
  if (name == "sign")
    return x.bound
               ? sized(x, false, [](double a) { return std::isnan(a) ? a : std::copysign(1.0, a); })
               : compare(x, 0);
  if (name == "min") return extreme(x, last, -1);
  if (name == "max") return extreme(x, last, 1);
  if (name == "mod") {
    const Number rest = held(subtract(
        held(x), multiply(last, over(held(divide(x, held(last))), unary_functions().at("floor")))));

    const Number agreement = multiply(rest, compare(last, 0));
    if (agreement.high < 0) return over(rest, last, std::plus());
    if (agreement.low < 0) throw Unsure{};
    return rest;
  }
  if (name == "clamp") {
    if (arguments[1].bound || last.bound) throw Unsure{};
    if (compare(arguments[1], last) > 0) throw Fault{};
    return extreme(extreme(x, arguments[1], 1), last, -1);
  }
  if (name == "sin" || name == "cos") {
    if (x.high - x.low > kWidestRange) throw Unsure{};
    return roughly(over(x, [&](double a) { return name == "sin" ? std::sin(a) : std::cos(a); }), 1);
  }
  return std::nullopt;
}

std::optional<Number> number_aggregate(std::string_view name, const Numbers& items) {
  if (name == "sum") return sum(items);
  if (name == "product") return product(items);
  if (items.empty()) throw FoundNothing{};
  if (name == "mean") return mean(items);
  if (name == "min") return sorted(items).front();
  if (name == "max") return sorted(items).back();
  if (name == "median") return percentile(items, 0.5);
  if (name == "variance") return variance(items);
  if (name == "stddev") return over(variance(items), unary_functions().at("sqrt"));
  return std::nullopt;
}

Number percentile(const Numbers& items, double share) {
  if (items.empty()) throw FoundNothing{};
  const Numbers order = sorted(items);
  const double place = snapped(share * static_cast<double>(order.size() - 1));
  const double part = place - std::floor(place);
  const Number below = order[static_cast<size_t>(place)];
  if (part == 0) return below;
  const Number above = order[static_cast<size_t>(place) + 1];
  if (below.low == above.high) return below;
  const Number between = over(multiply(below, 1 - part), multiply(above, part), std::plus());
  if (same(below.low * (1 - part), -above.low * part))
    return narrow(-size_of(above) * 1e-12, size_of(above) * 1e-12);
  return roughly(between, size_of(below) + size_of(above));
}

// Wherever in its range each number is, the nth lies between the nth low end and the nth high end.
Numbers sorted(const Numbers& items) {
  Numbers by_low = items;
  Numbers by_high = items;
  std::ranges::sort(by_low, {}, &Number::low);
  std::ranges::sort(by_high, {}, &Number::high);
  for (size_t at = 0; at < items.size(); ++at) by_low[at].high = by_high[at].high;
  return by_low;
}

}  // namespace tare::test::oracle
