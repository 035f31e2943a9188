// Lets the old cell decide between a typed value and text.
#include "runtime/tables/edit/sheet_value.h"

#include <algorithm>
#include <cmath>

#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/edit/cell_spelling.h"
#include "support/values/value_text.h"

namespace tare::io {

SheetValue sheet_value(const CellEdit& edit, const Cell& old, bool was_bool) {
  const Value& value = edit.value;
  const bool was_blank =
      old.blank() || std::ranges::count(edit.table->options.missing, old.text) > 0;
  const bool was_text = !was_blank && !was_bool && old.type == CellType::Text;
  if (value.is<bool>() && !was_text)
    return {was_blank || was_bool ? SheetValue::Bool : SheetValue::Number,
            value.as<bool>() ? "1" : "0"};
  if (value.is<double>() && !was_text && std::isfinite(value.as<double>()))
    return {SheetValue::Number, exact_number(stored_amount(value.as<double>(), edit.column))};
  std::string text = spelled_like(was_text ? old.text : "", value, edit);
  if (text.empty()) return {};
  // A placeholder such as `-1`.
  const auto number = value.is<Missing>() ? parse_number(text, '.') : std::nullopt;
  if (number && !was_text && std::isfinite(number->value))
    return {SheetValue::Number, exact_number(number->value)};
  return {SheetValue::Text, std::move(text)};
}

}  // namespace tare::io
