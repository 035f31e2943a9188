// Pure arithmetic becomes a plain native function; anything else runs as a kernel of one position.
#include "runtime/session/frozen_formula.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>
#include <mutex>
#include <tuple>
#include <vector>

#include "runtime/engine/routines/routines.h"
#include "runtime/session/evaluator/evaluator.h"

namespace tare {
namespace {

// A host's stack may be small, and a native function's frame grows with its length.
constexpr size_t kLongestNativeFunction = 4096;

bool only_does_arithmetic(const kernel::Block& block) {
  return std::ranges::all_of(block, [](const kernel::Instruction& instruction) {
    const bool needs_context =
        instruction.op == kernel::Op::Call &&
        kernel::reach_of(static_cast<kernel::Routine>(instruction.immediate)) !=
            kernel::Reach::Numbers;
    return !needs_context && only_does_arithmetic(instruction.test) &&
           only_does_arithmetic(instruction.body);
  });
}

}  // namespace

class FrozenFormula::Parts {
 public:
  Parts(Evaluation& original, std::string name, ExprPtr formula, std::vector<ExprPtr> variables)
      : name_(std::move(name)), formula_(std::move(formula)), variables_(std::move(variables)) {
    // Tables are read, and fits run, where the host's callbacks and cancelling still apply.
    original.work([&](Evaluator& evaluator) { evaluator.function_kernel(query()); });
    EvaluationOptions options = original.options();
    options.progress = nullptr;
    evaluation_ = original.copy(std::move(options));
    evaluation_->work([&](Evaluator& evaluator) {
      std::tie(kernel_, words_) = evaluator.function_kernel(query());
      prepare(evaluator.machinery());
    });
  }

  const NativeFunction* native() const { return native_.get(); }

  double run(const double* arguments) const noexcept {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    std::atomic<bool> stop = false;
    double result = kNan;
    void* const output = &result;
    try {
      RoutineContext context{.texts = context_.texts, .workers = context_.workers, .stop = &stop};
      executable_->run({.arguments = words_.data(),
                        .outputs = &output,
                        .end = 1,
                        .segment = reinterpret_cast<Word>(arguments),
                        .call_routine = &call_routine,
                        .context = &context,
                        .stop = &stop});
    } catch (...) {
      return kNan;
    }
    return stop ? kNan : result;
  }

  void explain_fault(const double* arguments) {
    Bindings bindings;
    for (const ExprPtr& variable : variables_) {
      if (std::isnan(*arguments))
        throw Error(error("`" + variable->name + "` is not a number").at(variable->span));
      bindings.push_back({variable, {word_of(*arguments++)}});
    }
    // On a copy, since other threads may be reading what this evaluation has worked out.
    const std::lock_guard lock(mutex_);
    if (!explainer_) explainer_ = evaluation_->copy();
    explainer_->work([&](Evaluator& evaluator) { evaluator.words_of(formula_, name_, bindings); });
  }

 private:
  plan::Query query() const { return {name_, {formula_}, variables_}; }

  void prepare(Machinery& machinery) {
    context_.texts = &machinery.texts;
    context_.workers = &one_worker_;
    Engines& engines = machinery.engines;
    if (!engines.prefers_jit(std::numeric_limits<double>::infinity(), 0)) {
      executable_ = engines.interpreter().prepare(kernel_);
    } else if (kernel_.registers.size() <= kLongestNativeFunction &&
               only_does_arithmetic(kernel_.setup)) {
      native_ = engines.jit().prepare_function(kernel_, {words_, &call_routine, &context_});
    } else {
      executable_ = engines.jit().prepare(kernel_);
    }
  }

  std::string name_;
  ExprPtr formula_;
  std::vector<ExprPtr> variables_;
  // Owns all that `words_` point to, and is never changed.
  std::unique_ptr<Evaluation> evaluation_;
  kernel::Kernel kernel_;
  std::vector<Word> words_;
  Workers one_worker_{1};
  RoutineContext context_;
  std::unique_ptr<NativeFunction> native_;
  std::unique_ptr<Executable> executable_;
  std::mutex mutex_;
  std::unique_ptr<Evaluation> explainer_;
};

FrozenFormula::FrozenFormula(Evaluation& evaluation, std::string name, ExprPtr formula,
                             std::vector<ExprPtr> variables)
    : parts_(std::make_unique<Parts>(evaluation, std::move(name), std::move(formula),
                                     std::move(variables))) {}

FrozenFormula::~FrozenFormula() = default;

const NativeFunction* FrozenFormula::native() const { return parts_->native(); }

double FrozenFormula::run(const double* arguments) const noexcept { return parts_->run(arguments); }

void FrozenFormula::explain_fault(const double* arguments) const {
  parts_->explain_fault(arguments);
}

}  // namespace tare
