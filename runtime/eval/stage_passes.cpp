// Cuts a stage's positions into blocks. How it cuts them depends on the data alone, never on the
// engine or the number of threads, so a result's bits do not either.
#include "runtime/eval/stage_passes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "compiler/kernel/meaning.h"
#include "grammar/diagnostic.h"
#include "grammar/limits.h"
#include "grammar/wording.h"

namespace tare {
namespace {

using kernel::Kind;
using kernel::kPartials;

constexpr Word kLargestBlock = 16384;
constexpr Word kMostBlocks = 65536;
// Enough that threads stay evenly busy when each position is much work.
constexpr Word kHeavyBlocks = 64;

Word blocks_in(Word count, Word block) { return (count + block - 1) / block; }
Word aligned(Word size) { return blocks_in(std::max<Word>(size, 1), kPartials) * kPartials; }

Word block_by_work(const StageRun& run) {
  constexpr double kOperationsPerBlock = 1 << 17;
  constexpr Word kFullBatch = 256;
  const auto by_work = static_cast<Word>(kOperationsPerBlock / (run.operations_per_position + 1));
  return aligned(std::min(std::max(by_work, std::min(run.counts[0] / kHeavyBlocks, kFullBatch)),
                          kLargestBlock));
}

// It must not depend on the kernel, which differs with rewrites and with what shares the pass.
Word block_of_reduction(Word count) {
  // Large enough that a call costs little beside light work, yet several for any count.
  const Word size =
      std::clamp(count / kHeavyBlocks, std::min<Word>(count / 8, 1024), kLargestBlock);
  return aligned(std::max(size, count / kMostBlocks));
}

void forget_scratch_lists(StageRun& run, int worker) {
  if (!run.stage->holds_lists) run.context(worker).arena.reset();
}

// The items that one block adds to a collected list.
struct Piece {
  std::vector<Word> words;
  bool fault = false;
};

Piece collect_block(StageRun& run, Word begin, Word end, int worker) {
  const plan::Stage& stage = *run.stage;
  const Word size = end - begin;
  const size_t outputs = stage.kernels[0].outputs.size();
  std::vector<Word> scratch(outputs * size);
  std::vector<void*> arrays;
  arrays.reserve(outputs);
  for (size_t output = 0; output < outputs; ++output) arrays.push_back(&scratch[output * size]);
  run.call(0, {.outputs = arrays.data(), .begin = begin, .end = end, .origin = begin}, worker);

  Piece piece{.fault = std::memchr(arrays[0], 1, size) != nullptr};
  for (Word at = 0; at < size; ++at) {
    if (stage.form == plan::Form::Concatenate) {
      const Word* const items = address_in(scratch[size + at]);
      piece.words.insert(piece.words.end(), items,
                         items + (scratch[(2 * size) + at] * stage.stride));
    } else if (static_cast<const uint8_t*>(arrays[1])[at] != 0) {
      for (Word word = 0; word < stage.stride; ++word)
        piece.words.push_back(scratch[((2 + word) * size) + at]);
    }
  }
  forget_scratch_lists(run, worker);
  return piece;
}

// Whether the list is sure to have an item for each position.
bool keeps_every_position(const plan::Stage& stage) {
  if (stage.form != plan::Form::Collect) return false;
  const kernel::Kernel& code = stage.kernels[0].kernel;
  const auto keep = std::ranges::find_if(code.body, [](const kernel::Instruction& one) {
    return one.op == kernel::Op::Store && one.immediate == 1;
  });
  return keep != code.body.end() &&
         std::ranges::any_of(code.setup, [&](const kernel::Instruction& one) {
           return one.op == kernel::Op::Constant && one.immediate != 0 &&
                  one.results == keep->operands;
         });
}

// Folds one block into `totals`, and says whether they are now all NaN.
bool reduce_block(StageRun& run, KernelCall call, double* totals, int worker) {
  const std::vector<kernel::Fold>& folds = run.stage->folds;
  thread_local std::vector<std::array<double, kPartials>> partials;
  thread_local std::vector<void*> outputs;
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

std::vector<Word> run_collect(StageRun& run) {
  const plan::Stage& stage = *run.stage;
  const Word count = run.counts[0];
  // Otherwise it would fill gigabytes before it met the limit.
  if (keeps_every_position(stage)) check_stored_items(std::min(count, stage.limit), stage);
  const Word usual_block = block_by_work(run);
  std::vector<Piece> pieces;
  Word length = 0;
  bool fault = false;
  // Rounds grow, so that a list with a limit stops soon after it is full.
  constexpr Word kLargestRound = 4096;
  // A short one often fills from the first few positions, with no other thread woken.
  constexpr Word kFirstLook = 256;
  const bool is_short = stage.limit < kFirstLook && usual_block > kFirstLook;
  Word block = is_short ? kFirstLook : usual_block;
  Word round = is_short ? 1 : 2;
  for (Word first = 0; first < count && length < stage.limit;) {
    std::vector<Piece> made(std::min(round, blocks_in(count - first, block)));
    run.for_each_task(made.size(), [&](size_t task, int worker) {
      const Word begin = first + (static_cast<Word>(task) * block);
      made[task] = collect_block(run, begin, std::min(count, begin + block), worker);
    });
    for (Piece& piece : made) {
      if (length >= stage.limit) break;
      length = std::min(length + (std::ssize(piece.words) / stage.stride), stage.limit);
      fault = fault || piece.fault;
      if (!piece.words.empty()) pieces.push_back(std::move(piece));
    }
    check_stored_items(length, stage);
    first += round * block;
    round = std::min(round * 4, kLargestRound);
    block = usual_block;
  }
  run.memory->arrays.clear();
  Buffer<Word>& list = run.memory->arrays.emplace_back(length * stage.stride);
  size_t filled = 0;
  for (Piece& piece : pieces) {
    const size_t words = std::min(piece.words.size(), list.size() - filled);
    std::copy_n(piece.words.begin(), words, list.data() + filled);
    filled += words;
    piece = {};
  }
  return {word_of(list.data()), length, fault ? 1 : 0};
}

std::vector<Word> run_reduce(StageRun& run) {
  const plan::Stage& stage = *run.stage;
  const size_t outputs = stage.folds.size();
  const auto count_of = [&](Word segment) {
    return stage.count_per_segment ? address_in(run.counts[0])[segment] : run.counts[0];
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
