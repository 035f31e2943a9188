// Runs the page's analyses beside its other requests, one at a time and for a limited time.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/session/evaluation.h"

namespace tare::serve {

// Safe from any thread.
class AnalysisRunner {
 public:
  // Stops the one before. Works on an evaluation of its own, so the sliders go on answering.
  // Gives JSON, which has "problem" if there is no result.
  std::string run(std::shared_ptr<const Model> model, EvaluationOptions options,
                  std::string_view request);
  void stop();
  // Of the step in hand, if that is known.
  std::optional<double> fraction();

 private:
  struct Job;
  void replace_job(std::shared_ptr<Job> next);

  std::mutex mutex_;
  std::shared_ptr<Job> job_;
};

}  // namespace tare::serve
