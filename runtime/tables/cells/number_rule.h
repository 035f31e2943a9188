// Turns a number as it was spelled into a column's value: scaled, checked and in base measures.
#pragma once

#include <cmath>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/table_spec.h"
#include "support/values/tolerance.h"

namespace tare::io {

class NumberRule {
 public:
  explicit NumberRule(const ColumnSpec& column) : column_(column) {
    // Dividing 35 by 100 gives 0.35, where multiplying it by 0.01 is a little off.
    const double scale = column.scale.value_or(1);
    const double inverse = std::nearbyint(1 / scale);
    scale_ = inverse != 0 && std::isfinite(inverse) && 1 / inverse == scale ? Ratio{1, inverse}
                                                                            : Ratio{scale, 1};
  }

  // Whether `apply` takes every finite number, or every small whole one, as it is.
  bool changes_nothing() const { return column_.kind == CellKind::Number && keeps_whole_numbers(); }
  bool keeps_whole_numbers() const {
    return column_.kind != CellKind::Percent && !column_.scale && !column_.range &&
           column_.size.is_one();
  }

  Flaw apply(double& number, bool has_percent_sign) const {
    const bool is_finite = std::isfinite(number);
    if (column_.scale) {
      number = scale_.to_base(number);
      if (std::isnan(number)) return Flaw::Overflow;
    } else if (column_.kind == CellKind::Percent && !has_percent_sign && std::isfinite(number) &&
               clearly_less(1, std::fabs(number))) {
      return Flaw::BarePercent;
    }
    if (column_.kind == CellKind::Int) {
      if (const Flaw flaw = make_whole(number); flaw != Flaw::None) return flaw;
    }
    if (!in_range(number)) return Flaw::OutOfRange;
    if (!column_.size.is_one()) number = column_.size.to_base(number);
    if (is_finite && std::isinf(number)) return Flaw::Overflow;
    number += 0.0;  // no zero is negative
    return Flaw::None;
  }

 private:
  bool in_range(double number) const {
    const std::optional<Interval>& range = column_.range;
    return !range || !(clearly_less(number, range->low) || clearly_less(range->high, number));
  }

  static Flaw make_whole(double& number) {
    if (std::fabs(number) > kLargestWhole) {
      return std::isinf(number) ? Flaw::NotWhole : Flaw::BeyondWhole;
    }
    if (number == static_cast<double>(static_cast<int64_t>(number))) return Flaw::None;
    if (!nearly_whole(number)) return Flaw::NotWhole;
    number = std::nearbyint(number);
    return Flaw::None;
  }

  const ColumnSpec& column_;
  Ratio scale_;
};

}  // namespace tare::io
