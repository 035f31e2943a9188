// Picks a round step.
#include "runtime/analysis/plot/scale.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "compiler/kernel/portable_math.h"
#include "support/values/value_text.h"

namespace tare::plot {
namespace {

// In steps. 0.3 / 0.1 is a shade under 3, and still belongs at that edge.
constexpr double kEdgeSlack = 1e-9;
// Values that differ by less than this share of their size are drawn as one.
constexpr double kFinestShare = 1e-9;
constexpr double kLeastStep = 1e-300;
constexpr double kLargestInFull = 1e15;
constexpr int kMostTickDecimals = 9;

}  // namespace

Scale::Scale(Interval values, size_t most, bool whole, bool bins) {
  const auto parts = static_cast<double>(std::max<size_t>(most, 4));
  const double size = std::max(std::abs(values.low), std::abs(values.high));
  double least = (values.high / parts) - (values.low / parts);
  if (least <= size * kFinestShare / parts) least = size == 0 ? 1 : size / parts;
  least = std::max(least, whole ? 1 : kLeastStep);
  const double power = portable::pow(10.0, std::floor(portable::log10(least)));
  for (const double factor : {1, 2, 5, 10}) {
    step_ = factor * power;
    if (step_ >= least * (1 - kEdgeSlack)) break;
  }
  first_ = std::floor((values.low / step_) + kEdgeSlack);
  const double last = place(values.high);
  const double steps = bins ? std::floor(last + kEdgeSlack) + 1 : std::ceil(last - kEdgeSlack);
  steps_ = static_cast<size_t>(std::max(steps, 1.0));
}

Scale Scale::logarithmic(Interval values, size_t most) {
  const double low = std::floor(portable::log10(values.low) + kEdgeSlack);
  Scale scale({low, std::max(portable::log10(values.high), low + 1)}, most, true);
  scale.logarithmic_ = true;
  return scale;
}

double Scale::place(double value) const {
  return ((logarithmic_ ? portable::log10(value) : value) / step_) - first_;
}

std::vector<std::string> Scale::labels(const Format& format) const {
  constexpr int kLongestPower = 5;
  if (!logarithmic_) return edge_labels(edges(), format);
  const int shift = format.percent ? 2 : 0;
  const bool in_full = std::max(-edge(0) - shift, edge(steps_) + shift) <= kLongestPower;
  std::vector<std::string> texts;
  for (const double power : edges()) {
    texts.push_back((in_full ? show_number(portable::pow(10.0, power + shift))
                             : "1e" + show_number(power + shift)) +
                    (format.percent ? "%" : ""));
  }
  return texts;
}

double Scale::edge(size_t index) const {
  constexpr double kLargest = std::numeric_limits<double>::max();
  const double count = first_ + static_cast<double>(index);
  // Dividing by 10 gives the number that is written 0.3, which multiplying by 0.1 does not.
  return std::clamp(step_ < 1 ? count / std::round(1 / step_) : count * step_, -kLargest, kLargest);
}

std::vector<double> Scale::edges() const {
  std::vector<double> all(steps_ + 1);
  for (size_t index = 0; index <= steps_; ++index) all[index] = edge(index);
  return all;
}

size_t Scale::bin(double value) const {
  return std::min(static_cast<size_t>(std::max(place(value) + kEdgeSlack, 0.0)), steps_ - 1);
}

std::vector<std::string> edge_labels(const std::vector<double>& edges, const Format& format) {
  const double step = (edges[1] - edges[0]) * (format.percent ? 100 : 1);
  const int decimals = static_cast<int>(std::max(0.0, -std::floor(portable::log10(step) + 0.01)));
  const bool in_full =
      decimals <= kMostTickDecimals && std::max(-edges.front(), edges.back()) < kLargestInFull;
  Format shown = format;
  shown.decimals = in_full ? std::optional(decimals) : std::nullopt;
  std::vector<std::string> labels;
  labels.reserve(edges.size());
  for (const double edge : edges) labels.push_back(show_value(edge, shown, false));
  return labels;
}

}  // namespace tare::plot
