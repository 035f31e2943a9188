// Adds up the chances of each value, or of each stretch of values where there are too many.
#include "runtime/analysis/plot/distribution.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <unordered_map>
#include <utility>

#include "runtime/analysis/plot/scale.h"
#include "runtime/engine/routines/arena.h"
#include "runtime/engine/storage/words.h"
#include "support/values/dice_totals.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::plot {
namespace {

// So much of each end may be left out, so that a long tail does not squeeze the rest.
constexpr double kThinTail = 0.0005;

struct Likely {
  double value = 0;
  double chance = 0;
};

void add_bar(Chart& chart, std::string label, double chance) {
  if (chart.series.empty()) chart.series.emplace_back();
  chart.series[0].points.push_back(
      {static_cast<double>(chart.x.categories.size()), chance, label, ""});
  chart.x.categories.push_back(std::move(label));
}

void add_summary(Chart& chart, std::span<const Likely> values) {
  const auto percentile = [&](double fraction) {
    double reached = 0;
    for (const Likely& one : values) {
      reached += one.chance;
      if (!clearly_less(reached, fraction)) return show_value(one.value, chart.x.format);
    }
    return show_value(values.back().value, chart.x.format);
  };
  double mean = 0;
  for (const Likely& one : values) mean += one.value * one.chance;
  Format of_mean = chart.x.format;
  of_mean.decimals.reset();
  chart.notes.push_back(
      fmt::format("{}Median {}. 90% are from {} to {}.",
                  std::isfinite(mean) ? fmt::format("Mean {}. ", show_value(mean, of_mean)) : "",
                  percentile(0.5), percentile(0.05), percentile(0.95)));
}

// Gives each end that is thin or infinite one bar, and the rest a bar each if they fit.
void add_many_bars(Chart& chart, std::span<const Likely> values, const Limits& limits) {
  const auto shown = [&](double value) { return show_value(value, chart.x.format, false); };
  const auto is_tail = [&](const Likely& one, double so_far) {
    return values.size() > 1 && (std::isinf(one.value) || so_far + one.chance < kThinTail);
  };
  double below = 0;
  double above = 0;
  for (; is_tail(values.front(), below); values = values.subspan(1)) below += values.front().chance;
  for (; is_tail(values.back(), above); values = values.first(values.size() - 1))
    above += values.back().chance;

  const Interval range{values.front().value, values.back().value};
  if (values.size() + 2 <= limits.bars) {
    if (below > 0) add_bar(chart, "under " + shown(range.low), below);
    for (const Likely& one : values) add_bar(chart, shown(one.value), one.chance);
    if (above > 0) add_bar(chart, "over " + shown(range.high), above);
    return;
  }
  const bool whole = !chart.x.format.percent && std::ranges::all_of(values, [](const Likely& one) {
    return one.value == std::floor(one.value);
  });
  const Scale scale(range, limits.bins, whole, true);
  const std::vector<std::string> edges = scale.labels(chart.x.format);
  std::vector<double> chances(scale.steps());
  for (const Likely& one : values) chances[scale.bin(one.value)] += one.chance;
  chances.front() += below;
  chances.back() += above;
  for (size_t bin = 0; bin < chances.size(); ++bin) {
    std::string label = fmt::format("{} to <{}", edges[bin], edges[bin + 1]);
    if (bin == 0 && below > 0) label = "under " + edges[1];
    if (bin + 1 == chances.size() && above > 0) label = edges[bin] + " or more";
    add_bar(chart, std::move(label), chances[bin]);
  }
}

void add_numbers(Chart& chart, std::vector<Likely> values, const Limits& limits) {
  std::ranges::sort(values, {}, &Likely::value);
  add_summary(chart, values);
  if (values.size() > limits.bars) return add_many_bars(chart, values, limits);
  for (const Likely& one : values)
    add_bar(chart, show_value(one.value, chart.x.format, false), one.chance);
}

void add_rolls(Chart& chart, const Dice& dice, const Limits& limits) {
  const Totals totals = totals_of(terms_of(dice));
  std::vector<Likely> values;
  auto total = static_cast<double>(totals.least);
  for (const double chance : totals.chances) {
    if (chance > 0) values.push_back({total + dice.bonus, chance});
    ++total;
  }
  add_numbers(chart, std::move(values), limits);
}

using WordChances = std::vector<std::pair<Word, double>>;

// In order of first sight. `pairs` are a value and its weight by turns.
WordChances chances_in(std::span<const Word> pairs, bool numeric) {
  WordChances chances;
  std::unordered_map<Word, size_t> places;
  double all = 0;
  for (size_t at = 0; at < pairs.size(); at += 2) {
    const Word key = numeric ? key_bits(number_in(pairs[at])) : pairs[at];
    const auto [place, is_new] = places.try_emplace(key, chances.size());
    if (is_new) chances.emplace_back(pairs[at], 0);
    chances[place->second].second += number_in(pairs[at + 1]);
    all += number_in(pairs[at + 1]);
  }
  for (auto& [word, chance] : chances) chance /= all;
  return chances;
}

void add_runs(Chart& chart, Inquiry& inquiry, const Plot& plot, const Limits& limits) {
  const Type& type = plot.distribution->type.item().parts->front();
  const std::vector<Word> list = inquiry.words_of(plot.distribution, plot.rows.title);
  WordChances chances = chances_in({address_in(list[0]), static_cast<size_t>(2 * list[1])},
                                   type.is(TypeKind::Number));
  if (chances.empty()) return;
  chart.x.format = type.format();
  if (type.is(TypeKind::Number)) {
    std::vector<Likely> values;
    for (const auto& [word, chance] : chances)
      values.push_back({type.size.from_base(number_in(word)) + 0.0, chance});
    return add_numbers(chart, std::move(values), limits);
  }
  std::ranges::stable_sort(chances,
                           [](const auto& a, const auto& b) { return a.second > b.second; });
  double others = 0;
  for (; chances.size() > limits.bars; chances.pop_back()) others += chances.back().second;
  for (const auto& [word, chance] : chances)
    add_bar(chart, show_value(inquiry.decoded(&word, type), chart.x.format), chance);
  if (others > 0) add_bar(chart, "all others", others);
}

}  // namespace

Chart distribution_chart(Inquiry& inquiry, const Plot& plot, const Limits& limits) {
  Chart chart{.kind = plot.kind, .title = plot.rows.title, .shows_before = plot.shows_before};
  chart.y = {.label = "chance", .format = {.percent = true, .decimals = 2}};
  if (!plot.distribution->type.is(TypeKind::Dice)) {
    add_runs(chart, inquiry, plot, limits);
  } else if (const Value dice = inquiry.value_of(plot.distribution, plot.rows.title);
             dice.is<Dice>()) {
    chart.x.format = plot.distribution->type.format();
    add_rolls(chart, dice.as<Dice>(), limits);
  }
  const std::string& measure = chart.x.format.measure;
  chart.x.label = measure.empty() ? "value" : measure;
  chart.x.format = {};
  if (chart.series.empty()) chart.notes.emplace_back("There are no values to draw.");
  return chart;
}

}  // namespace tare::plot
