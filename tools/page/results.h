// Everything that the page shows of one evaluation.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/analysis/overview/check_list.h"
#include "runtime/analysis/overview/state.h"
#include "runtime/analysis/overview/table_rows.h"
#include "runtime/analysis/overview/value_list.h"
#include "runtime/analysis/plot/plot.h"
#include "runtime/session/evaluation.h"

namespace tare::page {

class Results {
 public:
  Results(Evaluation& evaluation, const overview::Sizes& sizes);

  const JsonText& layout() const { return layout_; }
  // For the knobs as they are now. Throws `Error`.
  overview::State state(const overview::Views& views);

 private:
  void write_heatmaps(const std::string& table, const overview::View& view, overview::State& state);

  Evaluation& evaluation_;
  overview::Sizes sizes_;
  JsonText layout_;
  overview::CheckList checks_;
  overview::ValueList values_;
  std::vector<overview::TableRows> tables_;
  std::map<std::string, plot::Heatmap> heatmaps_;  // by the name of its piece
};

}  // namespace tare::page
