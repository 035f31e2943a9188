// Shares the cores either between combinations or within each, whichever the work calls for.
#include "runtime/analysis/sweep/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>

#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/check/scenario_checks.h"
#include "runtime/analysis/sweep/adjuster.h"
#include "runtime/analysis/sweep/axis.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/inquiry/share.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::string_view kFailedChecks = "failed_checks";
// A combination that takes longer has enough work in it to keep every core busy.
constexpr std::chrono::milliseconds kLightCombination{20};
// The most data that is read again for each thread.
constexpr uintmax_t kCopiedBytes = uintmax_t{16} << 20;
// Neighbours go to one thread, since they differ in few knobs.
constexpr size_t kLongestTask = 64;
constexpr size_t kTasksPerThread = 16;

bool same_knob(const Knob& a, const Knob& b) {
  return a.param == b.param && a.cell.column == b.cell.column && a.cell.key == b.cell.key;
}

// What is the same for every thread.
struct Grid {
  std::vector<Axis> axes;
  std::vector<std::shared_ptr<const Formula>> formulas;
  std::vector<ResultColumn> columns;
  std::vector<Type> types;
  uint64_t size = 1;
  size_t repeats = 1;                // for the scenarios
  std::optional<Adjuster> adjuster;  // unless every axis is plain

  bool has_column(std::string_view name) const {
    return std::ranges::find(columns, name, &ResultColumn::name) != columns.end();
  }

  void add_axis(Axis axis, Controls controls) {
    if (std::ranges::any_of(axes, [&](const Axis& old) {
          return same_knob(old.knob, axis.knob) &&
                 (axis.adjustment == Adjustment::Set || axis.adjustment == old.adjustment);
        })) {
      throw Error(error(fmt::format("{} names `{}` twice",
                                    controls == Controls::Host ? "the sweep" : "`--vary`",
                                    axis.column.name))
                      .suggest("give all of its values at once, with commas between them"));
    }
    size *= axis.values.size();
    if (size * repeats > limits::kSweepCombinations) {
      throw Error(error(fmt::format("this sweep has more combinations than the limit of {}",
                                    with_commas(limits::kSweepCombinations)))
                      .suggest("vary fewer knobs, or take larger steps"));
    }
    columns.push_back(axis.column);
    types.push_back(axis.type);
    axes.push_back(std::move(axis));
  }

  // Which of its values each axis has.
  std::vector<size_t> positions(size_t combination) const {
    std::vector<size_t> result(axes.size());
    for (size_t axis = axes.size(); axis-- > 0;) {
      result[axis] = combination % axes[axis].values.size();
      combination /= axes[axis].values.size();
    }
    return result;
  }
};

Grid make_grid(Evaluation& evaluation, const SweepRequest& request) {
  Grid grid;
  if (request.all_scenarios) grid.repeats += evaluation.model().scenarios.size();
  for (const std::string& text : request.vary)
    grid.add_axis(read_axis(evaluation, text), evaluation.options().controls);
  if (!std::ranges::all_of(grid.axes, &Axis::is_plain))
    grid.adjuster.emplace(evaluation, grid.axes);
  for (const std::string& text : request.show) {
    if (grid.has_column(text)) continue;
    const Type& type = grid.formulas.emplace_back(evaluation.compile(text))->expr->type;
    grid.columns.push_back({text, type.format(), type.is(TypeKind::Number)});
    grid.types.push_back(type);
  }
  if (grid.has_column(kFailedChecks)) {
    throw Error(error(fmt::format("a sweep already has a column `{}`", kFailedChecks))
                    .suggest("give yours another name in the rule file"));
  }
  grid.columns.push_back({.name = std::string(kFailedChecks), .numeric = true});
  grid.types.push_back(Type::number());
  return grid;
}

// Moves one evaluation from combination to combination, setting only the knobs that differ.
class Walker {
 public:
  Walker(const Grid& grid, Evaluation& evaluation) : grid_(grid), evaluation_(evaluation) {}

  ResultRow row(size_t combination) {
    const std::vector<size_t> positions = grid_.positions(combination);
    ResultRow row;
    row.reserve(grid_.columns.size());
    for (const Axis& axis : grid_.axes) row.push_back(axis.values[positions[row.size()]]);
    try {
      // Entering the large stack once is cheaper than doing so for each question.
      evaluation_.batch([&] {
        move_to(positions);
        for (const auto& formula : grid_.formulas)
          row.push_back(evaluation_.evaluate(formula).value);
        row.emplace_back(failed_checks());
      });
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& failure) {
      Diagnostics diagnostics = failure.diagnostics();
      if (!grid_.axes.empty())
        diagnostics.front().note(fmt::format("the sweep had reached `{}`", settings(row)));
      throw Error(std::move(diagnostics));
    }
    return row;
  }

 private:
  void move_to(const std::vector<size_t>& positions) {
    if (grid_.adjuster) return grid_.adjuster->move(evaluation_, grid_.axes, positions);
    const std::vector<size_t> before = std::exchange(positions_, {});
    for (size_t index = 0; index < positions.size(); ++index) {
      if (!before.empty() && before[index] == positions[index]) continue;
      const Axis& axis = grid_.axes[index];
      const Value& value = axis.values[positions[index]];
      const std::string place = vary_argument(evaluation_.options().controls, axis.column.name);
      // One inquiry for each, since a knob may change which rows there are.
      inquire(evaluation_, [&](Inquiry& inquiry) { inquiry.set(axis.knob, value, place); });
    }
    positions_ = positions;
  }

  double failed_checks() {
    if (std::ranges::all_of(evaluation_.model().checks, &Check::warn)) return 0;
    return static_cast<double>(std::ranges::count_if(run_checks(evaluation_, 0), fails_the_run));
  }

  std::string settings(const ResultRow& row) const {
    std::vector<std::string> words;
    for (const Axis& axis : grid_.axes) {
      const Value& value = row[words.size()];
      const std::string setting =
          fmt::format("{}{}{}", axis.column.name, axis.adjustment == Adjustment::Set ? "=" : "",
                      value.is<double>() && !axis.column.format.percent
                          ? exact_number(value.as<double>())
                          : show_value(value, axis.column.format, false));
      words.push_back(set_argument(evaluation_.options().controls, setting));
    }
    return fmt::format("{}", fmt::join(words, " "));
  }

  const Grid& grid_;
  Evaluation& evaluation_;
  std::vector<size_t> positions_;
};

bool varies_rows(const Grid& grid, const Model& model) {
  return std::ranges::any_of(model.tables, [&](const Table& table) {
    return std::ranges::any_of(grid.axes, [&](const Axis& axis) {
      return axis.knob.param >= 0 ? std::ranges::count(table.loading_params, axis.knob.param) > 0
                                  : model[axis.knob.cell.column].moves_references;
    });
  });
}

// Not if it is large, or comes from standard input, a pipe or the host.
bool data_can_be_read_again(Evaluation& evaluation) {
  const EvaluationOptions& options = evaluation.options();
  if (options.files) return false;
  if (std::ranges::any_of(options.data, [](const auto& entry) { return entry.second == "-"; })) {
    return false;
  }
  uintmax_t bytes = 0;
  for (const std::string& path : evaluation.input_files()) {
    std::error_code problem;
    bytes += std::filesystem::file_size(path, problem);
    if (problem) return false;
  }
  return bytes <= kCopiedBytes;
}

class Sweeper {
 public:
  Sweeper(Evaluation& evaluation, const SweepRequest& request)
      : evaluation_(evaluation),
        grid_(make_grid(evaluation, request)),
        range_(rows_in(request.share, grid_.size)),
        job_(evaluation, [this](std::string_view, double) { return report_progress(); }) {}

  Swept run() && {
    rows_.resize(range_.size);
    if (!rows_.empty()) fill_rows();
    return {{.columns = std::move(grid_.columns),
             .rows = std::move(rows_),
             .total_rows = static_cast<int64_t>(range_.size)},
            std::move(grid_.types)};
  }

 private:
  void fill_rows() {
    Walker walker(grid_, evaluation_);
    // The first combination also plans, as each copy would have to.
    const Clock::duration start_up = timed_row(walker, 0);
    bool may_split =
        job_.workers().size() > 1 && evaluation_.options().dump == Dump::None &&
        (!varies_rows(grid_, evaluation_.model()) || data_can_be_read_again(evaluation_));
    Clock::duration spent{};
    for (size_t next = 1; next < rows_.size(); ++next) {
      const auto left = static_cast<int64_t>(rows_.size() - next);
      if (may_split && next > 1) {
        const Clock::duration each = spent / static_cast<int64_t>(next - 1);
        may_split = each < kLightCombination;
        if (may_split && each * left > 2 * start_up && left >= job_.workers().size()) {
          split_from(next);
          may_split = false;
        }
      }
      if (rows_[next].empty()) spent += timed_row(walker, next);
    }
  }

  bool report_progress() const {
    return job_.report("sweep", static_cast<double>(done_) / static_cast<double>(rows_.size()));
  }

  void fill_row(Walker& walker, size_t row, bool on_callers_thread) {
    rows_[row] = walker.row(range_.first + row);
    ++done_;
    if (on_callers_thread && !report_progress()) throw Cancelled();
  }

  Clock::duration timed_row(Walker& walker, size_t row) {
    const auto start = Clock::now();
    fill_row(walker, row, true);
    return Clock::now() - start;
  }

  std::unique_ptr<Evaluation> single_threaded_copy() const {
    EvaluationOptions options = evaluation_.options();
    options.threads = 1;
    options.progress = nullptr;
    // The host is asked about files on its own thread only.
    if (options.files) options.files = [](const std::string&) { return FileAnswer{.refusal = ""}; };
    return evaluation_.copy(std::move(options));
  }

  // Stops at an error, leaving rows empty. Filling those in order then finds the first one.
  void split_from(size_t first) {
    const auto threads = static_cast<size_t>(job_.workers().size());
    const size_t left = rows_.size() - first;
    const size_t length = std::clamp<size_t>(left / (threads * kTasksPerThread), 1, kLongestTask);
    std::vector<std::unique_ptr<Evaluation>> copies(threads);
    std::vector<std::optional<Walker>> walkers(threads);
    const auto run_task = [&](size_t task, int worker) {
      if (!copies[worker]) copies[worker] = single_threaded_copy();
      std::optional<Walker>& walker = walkers[worker];
      if (!walker) walker.emplace(grid_, *copies[worker]);
      const size_t begin = first + task * length;
      for (size_t at = begin; at < std::min(begin + length, rows_.size()); ++at) {
        fill_row(*walker, at, worker == 0);
      }
    };
    try {
      job_.workers().run((left + length - 1) / length, run_task);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      return;
    }
  }

  Evaluation& evaluation_;
  Grid grid_;
  RowRange range_;
  std::vector<ResultRow> rows_;
  std::atomic<size_t> done_ = 0;
  // One bar for the whole sweep, which the stages within a combination keep alive.
  LongJob job_;
};

}  // namespace

Swept sweep(Evaluation& evaluation, const SweepRequest& request) {
  if (!request.all_scenarios) return Sweeper(evaluation, request).run();
  evaluation.load();
  Swept all = Sweeper(*evaluation.copy(), request).run();
  for (ResultRow& row : all.table.rows) row.emplace(row.begin(), std::string("(stored)"));

  each_scenario(evaluation, [&](const std::string& name, Evaluation& changed) {
    for (ResultRow& row : Sweeper(changed, request).run().table.rows) {
      row.emplace(row.begin(), name);
      all.table.rows.push_back(std::move(row));
    }
  });
  std::vector<ResultColumn>& columns = all.table.columns;
  const bool is_taken = std::ranges::count(columns, "scenario", &ResultColumn::name) > 0;
  columns.insert(columns.begin(),
                 {.name = is_taken ? "(scenario)" : "scenario", .key = true, .input = true});
  all.types.insert(all.types.begin(), Type::text());
  all.table.total_rows = std::ssize(all.table.rows);
  return all;
}

}  // namespace tare
