// The algebra of measures: products of base measures with whole powers.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tare {

class Measure {
 public:
  Measure() = default;
  static Measure base(std::string name);

  bool is_plain() const { return powers_.empty(); }
  int greatest_power() const;
  // Nothing if a power would not be whole.
  std::optional<Measure> to_the(double exponent) const;
  Measure operator*(const Measure& other) const;
  Measure operator/(const Measure& other) const;
  bool operator==(const Measure&) const = default;

  // As a designer would declare it: "gold * s per hp", "per s", "tile^2"; "" if plain.
  std::string spelling() const;

 private:
  // Sorted by name, and never to the power 0, so equal measures are equal vectors.
  std::vector<std::pair<std::string, int>> powers_;
};

}  // namespace tare
