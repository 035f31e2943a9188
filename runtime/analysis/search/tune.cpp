// Chooses the search that suits the question, and verifies its answer by running the checks.
#include "runtime/analysis/search/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/model/build.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/search/best/find_best.h"
#include "runtime/analysis/search/nearest.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::search {
namespace {

constexpr size_t kFailuresListed = 5;
// For the least change, more dials than this are searched only along each.
constexpr size_t kMostDialsTogether = 200;
// A dial that has grown this many times over may be one that nothing holds back.
constexpr double kRunawayGrowth = 1e6;

std::vector<CheckResult> failed_checks(Evaluation& evaluation) {
  std::vector<CheckResult> checks = run_checks(evaluation, kFailuresListed);
  std::erase_if(checks, [](const CheckResult& check) { return check.warn || check.failed == 0; });
  return checks;
}

// The search reads only the checks, so its answer may make a fault elsewhere.
Error with_answer_noted(const Error& failure, std::span<const Setting> changes) {
  std::vector<std::string> words;
  for (const Setting& change : changes)
    words.push_back(fmt::format("{}={}", change.dial.name,
                                change.dial.is_flag
                                    ? show_value(change.dial.as_value(change.value), {})
                                    : exact_number(change.value)));
  Diagnostics diagnostics = failure.diagnostics();
  diagnostics.front().note(fmt::format(
      "this is with {}, which `tune` had found; a `range:` keeps a knob from such values",
      list_names(words)));
  return Error(std::move(diagnostics));
}

std::shared_ptr<const Formula> objective_of(Evaluation& evaluation, const TuneRequest& request) {
  if (!request.objective) return nullptr;
  auto formula = evaluation.compile(*request.objective);
  const Type& type = formula->expr->type;
  if (type.is(TypeKind::Number)) return formula;
  throw Error(error(fmt::format("only a number can be made {}, and this is {}",
                                request.maximizes ? "greatest" : "least", type.description()))
                  .at(formula->expr->span)
                  .suggest(type.is(TypeKind::List)
                               ? "make one number of it with `sum`, `mean`, `min` or `max`"
                           : type.is(TypeKind::Bool)
                               ? "a condition that must hold goes in a `check`"
                               : "give a formula such as `sum(units.cost)`"));
}

class Tuner {
 public:
  Tuner(Evaluation& evaluation, Inquiry& inquiry, const TuneRequest& request)
      : evaluation_(evaluation),
        inquiry_(inquiry),
        request_(request),
        objective_(objective_of(evaluation, request)),
        fits_(inquiry),
        panel_(inquiry, request.knobs) {}

  Tuning run() && {
    require_objective_to_follow();
    const bool passes = failed_checks(evaluation_).empty();
    tuning_.is_proved = passes && !objective_;
    if (tuning_.is_proved) return std::move(tuning_);
    tuning_.objective_before = objective_value();
    for (const Setting& setting : panel_.settings) fits_.pin(setting.dial.knob);
    fits_.refit();
    panel_.take_hold();
    search_until_stopped();
    panel_.apply();
    fits_.refit();
    tuning_.changes = panel_.changes();
    tuning_.pinned = fits_.moved();
    for (const Setting& setting : panel_.settings) {
      if (setting.dial.step == 0) tuning_.without_step.push_back(setting.dial.name);
      if (!setting.dial.is_bounded()) tuning_.without_range.push_back(setting.dial.name);
    }
    verify();
    return std::move(tuning_);
  }

 private:
  void require_objective_to_follow() const {
    if (!objective_) return;
    const Reads reads = reads_of(inquiry_.model(), objective_->expr);
    const auto moves_fit = [&](const Setting& one) { return fits_.depend_on(one.dial.knob); };
    if (panel_.is_read_by(reads) ||
        (fits_.feed(reads) && std::ranges::any_of(panel_.settings, moves_fit)))
      return;
    throw Error(error(fmt::format("this does not depend on {}", list_names(request_.knobs, "or")))
                    .at(objective_->expr->span)
                    .suggest("vary a param or a cell that it is worked out from"));
  }

  // Missing for a fault.
  Value objective_value() {
    if (!objective_) return {};
    const Answer answer = inquiry_.ask(objective_->expr, *request_.objective);
    return answer.fault ? Value() : inquiry_.decoded(answer, objective_->expr->type);
  }

  // Moving along each dial in turn would play a sim far too often.
  bool plays_with_several_dials() const {
    return std::ranges::any_of(panel_.checks(), [&](const WeighedCheck& one) {
      const Reads reads = panel_.reads_of(*one.check);
      return reads.plays && std::ranges::count_if(panel_.settings, [&](const Setting& setting) {
                              const Knob& knob = setting.dial.knob;
                              return reads.params.contains(knob.param) ||
                                     reads.any_row.contains(knob.cell.column);
                            }) > 1;
    });
  }

  void search(Pace& pace) {
    Aim aim;
    if (request_.most_changes < static_cast<double>(panel_.settings.size()))
      aim.most_changes = request_.most_changes;
    if (objective_)
      aim.cost =
          request_.maximizes ? build::arithmetic(Op::Negate, {objective_->expr}) : objective_->expr;
    if (!aim.cost && aim.most_changes == kEndless && !plays_with_several_dials()) {
      mend_by_nearest(inquiry_, fits_, panel_, pace);
      if (panel_.settings.size() > kMostDialsTogether) return;
    }
    if (!panel_.settings.empty()) tuning_.is_proved = find_best(inquiry_, fits_, panel_, pace, aim);
  }

  void search_until_stopped() {
    Pace pace(evaluation_, request_.seconds);
    try {
      search(pace);
    } catch (const Cancelled&) {
      const auto& wind_up = evaluation_.options().wind_up;
      if (!pace.ran_out() && !(wind_up && wind_up())) throw;
      tuning_.stop = pace.ran_out() ? Stop::TimeLimit : Stop::Interrupted;
    }
  }

  void verify() {
    try {
      tuning_.unsatisfied = failed_checks(evaluation_);
      if (objective_ && (tuning_.unsatisfied.empty() || !objective_value().is<Missing>()))
        tuning_.objective = evaluation_.evaluate(objective_);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& failure) {
      if (tuning_.changes.empty()) throw;
      throw with_answer_noted(failure, tuning_.changes);
    }
    if (tuning_.objective && tuning_.unsatisfied.empty()) require_an_end();
  }

  // Where going twice as far would do no harm, only the search's own end has stopped the dials.
  void require_an_end() {
    const std::vector<Setting> answer = panel_.settings;
    std::vector<std::string> runaways;
    for (Setting& setting : panel_.settings) {
      const Dial& dial = setting.dial;
      const double end = setting.value > 0 ? dial.range.high : dial.range.low;
      if (std::fabs(end) < kLargestWhole ||
          std::fabs(setting.value) < kRunawayGrowth * dial.scale())
        continue;
      runaways.push_back(dial.name);
      setting.value *= 2;
    }
    const Value& reached = tuning_.objective->value;
    if (!reached.is<double>()) return;
    const bool overflows = std::fabs(reached.as<double>()) > 1e299;
    if (overflows && runaways.empty()) runaways = tuning_.without_range;
    if (runaways.empty()) return;
    if (overflows || does_as_well_as(reached.as<double>())) {
      throw Error(error(fmt::format("`{}` has no {} value, since nothing holds {} back",
                                    *request_.objective, request_.maximizes ? "greatest" : "least",
                                    list_names(runaways, "or", 4)))
                      .suggest(fmt::format("give {} a `range:`, or add a `check` that sets a limit",
                                           runaways.size() == 1 ? "it" : "them")));
    }
    panel_.settings = answer;
    panel_.apply();
    fits_.refit();
  }

  bool does_as_well_as(double reached) {
    try {
      panel_.apply();
      fits_.refit();
      const Value further = objective_value();
      return further.is<double>() &&
             (request_.maximizes ? further.as<double>() >= reached
                                 : further.as<double>() <= reached) &&
             failed_checks(evaluation_).empty();
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      return false;
    }
  }

  Evaluation& evaluation_;
  Inquiry& inquiry_;
  const TuneRequest& request_;
  std::shared_ptr<const Formula> objective_;
  SavedFits fits_;
  Panel panel_;
  Tuning tuning_;
};

}  // namespace

Tuning tune(Evaluation& evaluation, const TuneRequest& request) {
  Tuning tuning;
  inquire(evaluation,
          [&](Inquiry& inquiry) { tuning = Tuner(evaluation, inquiry, request).run(); });
  return tuning;
}

}  // namespace tare::search
