// Makes a whole new evaluation on each change, and swaps it in only once it has read every table.
#include "runtime/session/live/live_evaluation.h"

#include <tuple>
#include <utility>

#include "runtime/session/live/kept_files.h"

namespace tare {
namespace {

LoadedRules read_rules(RuleSource source, FileStamps stamps) {
  std::shared_ptr<const Model> model =
      source.text ? compile_model(source.path, *source.text, stamps.recorder())
                  : load_model(source.path, stamps.recorder());
  return {std::move(source), std::move(model), std::move(stamps)};
}

}  // namespace

LoadedRules load_rules(RuleSource source) {
  FileStamps stamps(source.files);
  return read_rules(std::move(source), std::move(stamps));
}

LiveEvaluation::LiveEvaluation(LoadedRules rules, EvaluationOptions options)
    : rules_(std::move(rules)), options_(std::move(options)), rule_stamps_(rules_.stamps) {
  if (!options_.files) options_.files = rules_.source.files;
  current_ = evaluation_of(rules_, data_stamps_);
}

std::unique_ptr<Evaluation> LiveEvaluation::evaluation_of(const LoadedRules& rules,
                                                          FileStamps& data) const {
  EvaluationOptions options = options_;
  data = FileStamps(options_.files);
  options.files = data.recorder();
  options.files = keeping_filtered_files(*rules.model, options);
  return std::make_unique<Evaluation>(rules.model, std::move(options));
}

bool LiveEvaluation::is_stale() const {
  return rule_stamps_.any_changed() || data_stamps_.any_changed();
}

void LiveEvaluation::carry_over_to(Evaluation& next) {
  try {
    next.carry_over(*current_);
  } catch (const Error& failure) {
    Diagnostics problems = failure.diagnostics();
    problems.back().notes.emplace_back(
        "this came up in giving the new rules the knobs and tables that were set before");
    misfit_ = Error(problems).what();
    throw Error(std::move(problems));
  }
}

bool LiveEvaluation::reload() {
  const bool stale = is_stale();
  if (!stale && !worth_retrying_) return false;
  const auto before = std::tuple(rule_stamps_, data_stamps_, misfit_);
  // An attempt that was cut short has shown nothing about the files, so the next call repeats it.
  const auto forget_attempt = [&] { std::tie(rule_stamps_, data_stamps_, misfit_) = before; };
  rule_stamps_ = FileStamps(rules_.source.files);
  data_stamps_ = FileStamps();
  const std::optional<std::string> reported = std::exchange(misfit_, std::nullopt);
  try {
    LoadedRules rules = read_rules(rules_.source, rule_stamps_);
    std::unique_ptr<Evaluation> next = evaluation_of(rules, data_stamps_);
    carry_over_to(*next);
    next->load();
    rules_ = std::move(rules);
    current_ = std::move(next);
  } catch (const Error& failure) {
    if (options_.progress && !options_.progress("reload", 1)) {
      forget_attempt();
      throw Cancelled();
    }
    worth_retrying_ = false;
    if (!stale && reported == failure.what()) return false;
    throw;
  } catch (...) {
    forget_attempt();
    throw;
  }
  worth_retrying_ = false;
  return true;
}

}  // namespace tare
