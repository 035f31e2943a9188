// The numbers that one fit is about: its params, and the rows of those that are in tables.
#pragma once

#include <span>

#include "runtime/engine/least_squares/fit.h"
#include "runtime/session/evaluator/fits.h"

namespace tare {

class FitUnknowns {
 public:
  // Sets each that is not pinned to its start. Throws `Error` if a table has too many rows.
  FitUnknowns(Evaluator& evaluator, const Fit& fit, const std::set<Pin>& pinned);

  // Of those that are to be found, in base measures.
  size_t size() const { return free_.size(); }
  std::string name(size_t at) const { return name_of(all_[free_[at]]); }
  bool is_of_a_row(size_t at) const;
  void set(std::span<const double> values);
  // Fills in `start`, `bounds` and `has_row_params`.
  void describe(fit::Problem& problem) const;

  // Leaves at their start the rows on which no residual depends, and describes the problem again.
  // Throws `Error` if too many are left.
  void drop_unread(fit::Problem& problem);

  // Fills in `params`, `unread` and `spread`.
  void report(const fit::Solution& solution, FitResult& result) const;

 private:
  enum class Role : uint8_t { Free, Pinned, Unread };
  struct Unknown {
    Pin knob;
    Role role = Role::Free;
    Interval bounds;
    double start = 0;
    size_t place = 0;  // among its row param's values
  };

  std::string name_of(const Unknown& unknown) const;
  std::vector<std::string> keys_of(int param) const;
  void add(int param, const std::set<Pin>& pinned);
  void list_free();

  Evaluator& evaluator_;
  const Model& model_;
  const Fit& fit_;
  std::vector<Unknown> all_;
  std::vector<size_t> free_;
};

}  // namespace tare
