// Brings stages up to date: each runs when first needed, and again only if something it reads
// changed.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/engine/schedule/engines.h"
#include "runtime/engine/schedule/stage_passes.h"

namespace tare {

// Where the words of `plan::Input` come from. Times count changes, from 1.
class InputSupply {
 public:
  virtual ~InputSupply() = default;
  virtual Word value(const plan::Input& input) = 0;
  virtual uint64_t changed_at(const plan::Input& input) = 0;
  virtual uint64_t now() const = 0;
};

// What outlives any one plan.
struct Machinery {
  explicit Machinery(EvaluationOptions chosen)
      : options(std::move(chosen)), workers(options.threads), engines(options) {}

  EvaluationOptions options;
  Workers workers;
  Engines engines;
  Interner texts;
  std::deque<StageTiming> timings;
  // About how many the stages have taken. Unlike time, it is the same on every machine.
  double operations = 0;
};

class Scheduler {
 public:
  Scheduler(const Model& model, Machinery& machinery, InputSupply& inputs);
  ~Scheduler();

  // What the word points to stays valid until something that it depends on changes.
  Word value(const plan::Source& source);

 private:
  struct State;
  class Run;

  State& up_to_date(const plan::Stage& stage);
  uint64_t changed_at(const plan::Source& source);
  double operations_in(const plan::Work& work);
  void dump(const plan::Stage& stage);

  const Model& model_;
  Machinery& machinery_;
  InputSupply& inputs_;
  std::vector<std::unique_ptr<State>> states_;
  std::vector<RoutineContext> contexts_;
  std::atomic<bool> stop_ = false;
};

}  // namespace tare
