// An evaluation that follows its files, and keeps the last good version while they are broken.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/session/evaluation.h"
#include "runtime/session/live/file_stamps.h"

namespace tare {

// Where a model came from, so that it can be made again.
struct RuleSource {
  std::string path;
  std::optional<std::string> text;  // given in place of the file
  FileAccess files;
};

struct LoadedRules {
  RuleSource source;
  std::shared_ptr<const Model> model;
  FileStamps stamps;
};

// Throws `Error` with every mistake.
LoadedRules load_rules(RuleSource source);

class LiveEvaluation {
 public:
  // Without `options.files`, data files go through the rules' own.
  LiveEvaluation(LoadedRules rules, EvaluationOptions options);

  // Replaced by a reload.
  Evaluation& current() { return *current_; }
  const LoadedRules& rules() const { return rules_; }

  // Whether a file differs from when it was last read, well or badly.
  bool is_stale() const;
  // If it is stale, reads every file again and carries the knobs and bound tables over. Throws
  // `Error` if that fails, and is then as it was, but no longer stale.
  bool reload();
  // A knob or a bound table has changed. If one kept the last reload from working, the next tries
  // again.
  void note_host_change() { worth_retrying_ = misfit_.has_value(); }

 private:
  std::unique_ptr<Evaluation> evaluation_of(const LoadedRules& rules, FileStamps& data) const;
  void carry_over_to(Evaluation& next);

  LoadedRules rules_;
  EvaluationOptions options_;
  std::unique_ptr<Evaluation> current_;
  // What the latest attempt read.
  FileStamps rule_stamps_;
  FileStamps data_stamps_;
  // Why that attempt could not carry the knobs and bound tables over, if it could not.
  std::optional<std::string> misfit_;
  bool worth_retrying_ = false;
};

}  // namespace tare
