// Lists a fit's unknowns, and finds by trial which rows its equations read.
#include "runtime/session/evaluator/fit_unknowns.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/model/build.h"
#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/row_names.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare {
namespace {

// A move of about `share` of the value's size. No two are alike, so that they cannot cancel.
double moved_by_chance(double value, const Interval& bounds, size_t at, double share) {
  constexpr double kGolden = 0.6180339887498949;
  const double part = (1 + std::fmod(static_cast<double>(at + 1) * kGolden, 1.0)) / 2;
  const double far =
      std::clamp(value + share * (value == 0 ? 1 : std::fabs(value)), bounds.low, bounds.high);
  return value + part * (far - value);
}

// Moves many rows at once, and halves any lot that shows, so unread rows cost next to nothing.
class ReadRows {
 public:
  explicit ReadRows(const fit::Problem& problem)
      : problem_(problem), from_(problem.start), before_(problem.targets.size()), after_(before_) {
    // A factor that starts at 0 would hide whatever it multiplies.
    for (size_t at = 0; at < from_.size(); ++at) {
      const Interval& bounds = problem.bounds[at];
      from_[at] = moved_by_chance(from_[at], bounds, at, from_[at] == bounds.high ? -0.1 : 0.1);
    }
    if (problem.residuals(from_, before_)) return;
    from_ = problem.start;
    problem.residuals(from_, before_);
  }

  // It stops once it has found more than `most`.
  void find(std::span<const size_t> lot, size_t most, std::vector<size_t>& read) {
    if (lot.empty() || read.size() > most || !shows(lot)) return;
    if (lot.size() == 1) return read.push_back(lot.front());
    find(lot.first(lot.size() / 2), most, read);
    find(lot.subspan(lot.size() / 2), most, read);
  }

 private:
  bool shows(std::span<const size_t> lot) {
    return std::ranges::any_of(std::array{0.5, -0.5, 1000.0, -1000.0}, [&](double share) {
      std::vector<double> tried = from_;
      for (const size_t at : lot)
        tried[at] = moved_by_chance(from_[at], problem_.bounds[at], at, share);
      return !problem_.residuals(tried, after_) || after_ != before_;
    });
  }

  const fit::Problem& problem_;
  std::vector<double> from_;
  std::vector<double> before_;
  std::vector<double> after_;
};

}  // namespace

FitUnknowns::FitUnknowns(Evaluator& evaluator, const Fit& fit, const std::set<Pin>& pinned)
    : evaluator_(evaluator), model_(evaluator.model()), fit_(fit) {
  for (const int param : fit.params) add(param, pinned);
  list_free();
  fit::Problem problem;
  describe(problem);
  set(problem.start);
}

std::string FitUnknowns::name_of(const Unknown& unknown) const {
  const auto& [param, key] = unknown.knob;
  if (!model_.is_row_param(param)) return model_.param(param).name;
  const ColumnId id = model_.row_param(param).column;
  return fmt::format("{}.{}.{}", model_.tables[id.table].name, key, model_[id].name);
}

bool FitUnknowns::is_of_a_row(size_t at) const {
  return model_.is_row_param(all_[free_[at]].knob.first);
}

std::vector<std::string> FitUnknowns::keys_of(int param) const {
  const int table = model_.row_param(param).column.table;
  const std::string& name = model_.tables[table].name;
  std::vector<std::string> keys = evaluator_.keys_of(table, limits::kFittedRows + 1);
  if (std::ssize(keys) > limits::kFittedRows) {
    throw Error(
        error(fmt::format("`{}` has more than {} rows, which is too many to fit a param for each",
                          name, with_commas(limits::kFittedRows)))
            .at(fit_.span)
            .suggest("give it only the rows that the equations read"));
  }
  std::set<std::string_view> seen;
  for (const std::string& key : keys) {
    if (!seen.insert(key).second) throw Error(ambiguous_key(name, key));
  }
  return keys;
}

void FitUnknowns::add(int param, const std::set<Pin>& pinned) {
  const Definition& declared = model_.param(param);
  const Interval range = declared.knob.range.value_or(Interval{-plan::kInfinity, plan::kInfinity});
  const Interval bounds{declared.type.size.to_base(range.low),
                        declared.type.size.to_base(range.high)};
  const double middle = (bounds.low + bounds.high) / 2;
  const double otherwise = std::isfinite(middle)
                               ? middle
                               : std::clamp(declared.type.size.to_base(1), bounds.low, bounds.high);
  Inputs& inputs = evaluator_.inputs();
  const bool is_in_table = model_.is_row_param(param);
  const bool starts = declared.has_value() && (is_in_table || !pinned.contains({param, ""}));
  const double start = starts ? number_in(inputs.declared_param(param).front()) : otherwise;
  if (is_in_table)
    inputs.row_values(param).drop_if(
        [&](const std::string& key) { return !pinned.contains({param, key}); });
  if (is_in_table) inputs.publish_row_values(param);
  for (std::string& key : is_in_table ? keys_of(param) : std::vector<std::string>(1)) {
    Unknown& unknown = all_.emplace_back(
        Unknown{.knob = {param, std::move(key)}, .bounds = bounds, .start = start});
    if (pinned.contains(unknown.knob)) {
      unknown.role = Role::Pinned;
      // A search pins its knobs before it has moved them.
      if (is_in_table && !inputs.row_values(param).has(unknown.knob.second))
        inputs.row_values(param).put(unknown.knob.second, start);

    } else if (is_in_table) {
      unknown.place = inputs.row_values(param).put(unknown.knob.second, start);
    }
  }
  if (is_in_table) inputs.publish_row_values(param);
}

void FitUnknowns::list_free() {
  free_.clear();
  for (size_t at = 0; at < all_.size(); ++at) {
    if (all_[at].role == Role::Free) free_.push_back(at);
  }
}

void FitUnknowns::set(std::span<const double> values) {
  Inputs& inputs = evaluator_.inputs();
  for (size_t at = 0; at < free_.size();) {
    const int param = all_[free_[at]].knob.first;
    if (!model_.is_row_param(param)) {
      inputs.set_param(param, {word_of(values[at++])});
      continue;
    }
    RowValues& rows = inputs.row_values(param);
    for (; at < free_.size() && all_[free_[at]].knob.first == param; ++at)
      rows.set(all_[free_[at]].place, values[at]);
    inputs.publish_row_values(param);
  }
}

void FitUnknowns::describe(fit::Problem& problem) const {
  problem.start.clear();
  problem.bounds.clear();
  for (size_t at = 0; at < free_.size(); ++at) {
    problem.start.push_back(all_[free_[at]].start);
    problem.bounds.push_back(all_[free_[at]].bounds);
    if (is_of_a_row(at)) problem.has_row_params = true;
  }
}

void FitUnknowns::drop_unread(fit::Problem& problem) {
  std::vector<size_t> rows;
  for (size_t at = 0; at < free_.size(); ++at) {
    if (is_of_a_row(at)) rows.push_back(at);
  }
  std::vector<size_t> read;
  if (!rows.empty()) ReadRows(problem).find(rows, limits::kFittedNumbers, read);
  set(problem.start);
  if (free_.size() - rows.size() + read.size() > limits::kFittedNumbers) {
    throw Error(error(fmt::format("this fit has more than {} numbers to find",
                                  with_commas(limits::kFittedNumbers)))
                    .at(fit_.span)
                    .suggest("let rare rows share one, or split it into fits over different rows"));
  }
  for (const size_t at : rows) {
    if (!std::ranges::binary_search(read, at)) all_[free_[at]].role = Role::Unread;
  }
  list_free();
  describe(problem);
}

void FitUnknowns::report(const fit::Solution& solution, FitResult& result) const {
  std::vector<std::vector<double>> spread(solution.spread.size());
  size_t at = 0;
  for (const Unknown& unknown : all_) {
    if (unknown.role == Role::Unread) {
      result.unread.push_back(name_of(unknown));
      continue;
    }
    const auto& [param, key] = unknown.knob;
    const Type& type = model_.param(param).type;
    Inputs& inputs = evaluator_.inputs();
    const double value = model_.is_row_param(param) ? inputs.row_values(param).value_of(key)
                                                    : number_in(inputs.param(param)[0]);
    FittedParam& fitted = result.params.emplace_back(FittedParam{name_of(unknown),
                                                                 type.size.from_base(value),
                                                                 {},
                                                                 type.format(),
                                                                 unknown.role == Role::Pinned});
    for (size_t row = 0; row < spread.size(); ++row)
      spread[row].push_back(fitted.pinned ? 0 : type.size.from_base(solution.spread[row][at]));
    if (fitted.pinned) continue;
    if (at < solution.errors.size() && solution.errors[at])
      fitted.error = type.size.from_base(*solution.errors[at]);
    fitted.at_bound = value == unknown.bounds.low || value == unknown.bounds.high;
    ++at;
  }
  result.spread = std::make_shared<const std::vector<std::vector<double>>>(std::move(spread));
}

}  // namespace tare
