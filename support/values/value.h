// One value outside the engines: a constant, a cell or a result.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tare {

// Unless they are plain, as `2d6+3` is, `count` is 0 and `sides` is below 0: see `dice.h`.
struct Dice {
  double count = 0;
  double sides = 0;
  double bonus = 0;

  bool operator==(const Dice&) const = default;
};

struct Value;
struct Field;
using Missing = std::monostate;
using List = std::vector<Value>;
using Record = std::vector<Field>;

// A `one of` is its text, and a row is its key.
struct Value : std::variant<Missing, double, bool, std::string, Dice, List, Record> {
  using variant::variant;

  template <class T>
  bool is() const {
    return std::holds_alternative<T>(*this);
  }
  template <class T>
  const T& as() const {
    return std::get<T>(*this);
  }
};

// How the numbers in a value are shown to a person.
struct Format {
  std::string measure;  // empty for a plain number
  bool percent = false;
  std::optional<int> decimals;

  bool operator==(const Format&) const = default;
};

struct Field {
  std::string name;
  Value value;
  Format format;

  bool operator==(const Field&) const = default;
};

// Both ends are included.
struct Interval {
  double low = 0;
  double high = 0;
};

// The size of a measure in base measures. Kept as two numbers so that 250 ms is exactly 0.25 s.
struct Ratio {
  double numerator = 1;
  double denominator = 1;

  double to_base(double amount) const { return amount * numerator / denominator; }
  double from_base(double amount) const { return amount * denominator / numerator; }
  bool is_one() const { return numerator == denominator; }
  bool operator==(const Ratio&) const = default;
};

}  // namespace tare
