// Runs stages on the engine that suits them, and keeps their results.
#include "runtime/engine/schedule/scheduler.h"

#include <algorithm>
#include <chrono>

#include "compiler/plan/planner.h"
#include "runtime/engine/routines/outcomes.h"
#include "runtime/engine/schedule/collect_pass.h"
#include "runtime/engine/schedule/cycle_pass.h"
#include "runtime/engine/schedule/interrupt.h"
#include "runtime/engine/schedule/replay_memo.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/stopwatch.h"

namespace tare {
namespace {

using plan::Form;
using plan::Input;
using Executables = std::vector<std::shared_ptr<const Executable>>;

// Rough, and corrected by the clock while a stage runs.
constexpr double kSecondsPerInterpretedOperation = 0.1e-9;
// To start on an operation costs the interpreter as much as this many lanes of it.
constexpr double kLanesOfOverhead = 32;
// Less than this is done before another thread could start on it.
constexpr double kOperationsWorthThreads = 100'000;

// To get any stage going takes as long as this many.
constexpr double kOperationsToStart = 30'000;

// Roughly, for the time that compiling takes.
size_t machine_instructions(const kernel::Block& block) {
  constexpr size_t kInElementary = 300;
  size_t count = 0;
  for (const kernel::Instruction& instruction : block) {
    count += kernel::is_elementary(instruction.op) ? kInElementary : 1;
    count += machine_instructions(instruction.test) + machine_instructions(instruction.body);
  }
  return count;
}

bool has_loop(const kernel::Block& block) {
  return std::ranges::any_of(block, [](const kernel::Instruction& instruction) {
    return instruction.op == kernel::Op::Loop || has_loop(instruction.body);
  });
}

bool is_part_of_cycle(const plan::Source& source) {
  return source.input != nullptr && (source.input->what == Input::What::CycleCells ||
                                     source.input->what == Input::What::CycleDone);
}

}  // namespace

struct Scheduler::State {
  std::vector<Word> results;
  StageMemory memory;
  uint64_t checked_at = 0;
  uint64_t computed_at = 0;  // 0 if the results cannot be used
  Executables interpreted;
  Executables compiled;
  StageTiming* timing = nullptr;
  Explorer explorer;
  std::unique_ptr<ReplayMemo> memo;
};

class Scheduler::Run final : public StageRun {
 public:
  Run(Scheduler& owner, const plan::Stage& to_run, State& state) : owner_(owner), state_(state) {
    stage = &to_run;
    memory = &state.memory;
    for (const plan::StageKernel& part : stage->kernels) {
      counts.push_back(owner.value(part.count));
      instructions_ +=
          machine_instructions(part.kernel.setup) + machine_instructions(part.kernel.body);
      operations_per_position += owner.operations_in(part.work);
      is_straight_ = is_straight_ && !has_loop(part.kernel.body);
      std::vector<Word>& words = arguments_.emplace_back();
      words.reserve(part.arguments.size());
      for (const plan::Source& source : part.arguments)
        words.push_back(is_part_of_cycle(source) ? 0 : owner.value(source));
    }
    if (stage->form == Form::Reduce) segments = owner.value(stage->segments);
    positions_ = counts[0];
    if (stage->count_per_segment) {
      const std::span<const Word> each(address_in(counts[0]), segments);
      positions_ = 0;
      for (const Word count : each) positions_ += count;
    }
  }

  std::vector<Word> run() {
    if (state_.timing == nullptr) {
      owner_.dump(*stage);
      state_.timing = &owner_.machinery_.timings.emplace_back(StageTiming{stage->name, "interp"});
    }
    StageTiming& timing = *state_.timing;
    const double lanes = static_cast<double>(positions_) / owner_.machinery_.workers.size();
    choose_engine(operations_per_position * kSecondsPerInterpretedOperation *
                  (lanes == 0 ? 0 : std::max(lanes, kLanesOfOverhead)));
    state_.memory.lists.reset();
    owner_.stop_ = false;
    clock_ = Stopwatch();
    const double compiling_before = timing.compile_seconds;
    std::vector<Word> results = run_unless_interrupted();
    for (RoutineContext& each : owner_.contexts_) {
      if (stage->holds_lists) state_.memory.lists.adopt(std::move(each.arena));
    }
    timing.run_seconds += clock_.seconds() - (timing.compile_seconds - compiling_before);
    timing.items = positions_;
    ++timing.runs;
    owner_.machinery_.operations += kOperationsToStart + operations();
    return results;
  }

  void call(size_t part, KernelCall call, int worker) override {
    RoutineContext& routines = context(worker);
    call.arguments = arguments_[part].data();
    call.call_routine = &call_routine;
    call.context = &routines;
    call.stop = &owner_.stop_;
    (*executables_.load())[part]->run(call);
    if (routines.failure) std::rethrow_exception(std::exchange(routines.failure, nullptr));
    if (owner_.stop_) throw Stopped();
  }

  void for_each_task(size_t count, const Task& task) override {
    std::atomic<size_t> finished = 0;
    bool reported = false;
    const Task reporting = [&](size_t index, int worker) {
      if (owner_.stop_) return;
      try {
        task(index, worker);
      } catch (const Stopped&) {
        return;  // the thread that set `stop_` is throwing the reason
      }
      const auto done = static_cast<double>(++finished);
      if (worker != 0) return;
      reported = true;
      report_progress(done / static_cast<double>(count));
    };
    if (operations() >= kOperationsWorthThreads) {
      owner_.machinery_.workers.run(count, reporting);
      // The other threads may have taken every task.
      if (!reported) report_progress(1);
    } else {
      for (size_t index = 0; index < count; ++index) reporting(index, 0);
    }
    if (owner_.stop_) throw Stopped();
  }

  void report_progress(double fraction) override {
    const auto& progress = owner_.machinery_.options.progress;
    if (progress && !progress(stage->name, fraction)) {
      owner_.stop_ = true;
      throw Cancelled();
    }
    if (!state_.compiled.empty()) return;
    // The engines give the same bits, so one can take over from the other half way.
    const double elapsed = clock_.seconds();
    constexpr double kTooEarlyToTell = 0.001;
    if (elapsed <= kTooEarlyToTell || fraction >= 1) return;
    double seconds = elapsed / std::max(fraction, 1e-9);
    // Without loops the work is known, and any more time goes on what compiling would not save.
    constexpr double kMostMisjudged = 10;
    if (is_straight_)
      seconds = std::min(seconds, kMostMisjudged * kSecondsPerInterpretedOperation * operations() /
                                      owner_.machinery_.workers.size());
    choose_engine(seconds * (1 - fraction));
  }

  RoutineContext& context(int worker) override { return owner_.contexts_[worker]; }

 private:
  struct Stopped {};

  double operations() const { return operations_per_position * static_cast<double>(positions_); }

  void choose_engine(double seconds_ahead) {
    Engines& engines = owner_.machinery_.engines;
    StageTiming& timing = *state_.timing;
    const bool compiles =
        !state_.compiled.empty() ||
        (state_.interpreted.empty() && engines.has_compiled(stage->kernels[0].kernel)) ||
        engines.prefers_jit(timing.run_seconds + seconds_ahead, instructions_);
    Executables& chosen = compiles ? state_.compiled : state_.interpreted;
    if (chosen.empty()) {
      const Stopwatch clock;
      Executables prepared;
      prepared.reserve(stage->kernels.size());
      for (const plan::StageKernel& part : stage->kernels) {
        prepared.push_back(compiles ? engines.compile(part.kernel)
                                    : engines.interpreter().prepare(part.kernel));
      }
      chosen = std::move(prepared);
      timing.compile_seconds += clock.seconds();
      timing.engine = compiles ? "jit" : "interp";
    }
    executables_ = &chosen;
  }

  // Whatever else sets `stop_` throws its own reason.
  std::vector<Word> run_unless_interrupted() {
    const Interrupt::Watch watch(owner_.stop_);
    try {
      std::vector<Word> results = run_form();
      if (owner_.stop_) throw Stopped();
      return results;
    } catch (const Stopped&) {
      throw Cancelled();
    }
  }

  std::vector<Word> run_form() {
    switch (stage->form) {
      case Form::Tabulate:
        return run_tabulate(*this);
      case Form::Collect:
      case Form::Concatenate:
        return run_collect(*this);
      case Form::Reduce:
        // Most stages run once, and should not pay for a memo.
        return stage->simulates && state_.timing->runs > 0 ? replay() : run_reduce(*this);
      case Form::Cycle:
        return run_cycle();
      case Form::Explore:
        state_.explorer = {.routes = stage->routes, .arguments = arguments_};
        for (const auto& executable : *executables_.load())
          state_.explorer.kernels.push_back(executable.get());
        return {word_of(&state_.explorer)};
      default:
        return run_scalar(*this);
    }
  }

  ReplayMemo::Key key_of(Word segment, ReplayMemo::Key key) {
    key.insert(key.end(), {segment, count_in(segment)});
    RoutineContext& routines = context(0);
    state_.memo->add_setup(key, {.arguments = arguments_[0].data(),
                                 .segment = segment,
                                 .call_routine = &call_routine,
                                 .context = &routines,
                                 .stop = &owner_.stop_});
    if (routines.failure) std::rethrow_exception(std::exchange(routines.failure, nullptr));
    if (owner_.stop_) throw Stopped();
    routines.arena.reset();
    return key;
  }

  // Plays only the segments whose totals are not remembered.
  std::vector<Word> replay() {
    if (!state_.memo)
      state_.memo = std::make_unique<ReplayMemo>(*stage, owner_.machinery_.engines.interpreter());
    ReplayMemo& memo = *state_.memo;
    if (!memo.make_room(segments)) return run_reduce(*this);
    ReplayMemo::Key changes;
    for (const size_t argument : memo.arguments_with_memory())
      changes.push_back(
          static_cast<Word>(owner_.changed_at(stage->kernels[0].arguments[argument])));
    std::vector<ReplayMemo::Key> keys;
    positions_ = 0;
    for (Word segment = 0; segment < segments; ++segment) {
      skipped.push_back(memo.totals(keys.emplace_back(key_of(segment, changes))) != nullptr);
      if (!skipped.back()) positions_ += count_in(segment);
    }
    std::vector<Word> results = run_reduce(*this);
    std::vector<Buffer<Word>>& arrays = memory->arrays;
    for (size_t segment = 0; segment < keys.size(); ++segment) {
      std::vector<Word> totals(arrays.size());
      if (skipped[segment]) {
        totals = *memo.totals(keys[segment]);
        for (size_t at = 0; at < arrays.size(); ++at) arrays[at][segment] = totals[at];
      } else {
        for (size_t at = 0; at < arrays.size(); ++at) totals[at] = arrays[at][segment];
        memo.keep(std::move(keys[segment]), std::move(totals));
      }
    }
    return results;
  }

  std::vector<Word> run_cycle() {
    CyclePass pass(*this, owner_.model_);
    for (size_t part = 0; part < arguments_.size(); ++part) {
      const std::vector<plan::Source>& sources = stage->kernels[part].arguments;
      for (size_t at = 0; at < sources.size(); ++at) {
        if (is_part_of_cycle(sources[at]))
          arguments_[part][at] = pass.address_of(*sources[at].input);
      }
    }
    return pass.run();
  }

  Scheduler& owner_;
  State& state_;
  std::vector<std::vector<Word>> arguments_;
  std::atomic<const Executables*> executables_ = nullptr;
  size_t instructions_ = 0;
  bool is_straight_ = true;
  Word positions_ = 0;
  Stopwatch clock_;
};

Scheduler::Scheduler(const Model& model, Machinery& machinery, InputSupply& inputs)
    : model_(model), machinery_(machinery), inputs_(inputs), contexts_(machinery.workers.size()) {
  for (RoutineContext& context : contexts_) {
    context.texts = &machinery.texts;
    context.workers = &machinery.workers;
    context.stop = &stop_;
  }
}

Scheduler::~Scheduler() = default;

Word Scheduler::value(const plan::Source& source) {
  if (source.stage != nullptr) return up_to_date(*source.stage).results[source.value];
  return source.input != nullptr ? inputs_.value(*source.input) : source.value;
}

uint64_t Scheduler::changed_at(const plan::Source& source) {
  if (source.stage != nullptr) return up_to_date(*source.stage).computed_at;
  return source.input != nullptr ? inputs_.changed_at(*source.input) : 0;
}

Scheduler::State& Scheduler::up_to_date(const plan::Stage& stage) {
  if (states_.size() <= stage.number) states_.resize(stage.number + 1);
  if (!states_[stage.number]) states_[stage.number] = std::make_unique<State>();
  State& state = *states_[stage.number];
  if (state.checked_at == inputs_.now()) return state;

  const auto is_newer = [&](const plan::Source& source) {
    return changed_at(source) > state.computed_at;
  };
  const bool is_stale =
      state.computed_at == 0 || is_newer(stage.segments) ||
      std::ranges::any_of(stage.kernels, [&](const plan::StageKernel& part) {
        return is_newer(part.count) || std::ranges::any_of(part.arguments, is_newer);
      });
  if (is_stale) {
    state.computed_at = 0;
    state.results = Run(*this, stage, state).run();
    state.computed_at = inputs_.now();
  }
  state.checked_at = inputs_.now();
  return state;
}

double Scheduler::operations_in(const plan::Work& work) {
  double operations = work.operations;
  for (const plan::Work::Loop& loop : work.loops)
    operations += static_cast<double>(value(loop.turns)) * operations_in(loop.body);
  return operations;
}

void Scheduler::dump(const plan::Stage& stage) {
  const EvaluationOptions& options = machinery_.options;
  if (options.dump == Dump::None) return;
  std::string text = plan::to_text(stage, model_);
  for (const plan::StageKernel& part : stage.kernels) {
    if (options.dump == Dump::Ir) text += kernel::to_text(part.kernel) + "\n";
    if (options.dump == Dump::Llvm || options.dump == Dump::Assembly) {
      text += machinery_.engines.jit().listing(
                  part.kernel, options.dump == Dump::Llvm ? Listing::Llvm : Listing::Assembly) +
              "\n";
    }
  }
  options.write_dump(text);
}

}  // namespace tare
