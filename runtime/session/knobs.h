// Reads the names of knobs and cells as a person types them.
#pragma once

#include <string>
#include <string_view>

#include "compiler/model/model.h"

namespace tare {

// `TABLE.KEY.COLUMN`
struct CellName {
  ColumnId column;
  std::string key;
};

// A param, or else a cell of an input column or a row param.
struct Knob {
  int param = -1;
  CellName cell;
};

// The `=` of `KNOB=VALUE`, which is not one inside a row's key; `npos` if there is none.
size_t end_of_knob_name(std::string_view text);

// Both throw `Error` for a name that the model does not have. Neither looks for the key.
CellName parse_cell(const Model& model, std::string_view text);
Knob parse_knob(const Model& model, std::string_view text);

// Whether it names a param to which neither the rules nor a fit give a value.
bool must_be_given(const Model& model, std::string_view knob);

// The number of the param or row param that it is; -1 for an input cell.
int param_behind(const Model& model, const Knob& knob);
// The fit that names it; -1 if there is none.
int fit_of(const Model& model, const Knob& knob);

const Type& type_of(const Model& model, const Knob& knob);

// `text` read as a cell of the knob's type would be.
Value read_knob_value(const Model& model, const Knob& knob, std::string_view text,
                      const std::string& place);
// `number` is in the knob's declared measure, and a percent is its fraction.
Value read_knob_value(const Model& model, const Knob& knob, double number,
                      const std::string& place);

}  // namespace tare
