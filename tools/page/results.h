// Everything that the page shows of one evaluation.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "runtime/session/evaluation.h"
#include "runtime/analysis/plot/plot.h"
#include "tools/page/check_list.h"
#include "tools/page/state.h"
#include "tools/page/table_rows.h"
#include "tools/page/value_list.h"

namespace tare::page {

class Results {
 public:
  Results(Evaluation& evaluation, const Sizes& sizes);

  const std::string& layout() const { return layout_; }
  // For the knobs as they are now. Throws `Error`.
  State state(const Views& views);

 private:
  void write_heatmaps(const std::string& table, const View& view, State& state);

  Evaluation& evaluation_;
  Sizes sizes_;
  std::string layout_;
  CheckList checks_;
  ValueList values_;
  std::vector<TableRows> tables_;
  std::map<std::string, plot::Heatmap> heatmaps_;  // by the name of its piece
};

}  // namespace tare::page
