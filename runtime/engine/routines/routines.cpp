// Sends each routine call to its code, and keeps exceptions out of the kernel that made it.
#include "runtime/engine/routines/routines.h"

#include "runtime/engine/routines/dictionary.h"
#include "runtime/engine/routines/equilibrium.h"
#include "runtime/engine/routines/groups.h"
#include "runtime/engine/routines/lists.h"
#include "runtime/engine/routines/order.h"
#include "runtime/engine/routines/outcomes.h"
#include "runtime/engine/routines/rolls.h"
#include "runtime/engine/routines/sort.h"
#include "runtime/engine/routines/text.h"
#include "runtime/engine/routines/trigonometry.h"
#include "runtime/engine/routines/weights.h"
#include "support/text/unicode.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare {
namespace routines {
namespace {

using kernel::Routine;

void sum_without_noise(const Lane& lane) {
  lane.give_number(without_noise(lane.number(0), lane.number(1), lane.number(2)));
}

void number_key(const Lane& lane) { lane.give_word(key_bits(lane.number(0))); }

void choose(const Lane& lane) { lane.give_number(ways_to_choose(lane.number(0), lane.number(1))); }

void combination(const Lane& lane) {
  const auto stride = static_cast<size_t>(lane.word(2));
  const std::span<const int64_t> positions =
      lane.context().chooser.positions(lane.word(1), lane.word(3), lane.word(4));
  Word* items = positions.empty() ? nullptr : lane.allocate(positions.size() * stride);
  lane.give_list(items, positions.size());
  for (const int64_t position : positions)
    items = std::copy_n(lane.address(0) + (static_cast<size_t>(position) * stride), stride, items);
}

void contains(const Lane& lane) {
  lane.give_bool(lane.text(0).find(lane.text(1)) != std::string_view::npos);
}
void starts_with(const Lane& lane) { lane.give_bool(lane.text(0).starts_with(lane.text(1))); }
void ends_with(const Lane& lane) { lane.give_bool(lane.text(0).ends_with(lane.text(1))); }
// UTF-8 bytes sort as their code points do.
void text_less(const Lane& lane) { lane.give_bool(lane.text(0) < lane.text(1)); }
void lower(const Lane& lane) { lane.give_text(lower_case(lane.text(0))); }
void upper(const Lane& lane) { lane.give_text(upper_case(lane.text(0))); }
void trim(const Lane& lane) { lane.give_text(trimmed(lane.text(0))); }
void text_length(const Lane& lane) {
  lane.give_number(static_cast<double>(count_characters(lane.text(0))));
}

void shown_number(const Lane& lane) {
  const Word decimals = std::min<Word>(lane.word(1), std::numeric_limits<int>::max());
  Format format{.percent = lane.word(2) != 0};
  if (decimals >= 0) format.decimals = static_cast<int>(decimals);
  lane.give_text(show_value(lane.number(0), format));
}
void written_number(const Lane& lane) { lane.give_text(exact_number(lane.number(0))); }
void shown_dice(const Lane& lane) {
  lane.give_text(show_dice({lane.number(0), lane.number(1), lane.number(2)}));
}

void reserve(const Lane& lane) {
  lane.give_address(lane.allocate(static_cast<size_t>(lane.word(0))));
}

void borrow_memory(const Lane& lane) {
  lane.give_address(lane.context().memories.borrow(
      {static_cast<size_t>(lane.word(0)), static_cast<size_t>(lane.word(1))}));
}

void copy_memory(const Lane& lane) {
  lane.give_address(copy_of_memory(lane.address(0), lane.context().arena));
}

void return_memory(const Lane& lane) {
  lane.context().memories.give_back(address_in(lane.word(0)));
  lane.give_word(0);
}

void await_cell(const Lane& lane) {
  lane.context().awaited.push_back({lane.word(0), lane.word(1)});
  lane.give_bool(true);
}

void run(RoutineContext& context, Routine routine, const RoutineBatch& batch) {
  const auto each = [&](void (*body)(const Lane&)) { for_each_lane(context, batch, body); };
  // clang-format off
  switch (routine) {
    case Routine::Sin:
    case Routine::Cos:
    case Routine::Atan2:          return run_trigonometry(routine, batch);
    case Routine::WithoutNoise:   return each(sum_without_noise);
    case Routine::NumberKey:      return each(number_key);
    case Routine::AtLeast:        return each(dice_at_least);
    case Routine::DicePercentile: return each(dice_percentile);
    case Routine::DiceSummary:    return each(dice_summary);
    case Routine::AddDice:        return each(add_dice);
    case Routine::Successes:      return each(count_successes);
    case Routine::RollDice:       return each(roll_dice);
    case Routine::Choose:         return each(choose);
    case Routine::Combination:    return each(combination);
    case Routine::Concatenate:    return each(concatenate);
    case Routine::Contains:       return each(contains);
    case Routine::StartsWith:     return each(starts_with);
    case Routine::EndsWith:       return each(ends_with);
    case Routine::TextLess:       return each(text_less);
    case Routine::Lower:          return each(lower);
    case Routine::Upper:          return each(upper);
    case Routine::Trim:           return each(trim);
    case Routine::TextLength:     return each(text_length);
    case Routine::Split:          return each(split);
    case Routine::Numbers:        return each(numbers);
    case Routine::Join:           return each(join);
    case Routine::ShowNumber:     return each(shown_number);
    case Routine::ExactNumber:    return each(written_number);
    case Routine::ShowDice:       return each(shown_dice);
    case Routine::MakeList:       return each(make_list);
    case Routine::Append:         return each(append);
    case Routine::Reserve:        return each(reserve);
    case Routine::BorrowMemory:   return each(borrow_memory);
    case Routine::CopyMemory:     return each(copy_memory);
    case Routine::ReturnMemory:   return each(return_memory);
    case Routine::SortNumbers:    return each(sort_numbers);
    case Routine::SortInts:       return each(sort_ints);
    case Routine::SortTexts:      return each(sort_texts);
    case Routine::Percentile:     return each(percentile);
    case Routine::SortedPercentile: return each(sorted_percentile);
    case Routine::MakeBands:      return each(make_bands);
    case Routine::CountUpTo:      return each(count_up_to);
    case Routine::CountBelow:     return each(count_below);
    case Routine::Interpolate:    return interpolate(context, batch);
    case Routine::RunningWeights: return each(running_weights);
    case Routine::PickPosition:   return each(pick_position);
    case Routine::WeightedPercentile: return each(weighted_percentile);
    case Routine::Outcomes:       return each(outcomes);
    case Routine::ForkChance:     return each(fork_chance);
    case Routine::ForkRoll:       return each(fork_roll);
    case Routine::ForkPick:       return each(fork_pick);
    case Routine::Equilibrium:    return each(equilibrium);
    case Routine::EquilibriumBounds: return each(equilibrium_bounds);
    case Routine::Distinct:       return each(distinct);
    case Routine::MakeDictionary: return each(make_dictionary);
    case Routine::MakeListDictionary: return each(make_list_dictionary);
    case Routine::FindGroup:      return find_groups(context, batch);
    case Routine::FindGroups:     return each(find_listed_groups);
    case Routine::ListMembers:    return each(list_members);
    case Routine::FoldGroups:     return each(fold_groups);
    case Routine::RunningFolds:   return each(running_folds);
    case Routine::RecallTotal:    return each(recall_total);
    case Routine::KeepTotal:      return each(keep_total);
    case Routine::ReplaceTail:    return each(replace_tail);
    case Routine::AwaitCell:      return each(await_cell);
  }
  // clang-format on
}

}  // namespace
}  // namespace routines

void call_routine(RoutineContext* context, int64_t routine, const RoutineBatch* batch) noexcept {
  if (!context->failure) {
    try {
      routines::run(*context, static_cast<kernel::Routine>(routine), *batch);
      return;
    } catch (...) {
      context->failure = std::current_exception();
    }
  }
  if (context->stop != nullptr) *context->stop = true;
  for (int64_t result = 0; result < batch->result_count; ++result) {
    std::fill_n(batch->results + result * batch->stride, batch->lanes, 0);
  }
}

}  // namespace tare
