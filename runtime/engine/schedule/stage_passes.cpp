// Cuts a stage's positions into blocks. How it cuts them depends on the data alone, never on the
// engine or the number of threads, so a result's bits do not either.
#include "runtime/engine/schedule/stage_passes.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/kernel/meaning.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/platform/background.h"
#include "support/platform/per_thread.h"
#include "support/text/wording.h"

namespace tare {
namespace {

using kernel::Kind;
using kernel::kPartials;

constexpr Word kLargestBlock = 16384;
constexpr Word kMostBlocks = 65536;
// Enough that threads stay evenly busy when each position is much work.
constexpr Word kHeavyBlocks = 64;

Word aligned(Word size) { return blocks_in(std::max<Word>(size, 1), kPartials) * kPartials; }

// It must not depend on the kernel, which differs with rewrites and with what shares the pass.
Word block_of_reduction(Word count) {
  // Large enough that a call costs little beside light work, yet several for any count.
  const Word size =
      std::clamp(count / kHeavyBlocks, std::min<Word>(count / 8, 1024), kLargestBlock);
  return aligned(std::max(size, count / kMostBlocks));
}

struct BlockScratch {
  std::vector<std::array<double, kPartials>> partials;
  std::vector<void*> outputs;
};

// Folds one block into `totals`, and says whether they are now all NaN.
bool reduce_block(StageRun& run, KernelCall call, double* totals, int worker) {
  const std::vector<kernel::Fold>& folds = run.stage->folds;
  // Without threads, another evaluation may run from inside this one's kernel.
  BlockScratch own;
  BlockScratch& scratch = kHasThreads ? per_thread<BlockScratch>() : own;
  auto& partials = scratch.partials;
  auto& outputs = scratch.outputs;
  partials.resize(folds.size());
  outputs.resize(folds.size());
  for (size_t output = 0; output < folds.size(); ++output) {
    partials[output].fill(kernel::identity_of(folds[output]));
    outputs[output] = partials[output].data();
  }
  call.outputs = outputs.data();
  if (run.stage->simulates && call.begin == 0 && call.end > kPartials) {
    // A few runs go first, since fights that never end take long and usually all do.
    const Word end = std::exchange(call.end, kPartials);
    run.call(0, call, worker);
    call.begin = kPartials;
    const auto has_nan = [](const auto& lanes) {
      return std::ranges::any_of(lanes, [](double total) { return std::isnan(total); });
    };
    if (!std::ranges::all_of(partials, has_nan)) call.end = end;
  }
  if (call.begin < call.end) run.call(0, call, worker);
  run.context(worker).arena.reset();

  bool all_nan = true;
  for (size_t output = 0; output < folds.size(); ++output) {
    double total = partials[output][0];
    for (int at = 1; at < kPartials; ++at)
      total = kernel::combine(folds[output], total, partials[output][at]);
    totals[output] = kernel::combine(folds[output], totals[output], total);
    all_nan = all_nan && std::isnan(totals[output]);
  }
  return all_nan;
}

}  // namespace

Word StageRun::count_in(Word segment) const {
  return stage->count_per_segment ? address_in(counts[0])[segment] : counts[0];
}

Word block_by_work(const StageRun& run) {
  constexpr double kOperationsPerBlock = 1 << 17;
  constexpr Word kFullBatch = 256;
  const auto by_work = static_cast<Word>(kOperationsPerBlock / (run.operations_per_position + 1));
  // Each of these may build a long list, and a batch holds them all at once.
  constexpr double kOperationsOfLongList = 1 << 22;
  if (run.stage->form == plan::Form::Concatenate &&
      run.operations_per_position > kOperationsOfLongList)
    return aligned(1);
  return aligned(std::min(std::max(by_work, std::min(run.counts[0] / kHeavyBlocks, kFullBatch)),
                          kLargestBlock));
}

void forget_scratch_lists(StageRun& run, int worker) {
  if (!run.stage->holds_lists) run.context(worker).arena.reset();
}

void check_stored_items(Word items, const plan::Stage& stage) {
  if (items <= limits::kStoredItems) return;
  throw Error(
      error(fmt::format("`{}` needs more than {} values in memory, which is the limit", stage.name,
                        with_commas(limits::kStoredItems)))
          .suggest("totals such as `sum`, `count`, `mean` and `max` need none of them stored"));
}

std::vector<Word> run_scalar(StageRun& run) {
  std::vector<Word> results(run.stage->kernels[0].outputs.size());
  std::vector<void*> outputs;
  outputs.reserve(results.size());
  for (Word& result : results) outputs.push_back(&result);
  run.call(0, {.outputs = outputs.data(), .end = 1}, 0);
  return results;
}

std::vector<Word> run_tabulate(StageRun& run) {
  const Word count = run.counts[0];
  check_stored_items(count, *run.stage);
  const std::vector<Kind>& kinds = run.stage->kernels[0].outputs;
  std::vector<Buffer<Word>>& arrays = run.memory->arrays;
  arrays.resize(kinds.size());
  std::vector<void*> outputs;
  std::vector<Word> results;
  for (size_t output = 0; output < kinds.size(); ++output) {
    const size_t words = kinds[output] == Kind::Bool ? blocks_in(count, sizeof(Word)) : count;
    if (words == 0 || arrays[output].size() != words) arrays[output] = Buffer<Word>(words);
    outputs.push_back(arrays[output].data());
    results.push_back(word_of(outputs.back()));
  }
  const Word block = block_by_work(run);
  run.for_each_task(blocks_in(count, block), [&](size_t task, int worker) {
    const Word begin = static_cast<Word>(task) * block;
    run.call(0, {.outputs = outputs.data(), .begin = begin, .end = std::min(count, begin + block)},
             worker);
    forget_scratch_lists(run, worker);
  });
  return results;
}

std::vector<Word> run_reduce(StageRun& run) {
  const plan::Stage& stage = *run.stage;
  const size_t outputs = stage.folds.size();
  const auto count_of = [&](Word segment) {
    return !run.skipped.empty() && run.skipped[static_cast<size_t>(segment)]
               ? 0
               : run.count_in(segment);
  };
  // With few segments, each block is a task of its own.
  Word parts = 1;
  for (Word segment = 0; run.segments < kHeavyBlocks && segment < run.segments; ++segment) {
    parts = std::max(parts, blocks_in(count_of(segment), block_of_reduction(count_of(segment))));
  }
  std::vector<double> totals(run.segments * parts * outputs);
  for (size_t at = 0; at < totals.size(); ++at)
    totals[at] = kernel::identity_of(stage.folds[at % outputs]);
  // Once a segment's totals are all NaN, nothing more can change them.
  std::vector<std::atomic<bool>> spoiled(run.segments);
  run.for_each_task(run.segments * parts, [&](size_t task, int worker) {
    const Word segment = static_cast<Word>(task) / parts;
    const Word count = count_of(segment);
    const Word block = block_of_reduction(count);
    const Word first = static_cast<Word>(task) % parts * block;
    for (Word begin = first;
         begin < (parts == 1 ? count : std::min(count, first + block)) && !spoiled[segment];
         begin += block) {
      const KernelCall call{
          .begin = begin, .end = std::min(count, begin + block), .segment = segment};
      if (reduce_block(run, call, &totals[task * outputs], worker)) spoiled[segment] = true;
    }
  });

  std::vector<Buffer<Word>>& arrays = run.memory->arrays;
  arrays.resize(outputs);
  std::vector<Word> results;
  for (size_t output = 0; output < outputs; ++output) {
    if (run.segments == 0 || std::ssize(arrays[output]) != run.segments)
      arrays[output] = Buffer<Word>(run.segments);
    for (Word segment = 0; segment < run.segments; ++segment) {
      double total = kernel::identity_of(stage.folds[output]);
      for (Word part = 0; part < parts; ++part) {
        total = kernel::combine(stage.folds[output], total,
                                totals[(((segment * parts) + part) * outputs) + output]);
      }
      arrays[output][segment] = std::bit_cast<Word>(total);
    }
    results.push_back(word_of(arrays[output].data()));
  }
  return results;
}

}  // namespace tare
