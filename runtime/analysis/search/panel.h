// The dials of one `tune`, and the checks that they answer to.
#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/search/dial.h"
#include "runtime/analysis/search/reads.h"
#include "runtime/session/inquiry/answer.h"

namespace tare::search {

struct WeighedCheck {
  const Check* check = nullptr;
  double weight = 1;  // of each row that fails
};

class Panel {
 public:
  // Throws `Error` for a wrong name. `names` may have `*` for every key.
  Panel(Inquiry& inquiry, std::span<const std::string> names);

  // Sets every dial to today's value, so that none follows another. Call it before any search.
  void take_hold();
  // Gives the evaluation the values in `settings`.
  void apply();
  // Those that moved, and those that must be set so as not to follow one that did, or a fit.
  std::vector<Setting> changes();

  // Every `check`, and for a file's `where` that its rows stay.
  std::vector<WeighedCheck> checks() const;
  Reads reads_of(const Check& check) const;
  // The formulas of `unit`s' cells that a dial stands in for.
  const std::set<const Expr*>& replaced() const { return replaced_; }
  bool is_read_by(const Reads& reads) const;

  std::vector<Setting> settings;

 private:
  std::vector<Word> without_knob(const Setting& setting);

  Inquiry& inquiry_;
  std::vector<Check> row_checks_;
  std::vector<double> turned_;            // what the inquiry has for each
  std::vector<std::vector<Word>> unset_;  // what each one's own formula gave at the start
  std::set<const Expr*> replaced_;
};

}  // namespace tare::search
