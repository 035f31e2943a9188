// Gives each analysis a thread, so that the one that took the request can keep the time.
#include "tools/serve/analysis_runner.h"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <future>
#include <utility>

#include "runtime/engine/schedule/interrupt.h"
#include "support/json/json.h"
#include "support/platform/background.h"
#include "tools/page/analyses.h"
#include "tools/page/request.h"

namespace tare::serve {
namespace {

constexpr auto kLongestAnalysis = std::chrono::minutes(2);

using page::problem_json;

}  // namespace

struct AnalysisRunner::Job {
  std::atomic<bool> stopped = false;
  std::atomic<bool> is_winding_up = false;
  std::atomic<double> fraction = 1;
  Interrupt interrupt;

  void stop() {
    stopped = true;
    interrupt.raise();
  }
};

std::string AnalysisRunner::run(std::shared_ptr<const Model> model, EvaluationOptions options,
                                std::string_view request) {
  const auto job = std::make_shared<Job>();
  replace_job(job);
  options.controls = Controls::Host;
  const auto deadline = std::chrono::steady_clock::now() + kLongestAnalysis;
  const auto is_late = [deadline] { return std::chrono::steady_clock::now() >= deadline; };
  options.progress = [job, is_late](std::string_view /*stage*/, double done) {
    job->fraction = done;
    give_way();
    if (is_late() && !job->is_winding_up) job->stop();
    return !job->stopped;
  };
  options.wind_up = [job] {
    job->is_winding_up = true;
    job->stopped = false;
    job->interrupt.clear();
    return true;
  };
  constexpr auto kLaunch = kHasThreads ? std::launch::async : std::launch::deferred;
  std::future<std::string> answer = std::async(kLaunch, [&] {
    const Interrupt::Scope scope(job->interrupt);
    Evaluation evaluation(std::move(model), std::move(options));
    return page::analysis_json(evaluation, request);
  });
  if (answer.wait_until(deadline) == std::future_status::timeout && !job->is_winding_up)
    job->stop();
  try {
    std::string result = answer.get();
    job->fraction = 1;
    return result;
  } catch (const Error& problem) {
    job->fraction = 1;
    if (!job->stopped) return problem_json(problem);
    if (!is_late()) return problem_json(Cancelled());
    return problem_json(
        Error(error(fmt::format("this was stopped after {} minutes", kLongestAnalysis.count()))
                  .suggest("ask for less, or run it as a command, which has no time limit")));
  }
}

void AnalysisRunner::stop() { replace_job(nullptr); }

std::optional<double> AnalysisRunner::fraction() {
  const std::lock_guard lock(mutex_);
  const double latest = job_ ? job_->fraction.load() : 1;
  return latest < 1 ? std::optional(latest) : std::nullopt;
}

void AnalysisRunner::replace_job(std::shared_ptr<Job> next) {
  const std::lock_guard lock(mutex_);
  if (job_) job_->stop();
  job_ = std::move(next);
}

}  // namespace tare::serve
