// Carries all of a sim's states forward one step at a time, merging those that agree.
#include "runtime/engine/routines/outcomes.h"

#include <algorithm>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "runtime/engine/routines/passage_runner.h"
#include "runtime/engine/routines/paths.h"
#include "runtime/engine/routines/tally.h"
#include "runtime/engine/routines/transitions.h"
#include "support/diagnostics/limits.h"

namespace tare::routines {
namespace {

constexpr double kNegligible = 1e-12;
// What is negligible as a share still pulls a mean of steps down enough for `floor` to show it.
constexpr double kInvisible = 1e-18;
constexpr double kDeepest = 1e-300;
constexpr size_t kDeepPaths = size_t{1} << 22;
constexpr size_t kCheapPaths = 512;
// States are stepped in groups of about this many paths, which stay in the cache.
constexpr size_t kPathsPerGroup = 8192;
constexpr size_t kPathsBetweenProbes = size_t{1} << 19;
// As `steps`, it has yet to start.
constexpr Word kStart = -1;
// How often in a step, for each thousand states that began it, too many may wait for one passage.
constexpr size_t kMostOverflows = 8;

enum OutcomesOperand : uint8_t { kExplorer, kIsDeep, kWordsBelow, kZerosAbove, kFirstCaptured };

// Why there is no answer. The words are a state, then its memory's, then `steps`.
struct Halt {
  OutcomesStatus status;
  std::vector<Word> words;
};

MemoryShape shape_of(const Lane& lane) {
  return {static_cast<size_t>(lane.word(kWordsBelow)), static_cast<size_t>(lane.word(kZerosAbove))};
}

std::vector<Word> captured_by(const Lane& lane) {
  std::vector<Word> words;
  for (size_t at = kFirstCaptured; at < lane.operand_count(); ++at) words.push_back(lane.word(at));
  return words;
}

// The runs of a sim that have finished `steps` steps, and the ends of those that took fewer.
class Exploration {
 public:
  // With `random`, it follows just one run.
  Exploration(const Lane& lane, std::mt19937_64* random)
      : routes_(lane.address<Explorer>(kExplorer)->routes),
        context_(lane.context()),
        random_(random),
        runner_(*lane.address<Explorer>(kExplorer), context_, shape_of(lane), captured_by(lane),
                stop_),
        waiting_(routes_.passages.size()),
        transitions_(routes_.passages.size(), random == nullptr) {
    const size_t width = routes_.state_words + shape_of(lane).fields();
    live_ = {width, std::make_shared<std::vector<Word>>(width), {1}, {0}, {0}};
  }

  bool going(double least = kNegligible) const {
    return !halt_ && !stopped() && unfinished_ >= least;
  }
  const std::optional<Halt>& halt() const { return halt_; }
  States take_results() { return results_.take(false); }
  size_t paths_run() const { return paths_run_; }
  bool is_complete() const { return unfinished_ == 0; }
  // A result's probability as it stood a whole stretch ago.
  double early(size_t result, double now) const {
    if (is_complete()) return now;
    return result < early_.size() ? early_[result] : 0;
  }

  void step() {
    runner_.set_steps(steps_word());
    overflows_ = 0;
    std::iota(live_.origins.begin(), live_.origins.end(), 0);
    run_passage(steps_ == kStart ? 0 : routes_.first_of_step, live_);
    // The earliest passage goes first, so that all that will reach a later one has been merged.
    for (size_t passage = 0; passage < waiting_.size() && !halt_ && !stopped();) {
      if (waiting_[passage].size() == 0) {
        ++passage;
        continue;
      }
      run_waiting(passage);
      passage = 0;
    }
    live_ = next_.take(transitions_.are_kept());
    ++steps_;
    if (halt_) return;
    unfinished_ = std::accumulate(live_.probabilities.begin(), live_.probabilities.end(), 0.0);
    mark_stretch();
  }

 private:
  // Where a passage's paths go, by its condition.
  using Sides = std::array<Tally*, 2>;

  // A stretch ends when a tenth as much is unfinished, or the runs are twice as long.
  void mark_stretch() {
    constexpr double kFirstMark = 1e-6;
    if (unfinished_ > kFirstMark ||
        (unfinished_ > marked_unfinished_ / 10 && steps_ < 2 * marked_steps_))
      return;
    std::swap(early_, marked_);
    marked_ = results_.probabilities();
    marked_unfinished_ = unfinished_;
    marked_steps_ = steps_;
  }

  bool stopped() const { return context_.failure || *stop_; }
  Word steps_word() const { return std::bit_cast<Word>(static_cast<double>(steps_)); }

  void run_waiting(size_t passage) {
    run_passage(passage, waiting_[passage].take(transitions_.are_kept()));
  }

  void run_passage(size_t passage, const States& states) {
    const kernel::Route& route = routes_.passages[passage];
    const Sides sides = sides_of(route);
    // The first passage of a step only tests `until`, so its paths are not counted.
    const size_t counted = &states != &live_ || steps_ == kStart ? 1 : 0;
    for (size_t next_state = 0; next_state < states.size() && !halt_ && !stopped();) {
      const bool keeps = transitions_.are_kept() && !route.reads_steps && passage > 0;
      const size_t most =
          std::clamp(kPathsPerGroup / paths_.widest(), size_t{1}, kernel::kExploredLanes);
      group_.clear();
      for (const size_t end = std::min(states.size(), next_state + kPathsPerGroup);
           next_state < end && group_.size() < most && !halt_; ++next_state) {
        const Fan& known =
            keeps ? transitions_.from(passage, std::span(states.numbers).subspan(next_state))
                  : kNoFan;
        if (known.size() == 0) group_.push_back(static_cast<uint32_t>(next_state));
        const uint32_t first = known.counts[0];
        follow(*sides[0], {known.targets, first}, known.probabilities, states, next_state);
        follow(*sides[1], {known.targets + first, known.counts[1]}, known.probabilities + first,
               states, next_state);
        paths_run_ += counted * known.size();
      }
      check_sizes(route, sides, states.origins[next_state - 1]);
      paths_.begin(group_.size(), random_);
      while (!halt_ && !stopped()) {
        const size_t lanes = run_batch(passage, states, keeps);
        if (lanes == 0) break;
        paths_run_ += counted * lanes;
        transitions_.count(lanes, handed_.size() / lanes);
      }
      for (uint32_t& state : group_) state = states.numbers[state];
      transitions_.keep(passage, group_);
      // Those that are too many to hold go on without waiting for the rest.
      for (const int next : route.next) {
        if (next < 0 || halt_ || !is_too_large(waiting_[next], 2)) continue;
        if (++overflows_ > kMostOverflows * std::min<size_t>(1 + (live_.size() / 1000), 100))
          return stop_at(OutcomesStatus::TooManyPaths, 0);
        run_waiting(next);
      }
    }
  }

  static bool is_too_large(const Tally& tally, size_t times) {
    return times * tally.size() > limits::kLiveStates ||
           8 * times * tally.words() > limits::kLiveValues;
  }

  // Runs some paths of the group, and says how many.
  size_t run_batch(size_t passage, const States& states, bool keeps) {
    const kernel::Route& route = routes_.passages[passage];
    const Sides sides = sides_of(route);
    const size_t lanes = runner_.run(passage, paths_, states, group_);
    if (stopped()) return lanes;
    // The waits for memory overlap if all lanes ask before any needs it.
    std::array<size_t, kernel::kExploredLanes + 1> starts{};
    std::array<uint32_t, kernel::kExploredLanes> hashes{};
    const auto handed_by = [&](size_t lane) {
      return std::span(handed_).subspan(starts[lane], starts[lane + 1] - starts[lane]);
    };
    handed_.clear();
    for (size_t lane = 0; lane < lanes; ++lane) {
      runner_.hand_on(route, lane, handed_);
      starts[lane + 1] = handed_.size();
      hashes[lane] = Tally::hash_of(handed_by(lane));
      sides[runner_.side(lane)]->prefetch_slot(hashes[lane]);
    }
    for (size_t lane = 0; lane < lanes; ++lane)
      sides[runner_.side(lane)]->prefetch_item(hashes[lane]);

    for (size_t lane = 0; lane < lanes && !halt_; ++lane) {
      const Paths::Path& path = paths_.in_lane(lane);
      const size_t state = group_[path.state];
      if (paths_.overflowed() || runner_.is_fault(lane)) {
        stop_at(paths_.overflowed() ? OutcomesStatus::TooManyPaths : OutcomesStatus::Fault,
                states.origins[state]);
        break;
      }
      const uint16_t side = runner_.side(lane);
      // A sampled run counts in full, however unlikely it is.
      const double probability = random_ != nullptr ? 1 : path.probability;
      const uint32_t target = sides[side]->number_of(handed_by(lane), hashes[lane]);
      if (keeps) transitions_.note(probability, target, side, static_cast<uint16_t>(path.state));
      follow(*sides[side], {&target, 1}, &probability, states, state);
      check_sizes(route, sides, states.origins[state]);
    }
    return lanes;
  }

  void stop_at(OutcomesStatus status, uint32_t origin) {
    if (halt_) return;
    halt_ = Halt{status, {live_.item(origin).begin(), live_.item(origin).end()}};
    halt_->words.push_back(steps_word());
  }

  Tally& waiting_for(int next) {
    return next >= 0 ? waiting_[next] : next == kernel::Route::kEnded ? results_ : next_;
  }

  Sides sides_of(const kernel::Route& route) {
    return {&waiting_for(route.next[0]), &waiting_for(route.next[1])};
  }

  void follow(Tally& tally, std::span<const uint32_t> targets, const double* probabilities,
              const States& states, size_t state) {
    if (targets.empty()) return;
    if (&tally == &next_ && steps_ >= routes_.step_limit)
      return stop_at(OutcomesStatus::TooManySteps, states.origins[state]);
    tally.add(targets, probabilities, states.probabilities[state], states.origins[state]);
  }

  void check_sizes(const kernel::Route& route, const Sides& sides, uint32_t origin) {
    for (const size_t side : {0, 1}) {
      if (sides[side]->words() > limits::kLiveValues)
        stop_at(OutcomesStatus::TooManyValues, origin);
      if (route.next[side] < 0 && sides[side]->size() > limits::kLiveStates)
        stop_at(OutcomesStatus::TooManyStates, origin);
    }
  }

  const kernel::Routes& routes_;
  RoutineContext& context_;
  const std::atomic<bool> never_ = false;
  const std::atomic<bool>* stop_ = context_.stop != nullptr ? context_.stop : &never_;
  std::mt19937_64* random_;
  PassageRunner runner_;

  Word steps_ = kStart;
  States live_;
  Tally next_;
  Tally results_;
  std::vector<Tally> waiting_;  // for each passage
  Transitions transitions_;
  size_t overflows_ = 0;
  std::optional<Halt> halt_;
  size_t paths_run_ = 0;
  double unfinished_ = 1;

  // The results' probabilities at the last two ends of a stretch.
  std::vector<double> early_;
  std::vector<double> marked_;
  double marked_unfinished_ = 1;
  Word marked_steps_ = 0;

  std::vector<uint32_t> group_;  // the states whose paths are being run
  Paths paths_;
  std::vector<Word> handed_;  // by the lanes of a batch, in turn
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

void give_halt(const Lane& lane, Halt halt) {
  if (const MemoryShape shape = shape_of(lane); shape.below > 0) {
    const auto first = halt.words.end() - 1 - static_cast<ptrdiff_t>(shape.fields());
    const Word* const address = shape.lay_out(lane.allocate(shape.size()), {first, shape.fields()});
    halt.words.insert(halt.words.erase(first, halt.words.end() - 1), word_of(address));
  }
  give(lane, halt.words, 1, halt.status);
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
  if (halt) return give_halt(lane, std::move(*halt));
  // The answer stands by now, so a limit or a fault this far out only ends the polishing.
  const bool is_deep = lane.word(kIsDeep) != 0;
  const size_t most_paths = 2 * all.paths_run() + (is_deep ? kDeepPaths : 0);
  while (all.going(is_deep ? kDeepest : kInvisible) && all.paths_run() < most_paths) all.step();
  const States results = all.take_results();
  std::vector<Word> words;
  for (size_t index = 0; index < results.size(); ++index) {
    words.insert(words.end(), results.item(index).begin(), results.item(index).end());
    words.push_back(std::bit_cast<Word>(results.probabilities[index]));
    words.push_back(std::bit_cast<Word>(all.early(index, results.probabilities[index])));
  }
  using enum kernel::OutcomesTail;
  const kernel::OutcomesTail tail = all.paths_run() <= kCheapPaths ? Cheap : Costly;
  give(lane, words, results.size(), OutcomesStatus::Done, all.is_complete() ? None : tail);
}

}  // namespace tare::routines
