// Carries all of a sim's states forward one step at a time, merging those that agree.
#include "runtime/engine/routines/outcomes.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "runtime/engine/routines/paths.h"
#include "support/diagnostics/limits.h"
#include "support/values/value_text.h"

namespace tare::routines {
namespace {

constexpr size_t kLanes = 256;
constexpr double kNegligible = 1e-12;
// What is negligible as a share still pulls a mean of steps down enough for `floor` to show it.
constexpr double kInvisible = 1e-18;
constexpr double kDeepest = 1e-300;
constexpr size_t kDeepPaths = size_t{1} << 22;
constexpr size_t kCheapPaths = 512;
// States are stepped in groups of about this many paths, which stay in the cache.
constexpr size_t kPathsPerGroup = 8192;
constexpr size_t kPathsBetweenProbes = size_t{1} << 19;
// As `steps`, asks for the starting state.
constexpr Word kStart = -1;

enum OutcomesOperand : uint8_t { kExplorer, kIsDeep, kFirstCaptured };
enum Output : uint8_t { kIsFault, kIsOver, kFirstValue };

// Distinct items in order of first sight, each with its total probability.
class Tally {
 public:
  explicit Tally(std::span<const kernel::Kind> kinds) : kinds_(kinds), key_(kinds.size()) {}

  size_t size() const { return probabilities_.size(); }
  std::span<const Word> item(size_t index) const { return row(words_, index); }
  std::span<const double> probabilities() const { return probabilities_; }
  double total() const {
    return std::accumulate(probabilities_.begin(), probabilities_.end(), 0.0);
  }

  void add(std::span<const Word> item, double probability) {
    for (size_t at = 0; at < key_.size(); ++at) {
      const bool is_float = kinds_[at] == kernel::Kind::Float;
      key_[at] = is_float ? key_bits(std::bit_cast<double>(item[at])) : item[at];
    }
    uint32_t& slot = slot_of(key_);
    if (slot != 0) {
      probabilities_[slot - 1] += probability;
      return;
    }
    words_.insert(words_.end(), item.begin(), item.end());
    keys_.insert(keys_.end(), key_.begin(), key_.end());
    probabilities_.push_back(probability);
    slot = size();
    if (2 * size() > slots_.size()) grow();
  }

  void clear() {
    slots_.assign(std::bit_ceil(2 * size() + kFirstSlots), 0);
    words_.clear();
    keys_.clear();
    probabilities_.clear();
  }

 private:
  static constexpr size_t kFirstSlots = 16;

  std::span<const Word> row(const std::vector<Word>& rows, size_t index) const {
    return std::span(rows).subspan(index * kinds_.size(), kinds_.size());
  }

  uint32_t& slot_of(std::span<const Word> key) {
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = 0;
    for (const Word word : key) {
      hash = (hash ^ word) * kMultiplier;
      hash = (hash ^ (hash >> 32)) * kMultiplier;
    }
    for (size_t at = hash >> 32;; ++at) {
      uint32_t& slot = slots_[at & (slots_.size() - 1)];
      if (slot == 0 || std::ranges::equal(row(keys_, slot - 1), key)) return slot;
    }
  }

  void grow() {
    slots_.assign(4 * slots_.size(), 0);
    for (size_t index = 0; index < size(); ++index) slot_of(row(keys_, index)) = index + 1;
  }

  std::span<const kernel::Kind> kinds_;
  std::vector<Word> words_;
  std::vector<Word> keys_;
  std::vector<double> probabilities_;
  // An item's index plus one, or 0.
  std::vector<uint32_t> slots_ = std::vector<uint32_t>(kFirstSlots);
  std::vector<Word> key_;
};

// Why there is no answer. The words are a state, then `steps`.
struct Halt {
  OutcomesStatus status;
  std::vector<Word> words;
};

// The runs of a sim that have finished `steps` steps, and the ends of those that took fewer.
class Exploration {
 public:
  // With `random`, it follows just one run.
  Exploration(const Lane& lane, std::mt19937_64* random)
      : explorer_(*lane.address<Explorer>(kExplorer)),
        context_(lane.context()),
        random_(random),
        live_(explorer_.state),
        next_(explorer_.state),
        results_(explorer_.result),
        values_(kFirstValue + explorer_.state.size() + explorer_.result.size()),
        outputs_(values_.size() * kLanes) {
    for (size_t at = kFirstCaptured; at < lane.operand_count(); ++at)
      captured_.push_back(lane.word(at));
    for (size_t at = 0; at < values_.size(); ++at) columns_.push_back(&outputs_[at * kLanes]);
    live_.add(std::vector<Word>(explorer_.state.size()), 1);
  }

  bool going(double least = kNegligible) const {
    return !halt_ && !stopped() && unfinished_ >= least;
  }
  const std::optional<Halt>& halt() const { return halt_; }
  const Tally& results() const { return results_; }
  size_t paths_run() const { return paths_run_; }
  bool is_complete() const { return unfinished_ == 0; }
  // A result's probability as it stood a whole stretch ago.
  double early(size_t result) const {
    if (is_complete()) return results_.probabilities()[result];
    return result < early_.size() ? early_[result] : 0;
  }

  void step() {
    for (size_t first = 0; first < live_.size() && !halt_ && !stopped();) {
      const size_t count = std::min(
          live_.size() - first, std::clamp(kPathsPerGroup / paths_.widest(), size_t{1}, kLanes));
      paths_.begin(live_.probabilities().subspan(first, count), random_);
      while (!halt_ && run_batch(first)) {
      }
      first += count;
    }
    std::swap(live_, next_);
    next_.clear();
    ++steps_;
    if (halt_) return;
    unfinished_ = live_.total();
    mark_stretch();
  }

 private:
  // A stretch ends when a tenth as much is unfinished, or the runs are twice as long.
  void mark_stretch() {
    constexpr double kFirstMark = 1e-6;
    if (unfinished_ > kFirstMark ||
        (unfinished_ > marked_unfinished_ / 10 && steps_ < 2 * marked_steps_))
      return;
    std::swap(early_, marked_);
    marked_.assign(results_.probabilities().begin(), results_.probabilities().end());
    marked_unfinished_ = unfinished_;
    marked_steps_ = steps_;
  }

  bool stopped() const { return context_.failure || *stop_; }
  Word steps_word() const { return std::bit_cast<Word>(static_cast<double>(steps_)); }

  // Runs some paths of the group that starts at state `first`. False if none are left.
  bool run_batch(size_t first) {
    const size_t lanes = paths_.fill_lanes(kLanes);
    if (lanes == 0) return false;
    const auto state_in = [&](size_t lane) {
      return live_.item(first + paths_.in_lane(lane).state);
    };
    items_.resize(lanes * (captured_.size() + explorer_.state.size() + 1));
    auto out = items_.begin();
    for (size_t lane = 0; lane < lanes; ++lane) {
      out = std::ranges::copy(captured_, out).out;
      out = std::ranges::copy(state_in(lane), out).out;
      *out++ = steps_word();
    }
    const PathBatch batch{items_.data(), &paths_};
    explorer_.kernel->run({.arguments = explorer_.arguments.data(),
                           .outputs = columns_.data(),
                           .end = static_cast<int64_t>(lanes),
                           .segment = word_of(&batch),
                           .call_routine = call_routine,
                           .context = &context_,
                           .stop = stop_});
    if (stopped()) return false;
    paths_run_ += lanes;
    for (size_t lane = 0; lane < lanes && !halt_; ++lane) {
      const OutcomesStatus status = collect(lane);
      if (status == OutcomesStatus::Done) continue;
      halt_ = Halt{status, {state_in(lane).begin(), state_in(lane).end()}};
      halt_->words.push_back(steps_word());
    }
    return true;
  }

  OutcomesStatus collect(size_t lane) {
    if (paths_.overflowed()) return OutcomesStatus::TooManyPaths;
    for (size_t at = 0; at < values_.size(); ++at) values_[at] = outputs_[at * kLanes + lane];
    if (values_[kIsFault] != 0) return OutcomesStatus::Fault;
    const bool is_over = steps_ != kStart && values_[kIsOver] != 0;
    if (!is_over && steps_ >= explorer_.step_limit) return OutcomesStatus::TooManySteps;
    // A sampled run counts in full, however unlikely it is.
    const double probability = random_ != nullptr ? 1 : paths_.in_lane(lane).probability;
    if (probability == 0) return OutcomesStatus::Done;
    const auto values = std::span(values_).subspan(kFirstValue);
    Tally& tally = is_over ? results_ : next_;
    tally.add(is_over ? values.last(explorer_.result.size()) : values.first(explorer_.state.size()),
              probability);
    return tally.size() > limits::kLiveStates ? OutcomesStatus::TooManyStates
                                              : OutcomesStatus::Done;
  }

  const Explorer& explorer_;
  RoutineContext& context_;
  const std::atomic<bool> never_ = false;
  const std::atomic<bool>* stop_ = context_.stop != nullptr ? context_.stop : &never_;
  std::mt19937_64* random_;
  std::vector<Word> captured_;

  Word steps_ = kStart;
  Tally live_;
  Tally next_;
  Tally results_;
  std::optional<Halt> halt_;
  size_t paths_run_ = 0;
  double unfinished_ = 1;

  // The results' probabilities at the last two ends of a stretch.
  std::vector<double> early_;
  std::vector<double> marked_;
  double marked_unfinished_ = 1;
  Word marked_steps_ = 0;

  Paths paths_;
  std::vector<Word> items_;
  std::vector<Word> values_;  // one lane's outputs
  std::vector<Word> outputs_;
  std::vector<void*> columns_;
};

// Following every state of an endless sim to the limit could take hours, but one random run gets
// there at once. If the runs that do are negligible, so is the chance that this is one of them.
std::optional<Halt> probe_for_endless_run(const Lane& lane, size_t seed) {
  std::mt19937_64 random(seed);
  Exploration run(lane, &random);
  while (run.going()) run.step();
  const std::optional<Halt>& halt = run.halt();
  return halt && halt->status == OutcomesStatus::TooManySteps ? halt : std::nullopt;
}

void give(const Lane& lane, std::span<const Word> words, size_t count, OutcomesStatus status,
          kernel::OutcomesTail tail = kernel::OutcomesTail::None) {
  Word* const copy = count == 0 ? nullptr : lane.allocate(words.size());
  std::ranges::copy(words, copy);
  lane.give_list(copy, count);
  lane.give_word(static_cast<Word>(status), 2);
  lane.give_word(static_cast<Word>(tail), 3);
}

}  // namespace

void outcomes(const Lane& lane) {
  Exploration all(lane, nullptr);
  std::optional<Halt> halt;
  for (size_t probed_at = 0; !halt && all.going();) {
    if (all.paths_run() >= probed_at + kPathsBetweenProbes) {
      probed_at = all.paths_run();
      halt = probe_for_endless_run(lane, probed_at);
    } else {
      all.step();
      halt = all.halt();
    }
  }
  if (halt) return give(lane, halt->words, 1, halt->status);
  // The answer stands by now, so a limit or a fault this far out only ends the polishing.
  const bool is_deep = lane.word(kIsDeep) != 0;
  const size_t most_paths = 2 * all.paths_run() + (is_deep ? kDeepPaths : 0);
  while (all.going(is_deep ? kDeepest : kInvisible) && all.paths_run() < most_paths) all.step();
  const Tally& results = all.results();
  std::vector<Word> words;
  for (size_t index = 0; index < results.size(); ++index) {
    words.insert(words.end(), results.item(index).begin(), results.item(index).end());
    words.push_back(std::bit_cast<Word>(results.probabilities()[index]));
    words.push_back(std::bit_cast<Word>(all.early(index)));
  }
  using enum kernel::OutcomesTail;
  const kernel::OutcomesTail tail = all.paths_run() <= kCheapPaths ? Cheap : Costly;
  give(lane, words, results.size(), OutcomesStatus::Done, all.is_complete() ? None : tail);
}

}  // namespace tare::routines
