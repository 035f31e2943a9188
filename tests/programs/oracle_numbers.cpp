// The oracle's arithmetic: the language's rules, applied to both ends of each number.
#include "oracle_numbers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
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
  return std::isinf(a.low) ? a : widened(a, 4 * kLastDigit * size);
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

bool same(double a, double b) {
  if (std::isinf(a) || std::isinf(b)) return a == b;
  return std::abs(a - b) <= std::clamp(1e-12 * std::max(std::abs(a), std::abs(b)), 1e-12, 0.001);
}

double snapped(double x) { return same(x, std::round(x)) ? std::round(x) : x; }
double rounded(double x) {
  const double half = std::floor(x) + 0.5;
  return std::round(x != std::floor(x) && same(x, half) ? half : x);
}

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
      {"log", elementary::log<double>},
      {"log2", [](double x) { return elementary::scaled_log(x, elementary::kPerLnTwo); }},
      {"log10", [](double x) { return elementary::scaled_log(x, elementary::kPerLnTen); }}};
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
  if (std::isinf(size)) throw Unsure{};
  if (std::isnan(total.low)) throw Fault{};
  const double grain = size > 0 ? std::ldexp(1.0, std::ilogb(size) - 51) : 1;
  const bool never_rounds = std::ranges::all_of(items, [&](Number item) {
    return item.is_exact() && item.low / grain == std::floor(item.low / grain);
  });
  if (never_rounds || terms <= 2 || std::isinf(total.low)) return narrow(total.low, total.high);
  return widened(total, static_cast<double>(terms) * kLastDigit * size);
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
  if (growth > 1e300 || shrinkage < 1e-300) throw Unsure{};  // some orders leave the floats' range
  Number total = 1;
  for (const Number item : items) total = multiply(total, item);
  if (items.size() <= 2 || (is_whole && growth < 0x1p53) || std::isinf(total.low)) return total;
  return widened(total, static_cast<double>(items.size()) * kLastDigit * size_of(total));
}

Number mean(const Numbers& items) { return divide(sum(items), static_cast<double>(items.size())); }

Number variance(const Numbers& items) {
  const Number middle = mean(items);
  Numbers squares;
  for (const Number item : items) {
    // Whether a difference within the tolerance counts as 0 here is not laid down.
    const Number plain = add(item, multiply(middle, -1));
    const Number tolerant = subtract(item, middle);
    const Number gap = narrow(least(plain, tolerant).low, greatest(plain, tolerant).high);
    squares.push_back(over(gap, [](double x) { return x * x; }));
  }
  return mean(squares);
}

Number agreed(double low, double high) {
  if (low != high) throw Unsure{};
  return low;
}

}  // namespace

Number add(Number a, Number b) {
  return over(a, b, [](double x, double y) { return x + y; });
}
Number subtract(Number a, Number b) {
  return over(a, b, [](double x, double y) { return std::isfinite(x) && same(x, y) ? 0 : x - y; });
}
Number multiply(Number a, Number b) {
  return over(a, b, [](double x, double y) { return x * y; });
}
Number divide(Number a, Number b) {
  return over(a, b, [](double x, double y) { return x / y; });
}
Number power(Number a, Number b) {
  // A negative base needs an exponent that is equal to a whole number.
  if (a.low < 0) b = exactly(over(b, snapped));
  const Number result = over(a, b, elementary::power<double>);
  return roughly(result, size_of(result));
}

int compare(Number a, Number b) {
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
    if (arguments.size() == 1) return over(x, found->second);
    return multiply(over(divide(x, last), found->second), last);
  }
  if (name == "sign") return compare(x, 0);
  if (name == "min") return least(x, last);
  if (name == "max") return greatest(x, last);
  if (name == "mod") {
    const Number rest =
        subtract(x, multiply(last, over(divide(x, last), unary_functions().at("floor"))));
    const Number agreement = multiply(rest, last);
    if (agreement.high < 0) return add(rest, last);
    if (agreement.low < 0) throw Unsure{};
    return rest;
  }
  if (name == "clamp") {
    if (compare(arguments[1], last) > 0) throw Fault{};
    return least(greatest(x, arguments[1]), last);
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
  return roughly(add(multiply(below, 1 - part), multiply(above, part)),
                 size_of(below) + size_of(above));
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
