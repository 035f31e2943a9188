// Multiplies, raises and spells measures.
#include "compiler/model/measure.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/values/tolerance.h"

namespace tare {

Measure Measure::base(std::string name) {
  Measure measure;
  measure.powers_.emplace_back(std::move(name), 1);
  return measure;
}

int Measure::greatest_power() const {
  int greatest = 0;
  for (const auto& [name, power] : powers_) greatest = std::max(greatest, std::abs(power));
  return greatest;
}

std::optional<Measure> Measure::to_the(double exponent) const {
  // Far past the limit on powers, which the checker reports, but safely inside an int.
  constexpr double kHuge = 1e6;
  Measure result;
  for (const auto& [name, power] : powers_) {
    const double raised = std::clamp(power * exponent, -kHuge, kHuge);
    if (!nearly_whole(raised)) return std::nullopt;
    const int whole = static_cast<int>(std::lround(raised));
    if (whole != 0) result.powers_.emplace_back(name, whole);
  }
  return result;
}

Measure Measure::operator*(const Measure& other) const {
  std::map<std::string, int> sums(powers_.begin(), powers_.end());
  for (const auto& [name, power] : other.powers_) sums[name] += power;
  Measure result;
  for (const auto& [name, power] : sums) {
    if (power != 0) result.powers_.emplace_back(name, power);
  }
  return result;
}

Measure Measure::operator/(const Measure& other) const { return *this * *other.to_the(-1); }

std::string Measure::spelling() const {
  const auto factor = [](const std::string& name, int power) {
    return power == 1 ? name : fmt::format("{}^{}", name, power);
  };
  std::string text;
  for (const auto& [name, power] : powers_) {
    if (power > 0) text += (text.empty() ? "" : " * ") + factor(name, power);
  }
  for (const auto& [name, power] : powers_) {
    if (power < 0) text += (text.empty() ? "per " : " per ") + factor(name, -power);
  }
  return text;
}

}  // namespace tare
