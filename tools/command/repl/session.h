// What a prompt knows so far, and what each entry does to it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/session/evaluation.h"
#include "tools/command/commands/evaluating.h"
#include "tools/command/options/command.h"
#include "tools/command/repl/typed_rules.h"

namespace tare::cli {

// A function that throws `Error` has changed nothing.
class Session {
 public:
  Session(std::optional<std::string> file, EvaluationOptions options, const WhatIfsGiven& what_ifs,
          Console& console);

  void evaluate(std::string_view formula);
  // Prints the values, `show`s, fits and checks among them.
  ExitStatus declare(std::string_view text);

  void set(const Assignment& setting);
  void choose_scenario(std::string_view name);
  void unset(const std::string& knob);
  void unset_all();
  void print_settings();
  void explain(std::string_view cell);
  ExitStatus check();
  void reload();

  TypedRules& rules() { return now_.rules; }
  const Model& model() const { return now_.evaluation->model(); }

 private:
  struct State {
    TypedRules rules;
    std::vector<Assignment> settings;
    std::unique_ptr<Evaluation> evaluation;
    // The rows that it was handed may point into the rules that they were read under.
    std::vector<std::shared_ptr<const Model>> lenders;
  };

  void start_evaluation(State& state, bool keeps_rows);
  void remember(const Settings& settings);

  EvaluationOptions options_;
  Console& console_;
  State now_;
  int entries_ = 0;
};

}  // namespace tare::cli
