// Lays states out as the columns that `Explorer` describes, and reads the outputs back.
#include "runtime/engine/routines/passage_runner.h"

#include <algorithm>
#include <utility>

namespace tare::routines {
namespace {

constexpr size_t kLanes = kernel::kExploredLanes;
// The memories of one batch stay below this many words.
constexpr size_t kBatchMemory = size_t{1} << 20;

}  // namespace

PassageRunner::PassageRunner(const Explorer& explorer, RoutineContext& context, MemoryShape memory,
                             std::vector<Word> captured, const std::atomic<bool>* stop)
    : explorer_(explorer),
      context_(context),
      stop_(stop),
      memory_(memory),
      lanes_(std::clamp<size_t>(kBatchMemory / (memory.size() + 1), 1, kLanes)),
      shared_(std::move(captured)),
      memories_(lanes_ * memory.size()) {
  shared_.emplace_back();
  size_t widest = explorer.routes.state_words;
  for (const kernel::Route& route : explorer.routes.passages)
    widest = std::max(widest, route.words[0] + route.words[1]);
  inputs_.resize((1 + widest) * kLanes);
  outputs_.resize((kFirstValue + widest) * kLanes);
  for (size_t at = 0; at < outputs_.size(); at += kLanes) columns_.push_back(&outputs_[at]);
}

size_t PassageRunner::run(size_t passage, Paths& paths, const States& states,
                          std::span<const uint32_t> group) {
  const size_t lanes = paths.fill_lanes(lanes_);
  if (lanes == 0) return 0;
  for (size_t lane = 0; lane < lanes; ++lane) {
    const std::span<const Word> item = states.item(group[paths.in_lane(lane).state]);
    inputs_[lane] = word_of(
        memory_.lay_out(memories_.data() + (lane * memory_.size()), item.last(memory_.fields())));
    for (size_t at = 0; at + memory_.fields() < item.size(); ++at)
      inputs_[((at + 1) * kLanes) + lane] = item[at];
  }
  const PathBatch batch{word_of(inputs_.data()), word_of(&paths), word_of(shared_.data())};
  if (!explorer_.routes.keeps_lists) std::swap(context_.arena, scratch_);
  explorer_.kernels[passage]->run({.arguments = explorer_.arguments[passage].data(),
                                   .outputs = columns_.data(),
                                   .end = static_cast<int64_t>(lanes),
                                   .segment = word_of(&batch),
                                   .call_routine = call_routine,
                                   .context = &context_,
                                   .stop = stop_});
  if (!explorer_.routes.keeps_lists) std::swap(context_.arena, scratch_);
  scratch_.reset();
  return lanes;
}

void PassageRunner::hand_on(const kernel::Route& route, size_t lane,
                            std::vector<Word>& words) const {
  const size_t taken = side(lane);
  for (size_t at = 0; at < route.words[taken]; ++at)
    words.push_back(output(kFirstValue + (taken * route.words[0]) + at, lane));
  if (route.next[taken] == kernel::Route::kEnded || memory_.fields() == 0) return;
  const Word* const memory = memories_.data() + (lane * memory_.size());
  words.insert(words.end(), memory, memory + memory_.fields());
}

}  // namespace tare::routines
