// The rows of one table that the page shows: all of them, or its failures and a sample.
#pragma once

#include <string>
#include <vector>

#include "compiler/plan/planner.h"
#include "runtime/analysis/overview/state.h"
#include "runtime/engine/storage/words.h"
#include "runtime/session/evaluation.h"
#include "runtime/tables/result_table.h"

namespace tare::overview {

class TableRows {
 public:
  TableRows(const Model& model, int table, const Sizes& sizes);

  int table() const { return whole_.table; }
  // `failing` are shown whatever the sample, unless the view sorts or filters a large table.
  void write(Evaluation& evaluation, const View& view, const std::vector<Word>& failing,
             State& state);

 private:
  // One formula's answers for the rows on show. They are spelled again only if they change.
  struct Strip {
    // `latest` has each row's words in turn, and `places` where each row may have been before.
    void update(const Inquiry& inquiry, const Type& type, const std::vector<Word>& latest,
                const std::vector<size_t>& places);

    std::string name;
    std::vector<Word> words;
    JsonArray cells;
  };

  void write(Inquiry& inquiry, const View& view, const std::vector<Word>& failing, State& state);
  std::vector<Word> rows_at(Inquiry& inquiry, std::vector<Word> positions) const;
  ResultTable arranged(Inquiry& inquiry, const View& view) const;
  void write_strips(Inquiry& inquiry, const std::vector<Word>& rows, State& state);

  Sizes sizes_;
  Show whole_;
  ExprPtr row_count_;
  plan::Query row_at_position_;
  // The columns, the key, and for each check about the table whether the row fails it.
  plan::Query cells_;
  std::vector<Strip> strips_;
  std::vector<Word> shown_rows_;
};

}  // namespace tare::overview
